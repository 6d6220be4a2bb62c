package publish

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// Again applies this run's --approve and stricter rules to the plans of an earlier report.
func Again(g gate.Gate, plans []report.Plan) {
	enforced := g.EnforcedDigest()
	for _, p := range plans {
		for i := range p.Changes {
			change := &p.Changes[i]
			gated := gatedOf(*change)
			decision := g.Revisit(gated, gate.Decision{Blocked: change.Blocked, Why: change.Gate, Final: change.Unapprovable})
			if enforced != "" && enforced != p.Enforced && !decision.Blocked {
				if again := g.Distrust(gated); again.Blocked {
					decision, change.Approval = again, nil
				}
			}
			change.Blocked, change.Gate, change.Unapprovable = decision.Blocked, decision.Why, decision.Final
		}
	}
}

// gatedOf reads a published change back. Only a verdict that is spelled as requested
// counts as one, and the cause that audit events or probes gave never decides.
func gatedOf(change report.Change) gate.Change {
	gated := gate.Change{
		Addresses: []plan.Address{plan.Address(change.Address)}, Action: plan.Action(change.Action), Requested: change.Verdict == report.Requested,
		Cause: cause.Named(cmp.Or(change.CauseWithoutProbes, change.CauseWithoutEvents, change.Cause)), Fingerprints: []string{change.Fingerprint},
	}
	unasked := func(a report.Attribute) bool { return a.Verdict != report.Requested }
	mayHaveDrifted := gated.Cause == cause.Unknown && slices.Index(change.Candidates, cause.Drift.Name) == 0
	drifted := gated.Cause == cause.Drift || mayHaveDrifted
	lost := gated.Action == plan.Create && drifted
	gated.Emptied = change.NewObject || lost
	gated.Mixed = gated.Action == plan.Update && slices.ContainsFunc(change.Attributes, unasked)
	return gated
}
