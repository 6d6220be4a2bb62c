package search

import (
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// endedByRefresh returns what nobody asked for in an earlier plan, and is not in
// the control because the refresh found other values than the state has.
func (s *search) endedByRefresh(earlier *diagnose.Case, names []plan.Address) (ended []fix.Target) {
	if earlier == nil {
		return nil
	}
	for _, j := range earlier.Judgements {
		address := j.Change.Address.Canonical()
		t, unwanted := fix.TargetOf(j)
		if !unwanted || s.control.JudgementAt(address) != nil || !isCovered(address, names) {
			continue
		}
		// A plan that was made with a refresh starts from other values than the state's.
		if drift := s.control.Plan.Drift[address]; drift != nil && startsFrom(t, drift.Before) {
			ended = append(ended, t)
		}
	}
	return ended
}

func isCovered(address plan.Address, names []plan.Address) bool {
	for _, name := range names {
		if name.Covers(address) {
			return true
		}
	}
	return len(names) == 0
}

func startsFrom(t fix.Target, stored plan.Value) bool {
	for _, a := range t.Unwanted {
		if !a.Before.Reveal().Equivalent(stored.At(a.Path).Reveal()) {
			return false
		}
	}
	return len(t.Unwanted) > 0
}

func reportRefresh(ended []fix.Target, commands Commands) report.FixOutcome {
	out := report.FixOutcome{
		Status:   report.FixNone,
		Advice:   "Refresh: planned with a refresh, this is gone, and no edit is needed. Plan without -refresh=false, or store what the refresh finds:",
		Commands: []string{commands.Engine([]string{"apply", "-refresh-only"})},
	}
	for _, t := range ended {
		out.Changes = append(out.Changes, reportedTarget(t))
	}
	return out
}
