package verdict

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// editsOf raises a claim against each revision after which an edit of the setting
// is pending. raise returns nil where the edits do not bear on it.
func editsOf(kind Kind, setting *facts.Setting, raise func(since *facts.Revision) *claim) (claims []*claim) {
	for _, since := range setting.Footing().Since {
		if c := raise(since); c != nil {
			c.kind, c.setting, c.since = kind, setting, since
			claims = append(claims, c)
		}
	}
	if len(claims) > 0 && setting.IsApplied() {
		return nil
	}
	return claims
}

// editsOfAttribute is editsOf for the revisions that have the object.
func (q Question) editsOfAttribute(kind Kind, setting *facts.Setting, raise func(since *facts.Revision) *claim) []*claim {
	if q.Object.Now.Ignores(q.Attribute.Path) {
		return nil
	}
	return editsOf(kind, setting, func(since *facts.Revision) *claim {
		if q.Object.In(since.Config).Presence == config.Absent {
			return nil
		}
		return raise(since)
	})
}

func (q Question) arguments() []*claim {
	a := q.Attribute
	if a == nil {
		return nil
	}
	if q.Root != nil && !q.Root.Verdict.Requested() && len(a.Argument.DeletedReads()) > 0 {
		// It differs from the base by an instance that nobody meant to lose.
		return nil
	}
	return q.editsOfAttribute(Argument, a.Argument, func(since *facts.Revision) *claim {
		c := &claim{was: a.Argument.At(since).Value, necessary: a.Argument.Explains(since), sentence: fmt.Sprintf("%s was edited.", a.Path)}
		if c.necessary == facts.No || a.OnlyLineEndingsSince(since) {
			return nil
		}
		c.location = a.LocateEdit(a.In(since.Config))
		switch created := newlyReadCreation(a, since); {
		case created == nil:
		case q.Root != nil && !q.Root.Verdict.Requested():
			// The new object may itself be an old one under another address.
			return nil
		case c.necessary == facts.Maybe && a.Argument.After.Has(plan.KindUnknown):
			c.necessary, c.sentence = facts.Yes, fmt.Sprintf("%s now refers to %s.", a.Path, created.Address)
		}
		return c
	})
}

// newlyReadCreation returns a new object that the revision did not read.
func newlyReadCreation(a *facts.Attribute, since *facts.Revision) *plan.Change {
	earlier := a.Argument.At(since).Reads
	for _, read := range a.Written.Reads.Of(config.ReadsObject) {
		change := a.Scene.Worlds.Change(read.Address)
		isNew := !slices.ContainsFunc(earlier, func(old config.Read) bool { return old.Address == read.Address })
		if isNew && change != nil && change.Action == plan.Create {
			return change
		}
	}
	return nil
}

func (q Question) presence() []*claim {
	o, setting := q.Object, q.reader()
	if q.Attribute != nil || setting == nil || facts.Differs(setting.Now().Value, setting.Before) == facts.No {
		return nil
	}
	sentence := "It was added to the configuration."
	if o.Change.Action != plan.Create {
		sentence = "It was removed from the configuration."
	}
	return editsOf(Presence, setting, func(since *facts.Revision) *claim {
		if necessary := presenceEdited(setting, since); necessary != facts.No {
			return &claim{necessary: necessary, sentence: sentence, location: o.LocatePresenceEdit(o.In(since.Config))}
		}
		return nil
	})
}

func presenceEdited(setting *facts.Setting, since *facts.Revision) facts.Answer {
	o := setting.Object
	old := o.In(since.Config)
	_, blockRemoved := old.Beyond(o.Now)
	_, blockAdded := o.Now.Beyond(old)
	if o.Change.Action == plan.Create {
		if blockAdded && old.Presence == config.Absent {
			return facts.Yes
		}
		return setting.EditedSince(since)
	}
	// What the edit alone would delete passes, even if the world has done so too.
	wasThere := facts.Yes - facts.Differs(setting.AloneAt(since).Value, setting.Before)
	switch {
	case blockRemoved && wasThere != facts.No, blockRemoved && setting.WasApplied(setting.Before) == facts.Yes:
		return facts.Yes
	case wasThere == facts.Yes && facts.Differs(setting.Alone().Value, setting.After) == facts.No:
		return facts.Yes
	case old.Presence == config.Absent:
		return facts.No
	}
	return setting.EditedSince(since)
}

func (q Question) lifecycle() []*claim {
	a := q.Attribute
	if a == nil || a.Now.Block == nil {
		return nil
	}
	return q.editsOfAttribute(Lifecycle, a.Ignoring(), func(since *facts.Revision) *claim {
		if !a.In(since.Config).Ignores(a.Path) {
			return nil
		}
		c := &claim{necessary: facts.Yes, location: a.Now.Location, sentence: fmt.Sprintf("%s was taken out of ignore_changes.", a.Path)}
		if list := a.Now.Block.IgnoreChanges(); list != nil {
			c.location = list.Location()
		}
		return c
	})
}

func (q Question) providerBlock() []*claim {
	a := q.Attribute
	if a == nil || a.Configured != facts.No {
		return nil
	}
	setting := a.ProviderSetting()
	return q.editsOfAttribute(ProviderBlock, setting, func(since *facts.Revision) *claim {
		was, now := setting.At(since).Value, setting.Now().Value
		bothUnknown := was.Has(plan.KindUnknown) && now.Has(plan.KindUnknown)
		if bothUnknown || facts.Differs(was, now) == facts.No {
			return nil
		}
		c := &claim{necessary: facts.Maybe, location: a.Now.Location}
		c.sentence = fmt.Sprintf("%s was edited in the provider's block, and %s follows it.", a.Path.LastName(), a.Path)
		if _, block := a.Now.Provider(); block != nil {
			c.location = block.Location
		}
		unsetAlike := !now.IsNull() || a.After.IsNull()
		if unsetAlike && setting.Explains(since) == facts.Yes && likeness.Fits(was, a.Before) && likeness.Fits(now, a.After) {
			c.necessary = facts.Yes
		}
		return c
	})
}

// lookups claims for each data source that was asked something else, or that
// reads an edited file.
func (q Question) lookups() (claims []*claim) {
	reader := q.reader()
	if reader == nil || q.Object.Base == nil {
		return nil
	}
	for _, lookup := range reader.Lookups() {
		claims = slices.Concat(claims, editedQuestion(lookup), editedFiles(lookup), newQuestion(lookup))
	}
	return claims
}

func editedQuestion(lookup *facts.Lookup) []*claim {
	question := lookup.Question
	return editsOf(Lookup, question, func(since *facts.Revision) *claim {
		was := question.At(since).Value
		if lookup.In(since.Config).Presence == config.Absent || question.EditedSince(since) == facts.No || lookup.WasAsked(was) {
			return nil
		}
		c := &claim{necessary: facts.Maybe, location: question.Locate(since), sentence: fmt.Sprintf("It comes from %s, whose arguments were edited.", lookup.Address)}
		if lookup.Answers(was, question.Now().Value) {
			c.necessary = facts.Yes
		}
		return c
	})
}

func editedFiles(lookup *facts.Lookup) (claims []*claim) {
	for _, revision := range slices.Concat(lookup.Question.Footing().Since, lookup.Base.Readable()) {
		file, certain := lookup.EditedFile(revision)
		if file == "" || lookup.In(revision.Config).Presence == config.Absent {
			continue
		}
		content := lookup.Content(file)
		claims = append(claims, editsOf(Lookup, content, func(since *facts.Revision) *claim {
			return &claim{
				necessary: min(content.EditedSince(since), max(facts.Maybe, facts.AnswerOf(certain))),
				location:  config.Location{File: file, Line: 1}, sentence: fmt.Sprintf("%s was edited, and %s reads it.", file, lookup.Address),
			}
		})...)
	}
	return claims
}

// ownModule takes a new version of the user's own module for an edit.
func (q Question) ownModule() []*claim {
	reader := q.reader()
	if reader == nil {
		return nil
	}
	move := q.Object.ModuleMove(reader.Now().Reads)
	if !move.Own {
		return nil
	}
	c := &claim{kind: OwnModule, setting: q.Object.ModuleVersion(move.Source), necessary: reader.ModuleMakes(), location: move.Source.Location}
	c.since = c.setting.Footing().Oldest()
	c.sentence = move.String() + ", and the new version makes this change. The policy names it as your own."
	return []*claim{c}
}

// derived claims for an unset attribute that the provider may compute from an
// edited argument, or from a file that one names. Only an experiment can tell.
func (q Question) derived() []*claim {
	a := q.Attribute
	if a == nil || a.Configured != facts.No || a.After.IsZero() || a.RefreshMoved == facts.Yes {
		return nil
	}
	if a.IsNewToState() || a.ProviderMove().Moved == facts.Yes {
		return nil
	}
	arguments := a.Arguments()
	return q.editsOfAttribute(Derived, arguments, func(since *facts.Revision) *claim {
		if file, _ := a.EditedFile(since); file != "" {
			return &claim{
				necessary: facts.Maybe, file: a.Content(file),
				location: config.Location{File: file, Line: 1}, sentence: fmt.Sprintf("%s was edited, and the provider may compute %s from it.", file, a.Path),
			}
		}
		// A plain value does not come from a sibling unless the provider computes it.
		if a.Shape == likeness.Pending && arguments.EditedSince(since) == facts.Yes {
			return &claim{necessary: facts.Maybe, sentence: fmt.Sprintf("Other arguments of the block were edited, and the provider may compute %s from them.", a.Path)}
		}
		return nil
	})
}
