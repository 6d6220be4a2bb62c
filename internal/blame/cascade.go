package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// cascade blames a difference on the changes of the objects that it reads.
func (a *attribute) cascade() *Finding {
	if a.now.Block == nil {
		return a.cascadeByValue()
	}
	// Text does not tell whether a sensitive value is known.
	pending := answerOf(a.to.Has(plan.KindUnknown) || a.to.Has(plan.KindSensitive) && len(a.changingReads(a.written.Reads, yes)) > 0)
	roots := a.changingReads(a.written.Reads, pending)
	if len(roots) == 0 {
		return nil
	}
	if pending == no && !a.followsKnownChange(roots) {
		return nil
	}
	f := a.cascadeOf(a.sameInstance(roots), a.Path.String(), a.Difference)
	if f.Verdict != Requested {
		return f
	}
	switch {
	case a.edit.throughNewObject:
		return a.edit.finding()
	case a.Now.Config.Outlined && len(a.written.Reads.Of(config.ReadsOpaque)) > 0:
		f.Verdict, f.NextStep = Unknown, stepGiveBase
	}
	return f
}

// changingReads keeps the reads of managed attributes that the plan changes:
// to unknown if pending is yes, to a known value if it is no, else either way.
func (j *judge) changingReads(reads config.Reads, pending answer) config.Reads {
	return slices.DeleteFunc(reads.Of(config.ReadsObject), func(read config.Read) bool {
		root := j.Worlds.Change(read.Address)
		if root == nil || root.Action == plan.Read || root.After.IsNull() {
			return true
		}
		before, after := root.Before.Field(read.Name), root.After.Field(read.Name)
		// Text may leave out an attribute of an object that is made anew.
		if after.Has(plan.KindUnknown) || j.Plan.Text != nil && after.IsNull() && before.IsNull() && root.Action != plan.Update {
			return pending == no && (after.Kind() == plan.KindUnknown || after.IsNull())
		}
		if drift := j.Plan.Drift[read.Address]; root.Action == plan.Create && drift != nil {
			before = drift.Before.Field(read.Name)
		}
		return pending == yes || before.Equivalent(after)
	})
}

// followsKnownChange reports whether the known changes of roots reach this
// very part of the value.
func (a *attribute) followsKnownChange(roots config.Reads) bool {
	s := sides{was: a.written.Value, now: a.whenPlanned.Instance(a.instance).Argument(a.path).Value, before: a.from, after: a.to}
	if explains := s.explains(); explains != maybe {
		return explains == yes
	}
	return slices.ContainsFunc(roots, func(read config.Read) bool {
		root := a.Worlds.Change(read.Address)
		return carries(a.after, a.before, root.After.Field(read.Name))
	})
}

// carries reports whether text from part is in value and not in other.
func carries(value, other, part plan.Value) bool {
	for piece := range part.Reveal().Scalars() {
		if holdsText(value, piece.Text()) && !holdsText(other, piece.Text()) {
			return true
		}
	}
	return false
}

func holdsText(value plan.Value, text string) bool {
	for scalar := range value.Scalars() {
		if text != "" && strings.Contains(scalar.Text(), text) {
			return true
		}
	}
	return false
}

// sameInstance narrows an outline's reference to every instance of a resource
// down to the one whose old value the attribute has.
func (a *attribute) sameInstance(roots config.Reads) config.Reads {
	if !a.Now.Config.Outlined {
		return roots
	}
	narrowed := slices.DeleteFunc(slices.Clone(roots), func(read config.Read) bool {
		return !carries(a.before, plan.Value{}, a.Worlds.Change(read.Address).Before.Field(read.Name))
	})
	if len(narrowed) == 0 {
		return roots
	}
	return narrowed
}

// cascadeOf takes the worst verdict among roots. It returns nil if there are
// none. The reader's own difference, if given, tells which part of a map it reads.
func (j *judge) cascadeOf(roots config.Reads, what string, reader ...plan.Difference) *Finding {
	var worst *Finding
	for _, read := range roots {
		root := j.judgement(j.Worlds.Change(read.Address))
		source := root.findingFor(read.Name, reader)
		if worst != nil && source.Verdict <= worst.Verdict {
			continue
		}
		worst = found(source.Verdict, Cascade, source.Basis, fmt.Sprintf("%s follows %s, which is to be %s.", what, root.Change.Address, root.Change.Action.Participle()))
		if root.Verdict == Requested && source.Verdict != Requested {
			worst.Evidence = append(worst.Evidence, "Part of that update was not asked for, and what is read here may come from that part.")
		}
		worst.Root, worst.NextStep = cmp.Or(source.Root, root.Change.Address), source.NextStep
	}
	return worst
}

// findingFor returns the finding that holds for whoever reads that attribute.
// Of an update that mixes verdicts, a computed attribute has the worst.
func (j *Judgement) findingFor(name string, reader []plan.Difference) Finding {
	if j.Change.Action != plan.Update {
		return j.Finding
	}
	named := slices.DeleteFunc(slices.Clone(j.Attributes), func(a Attribute) bool { return a.Path.Root() != name })
	if copied := slices.DeleteFunc(slices.Clone(named), func(a Attribute) bool {
		return len(reader) == 0 || !a.Before.Equal(reader[0].Before) || !a.After.Equal(reader[0].After)
	}); len(copied) > 0 {
		named = copied
	}
	if len(named) == 0 {
		named = j.Attributes
	}
	if len(named) == 0 {
		return j.Finding
	}
	return slices.MaxFunc(named, func(a, b Attribute) int { return cmp.Compare(a.Verdict, b.Verdict) }).Finding
}

// triggered judges a replacement that replace_triggered_by asks for.
func (s *subject) triggered() *Finding {
	triggers, location := s.now.Triggers()
	if f := s.cascadeOf(s.changingReads(triggers, maybe), "Through replace_triggered_by, it"); f != nil {
		return f.at(location)
	}
	return undecided(s.basis(), "replace_triggered_by asks for it, and the plan does not say which trigger.", "Give the saved plan with --saved-plan, or the configuration with --dir.", Cascade, ConfigEdit)
}

// cascadeByValue stands in for references where there is no configuration: a
// value turns unknown, and was that of another object that is made anew.
func (a *attribute) cascadeByValue() *Finding {
	const shortest = 6
	if a.shape() != likeness.Pending || len(a.Plan.Changes) > maxUnreferenced {
		return nil
	}
	for _, other := range a.Plan.Changes {
		id := other.Before.Field("id")
		if other == a.change || other.Action != plan.Replace || len(id.Text()) < shortest || !holdsText(a.before, id.Text()) {
			continue
		}
		f := a.cascadeOf(config.Reads{{Kind: config.ReadsObject, Address: other.Address.Canonical(), Name: "id"}}, a.Path.String())
		if f.Candidates = append(f.Candidates, DeferredRead); f.Verdict == Requested {
			f.Verdict, f.NextStep = Unknown, stepGiveBase
		}
		return f
	}
	return nil
}

// maxUnreferenced bounds the search by value, which takes the square of the changes.
const maxUnreferenced = 5000

func weighCascade(a *attribute) weight {
	if a.shape() != likeness.Pending || a.configured == no || a.hasSources() {
		return ruledOut
	}
	return max(plausible, when(len(a.Plan.Changes) > 1, likely))
}

// hasSources reports whether all that the argument reads is known.
func (a *attribute) hasSources() bool { return a.now.Block != nil && !a.Now.Config.Outlined }
