package search

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
)

// This file holds the proof that what a candidate aims at is gone.

// checkTarget requires that what is left of a target was asked for, or follows
// from another change.
func (p *proof) checkTarget(f *Fix, t fix.Target) {
	address := t.Change.Key()
	left := p.now[address]
	if moved := p.now[p.moved[address]]; moved != nil && moved.Change.Action.Destroys() {
		// The candidate's own edit would pass for the request.
		why := fmt.Sprintf("%s is still %s", t.Change.Address, moved.Change.Action.Participle())
		if f.current().KeepsIndexes {
			why += ", since its values are computed from its index"
		}
		p.fail([]*Fix{f}, why)
		return
	}
	if left == nil {
		return
	}
	why := fmt.Sprintf("%s is still %s", t.Change.Address, left.Change.Action.Participle())
	if f.current().Moves {
		if !survivesMove(t, left) {
			p.fail([]*Fix{f}, why)
		}
		return
	}
	var uncovered []blame.Attribute
	explained := false
	for _, a := range left.Attributes {
		switch {
		case a.Verdict.Requested() && t.Change.After.At(a.Path).Has(plan.KindUnknown):
			// The unknown value hid an edit.
			explained = true
		case overlaps(t.Unwanted, a.Path) && !isAmong(a, t.Attributes, t.Unwanted):
			p.fail([]*Fix{f}, why+", for "+a.Path.String())
			return
		case !a.Decides && left.Change.Action != plan.Update:
		case left.Change.Action == plan.Update && fix.Restates(a.Difference):
			explained = true
		case a.Verdict.Requested(), a.Root != "", isAmong(a, t.Attributes, t.Unwanted) && left.Change.Action == t.Change.Action:
			explained = true
		case p.situation.ImportWouldLose(t, a):
			// It shares the target's finding, since the replacement would have lost it too.
			a.Finding = t.Finding
			uncovered = append(uncovered, a)
		case left.Change.Action == plan.Update && isUsers(a) && a.After.Equivalent(t.Change.After.At(a.Path)):
			// The replacement would have done this too, and it is not ours to hide.
			explained = true
		case left.Change.Action == plan.Update && fix.Settles(a):
			explained = true
		case a.Cause.Remedy != cause.Wait:
			uncovered = append(uncovered, a)
		}
	}
	if explained && uncovered == nil {
		return
	}
	if uncovered != nil {
		why += ", for " + uncovered[0].Path.String()
	}
	p.fail([]*Fix{f}, why)
	if known := p.faults[f]; uncovered != nil {
		if known.uncovered == nil {
			known.uncovered = map[plan.Address][]blame.Attribute{}
		}
		// What the candidate itself brought about is no reason to aim at more.
		if uncovered = slices.DeleteFunc(uncovered, func(a blame.Attribute) bool { return !a.After.Equivalent(t.Change.After.At(a.Path)) }); len(uncovered) > 0 {
			known.uncovered[address] = uncovered
		}
		p.faults[f] = known
	}
}

// survivesMove reports whether what is left at a target's address does its object no harm.
func survivesMove(t fix.Target, left *blame.Judgement) bool {
	switch left.Change.Action { //nolint:exhaustive // the others destroy or make an object
	case plan.Forget:
		return true
	case plan.Update:
		return left.Cause.Remedy != cause.Move
	case plan.Replace:
		return false
	}
	// Only the item that has left a list may go, and only a new one may come.
	stillHalf := t.Other != "" && t.Change.Action == left.Change.Action
	return left.Verdict.Requested() && !stillHalf
}

// isUsers reports whether only the user may decide to fix a difference.
func isUsers(a blame.Attribute) bool {
	return fix.Target{Judgement: &blame.Judgement{Finding: a.Finding}}.Choice() != ""
}

func overlaps(attributes []blame.Attribute, path plan.Path) bool {
	return slices.ContainsFunc(attributes, func(a blame.Attribute) bool { return a.Path.Overlaps(path) })
}

// isAmong reports whether the control had this very difference, and it is not an unwanted one.
func isAmong(a blame.Attribute, control, unwanted []blame.Attribute) bool {
	samePath := func(other blame.Attribute) bool { return slices.Equal(other.Path, a.Path) }
	return slices.ContainsFunc(control, samePath) && !slices.ContainsFunc(unwanted, samePath)
}
