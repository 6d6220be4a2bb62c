// Package audit finds the arguments that could replace an object with no edit,
// ranks them by harm, and writes out the defaults among them.
package audit

import (
	"context"

	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/report"
)

// Run audits a pulled state and the configuration around it. It makes no plan.
func Run(ctx context.Context, c *gather.Dossier, workspace *engine.Workspace, state []byte, open OpenProber) (report.Audit, error) {
	evidence, notes, err := collect(ctx, c, workspace, state, open)
	if err != nil {
		return report.Audit{}, err
	}
	return Outcome(Find(evidence), nil, nil, notes), nil
}

// Outcome returns an audit as it is published.
func Outcome(risks []Risk, pinned, left []Pin, notes []string) report.Audit {
	out := report.Audit{FormatVersion: report.FormatVersion, Notes: notes}
	for _, risk := range risks {
		out.Risks = append(out.Risks, risk.Risk)
	}
	for _, pin := range pinned {
		out.Pinned = append(out.Pinned, pin.Pin)
	}
	for _, pin := range left {
		out.NotPinned = append(out.NotPinned, pin.Pin)
	}
	return out
}
