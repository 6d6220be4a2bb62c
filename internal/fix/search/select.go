package search

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
)

// isNamed is stricter than Covers: a whole module's name makes no choice.
func isNamed(t fix.Target, names []plan.Address) bool {
	return slices.ContainsFunc(names, func(name plan.Address) bool {
		switch instance, parses := name.Parse(); {
		case !parses, instance.Type == "module":
			return false
		case name.Covers(t.Change.Address):
			return true
		case isMove(t.Judgement):
			return name.Covers(t.Other) || sameName(name, t.Change.Address)
		}
		return false
	})
}

// selected reports whether the names ask for a target, or for what follows from it.
func (s *search) selected(t fix.Target, names []plan.Address) bool {
	return len(names) == 0 || slices.ContainsFunc(s.control.Judgements, func(j *blame.Judgement) bool {
		return standsFor(j, t) && slices.ContainsFunc(names, func(name plan.Address) bool { return name.Covers(j.Change.Address) })
	})
}

// standsFor reports whether naming a change selects a target. Half of a move is no fix, so each half stands for the other.
func standsFor(j *blame.Judgement, t fix.Target) bool {
	target := t.Change.Address.Canonical()
	switch {
	case j == t.Judgement, j.Root.Canonical() == target:
		return true
	case !isMove(t.Judgement):
		return false
	case t.Other == j.Change.Address.Canonical():
		return true
	case isMove(j):
		return j.Other == target || sameName(j.Change.Address, t.Change.Address)
	}
	return false
}

func (s *search) inPlan(name plan.Address) bool {
	p := s.control.Plan
	return slices.ContainsFunc(p.Unchanged, func(address plan.Address) bool { return name.Covers(address) }) ||
		slices.ContainsFunc(p.Changes, func(change *plan.Change) bool { return name.Covers(change.Address) })
}

// unwanted reports whether a change holds anything that nobody is known to have
// asked for. What differs only by the copy's path is not in the user's plan.
func (s *search) unwanted(j *blame.Judgement) bool {
	if _, ok := fix.TargetOf(j); !ok && j.Verdict.Requested() {
		return false
	}
	if root := s.control.JudgementAt(j.Root); root != nil && root.Root == "" && s.onlyInCopy(root) {
		return false
	}
	return !s.onlyInCopy(j)
}

func (s *search) unwantedIn(c *diagnose.Case) []*blame.Judgement {
	return slices.DeleteFunc(slices.Clone(c.Judgements), func(j *blame.Judgement) bool { return !s.unwanted(j) })
}

func (s *search) onlyInCopy(j *blame.Judgement) bool {
	if s.bench == nil {
		return false
	}
	found := false
	for _, a := range j.Attributes {
		before, after := a.Before.Reveal().String(), a.After.Reveal().String()
		switch {
		case before != after && before == strings.ReplaceAll(after, s.bench.Root(), ""):
			found = true
		case !a.After.Has(plan.KindUnknown):
			return false
		}
	}
	return found
}

func isMove(j *blame.Judgement) bool { return j.Likeliest().Remedy == cause.Move }

// sameName compares two addresses without their modules and keys.
func sameName(a, b plan.Address) bool {
	one, _ := a.Parse()
	other, _ := b.Parse()
	return one.Resource() == other.Resource()
}
