package verdict

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// gaps lists where a request could hide when there is no claim. With none, nobody asked.
var gaps = []func(Question) *objection{
	redirected, noBase, Question.inOtherStack, notCalledFor, missingCommits, unlisted, otherVariables, unseenPast, olderEdit,
}

// readings returns the setting in question with the look-ups and provider's settings behind it.
func (q Question) readings() (settings []*facts.Setting) {
	reader := q.reader()
	if reader == nil {
		return nil
	}
	settings = append(settings, reader)
	for _, lookup := range reader.Lookups() {
		settings = append(settings, lookup.Question)
	}
	if a := q.Attribute; a != nil && a.Configured == facts.No {
		settings = append(settings, a.ProviderSetting())
	}
	return settings
}

// redirected doubts what a read shows when an edit has pointed the provider elsewhere.
func redirected(q Question) *objection {
	o := q.Object
	mayBeLost := o.Vanished() != nil || !o.Scene.Shows.Drift
	if name, _ := o.Redirection(); name != "" && o.Change.Action == plan.Create && mayBeLost {
		return object(Review, "Its provider has another %s than in the base, so the object is made anew there, and the old one stays behind unmanaged.", name)
	}
	for _, setting := range q.readings() {
		if data := setting.Object; data.Instance.Data {
			if name, _ := data.Redirection(); name != "" {
				return object(Review, "The provider of %s has another %s than in the base, which may be why its result changed.", data.Address, name)
			}
		}
	}
	return nil
}

func noBase(q Question) *objection {
	switch base := q.Object.Base; {
	case q.Object.Vanished() != nil:
		return nil
	case base == nil, q.reader() == nil:
		return object(GiveBase, "")
	case len(base.Readable()) == 0 && base.Receipt == nil:
		return object(NameBase, "The configuration that was last applied cannot be read.")
	case len(q.reader().Footing().Since) == 0 && q.reader().WasApplied(q.reader().Alone().Value) == facts.Maybe:
		return object(NameBase, "The receipt does not have its value, and the configuration that was last applied cannot be read.")
	}
	return nil
}

func notCalledFor(q Question) *objection {
	if reader := q.reader(); q.Attribute == nil && reader != nil && facts.Differs(reader.Now().Value, reader.Before) == facts.No {
		return object(Review, "The files do not call for this, so the plan may be a -destroy or come from other files.")
	}
	return nil
}

func missingCommits(q Question) *objection {
	for _, setting := range q.readings() {
		// What a variable or a file changed is no sign of a missing commit.
		unknownToReceipt := setting != q.reader() && setting.Applied().Has(plan.KindUnknown)
		if raised := lacksApplied(setting); raised != nil && !unknownToReceipt {
			return raised
		}
	}
	return nil
}

// unlisted is for an object that is in the state and not in the base.
func unlisted(q Question) *objection {
	if a := q.Attribute; a != nil && a.IsAdopted() && !a.Base.Guessed && !a.Alike() {
		return object(NameBase, "The object is in the state and not in the base: it was imported or moved by hand, or the base is not what was last applied.")
	}
	return nil
}

func otherVariables(q Question) *objection {
	a := q.Attribute
	if a != nil && !a.Scene.Shows.Unchanged && a.Written.Reads.Has(config.ReadsVariable) && a.ContradictsFiles() {
		return object(NameVarFile, "The plan was made with other variables than the files give.")
	}
	return nil
}

// unseenPast is for what the pipeline may have changed on purpose.
func unseenPast(q Question) *objection {
	for _, setting := range q.readings() {
		if setting.WasApplied(setting.Alone().Value) == facts.Yes {
			continue
		}
		for _, source := range setting.Sources() {
			isVariable := source.Kind == config.ReadsVariable
			route := q.Object.Scene.Arrivals[source.Name].Route
			isGiven := isVariable && route.Way != receipt.ByLookup
			switch {
			case source.Course == facts.Unseen && isGiven && q.Object.Receipt() == nil && route.File == "":
				return object(NameVarFile, "%s", source.Story)
			case source.Course == facts.Unseen:
				return object(KeepReceipt, "%s", source.Story)
			case source.Course == facts.Moved && isGiven:
				return object(PassAsBefore, "%s", source.Story)
			case source.Course == facts.Asked:
				return object(Review, "%s That may not be what makes this change.", source.Story)
			}
		}
	}
	return nil
}

// olderEdit doubts a guessed base if an edit before it would explain the change.
func olderEdit(q Question) *objection {
	base, settings := q.Object.Base, q.readings()
	if len(settings) == 0 || base.History == nil {
		return nil
	}
	settings = slices.DeleteFunc(settings, func(s *facts.Setting) bool { return s.Object.Instance.Data })
	if a := q.Attribute; a != nil {
		settings = append(settings, a.Ignoring())
	}
	// The last apply's own look-ups gave the other answer, so that is what moved.
	if reader := settings[0]; reader.MovedInput() != "" && facts.Differs(reader.Alone().Value, reader.Before) == facts.No {
		return nil
	}
	for _, setting := range settings {
		if edit := setting.OlderEdit(); edit != "" {
			return object(NameBase, "No pending edit calls for this, but %s did, and may never have been applied.", edit)
		}
	}
	switch {
	case base.Shallow:
		return object(Fetch, "No pending edit calls for this, but the clone is shallow, so an older one cannot be ruled out.")
	case base.Truncated:
		return object(NameBase, "No pending edit calls for this, and the search for an older one stops at 300 commits.")
	}
	return nil
}
