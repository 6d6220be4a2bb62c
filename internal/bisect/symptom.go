package bisect

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
)

// symptom is a change as it can be recognised in another version's plan.
type symptom struct {
	address plan.Address
	action  plan.Action
	// paths are the attributes that make the change, where the plan names any.
	paths []plan.Path
}

// findSymptom returns the worst change of target, or nil. Attributes that were
// asked for do not count beside others, since every version has those.
func findSymptom(target plan.Address, judgements []*blame.Judgement, stopped []engine.Diagnostic) *symptom {
	var worst *blame.Judgement
	for _, j := range judgements {
		if target.Names(j.Change.Address) && j.Change.Deposed == "" && isWorse(j, worst) {
			worst = j
		}
	}
	if worst == nil {
		if address := protected(target, stopped); address != "" {
			return &symptom{address: address, action: plan.Replace}
		}
		return nil
	}
	s := &symptom{address: worst.Change.Address.Canonical(), action: worst.Change.Action}
	deciding := slices.DeleteFunc(slices.Clone(worst.Attributes), func(a blame.Attribute) bool { return !a.Decides })
	mixed := slices.ContainsFunc(deciding, func(a blame.Attribute) bool { return !a.Verdict.Requested() })
	for _, a := range deciding {
		if !mixed || !a.Verdict.Requested() {
			s.paths = append(s.paths, a.Path)
		}
	}
	return s
}

// isWorse takes anything for worse than nil.
func isWorse(j, than *blame.Judgement) bool {
	switch {
	case than == nil:
		return true
	case j.Verdict != than.Verdict:
		return j.Verdict.Compare(than.Verdict) > 0
	}
	return j.Change.Action.Destroys() && !than.Change.Action.Destroys()
}

// protected returns the instance of target whose destruction prevent_destroy
// refused, or "". Older engines leave that change out of the plan.
func protected(target plan.Address, stopped []engine.Diagnostic) plan.Address {
	for _, d := range stopped {
		_, named, _ := strings.Cut(strings.Join(strings.Fields(d.Detail), " "), " ")
		if address, _, _ := strings.Cut(named, " has "); target.Names(plan.Address(address)) {
			return plan.Address(address).Canonical()
		}
	}
	return ""
}

// shownBy reports whether change is this symptom, and not another of the same object.
func (s *symptom) shownBy(change *plan.Change) bool {
	if change == nil {
		return false
	}
	worsened := s.action == plan.Update && change.Action == plan.Replace
	if change.Action != s.action && !worsened {
		return false
	}
	return len(s.paths) == 0 || slices.ContainsFunc(change.Differences(), func(d plan.Difference) bool {
		counts := d.Forces || s.action == plan.Update || len(change.Forcing) == 0
		return counts && slices.ContainsFunc(s.paths, d.Path.Overlaps)
	})
}
