package diagnose

import (
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/report"
)

// Regate applies this run's --approve and stricter rules to the plans of an earlier report.
func (s *Session) Regate(plans []report.Plan) error {
	g, _, err := s.Gate(s.Dir)
	if err != nil {
		return err
	}
	enforced := g.EnforcedDigest()
	for _, p := range plans {
		for i := range p.Changes {
			change := &p.Changes[i]
			decision := g.Revisit(Gated(*change), gate.Decision{Blocked: change.Blocked, Why: change.Gate, Final: change.Unapprovable})
			if enforced != "" && enforced != p.Enforced && !decision.Blocked {
				if again := g.Distrust(Gated(*change)); again.Blocked {
					decision, change.Approval = again, nil
				}
			}
			change.Blocked, change.Gate, change.Unapprovable = decision.Blocked, decision.Why, decision.Final
		}
	}
	return nil
}
