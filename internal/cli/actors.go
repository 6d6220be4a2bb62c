package cli

import (
	"context"

	"github.com/planblame/planblame/internal/diagnose/actors"
	"github.com/planblame/planblame/internal/diagnose/gather"
)

// findActors reads the audit logs once for all plans, and adds what it finds to their reports.
func findActors(ctx context.Context, session *gather.Session, outcomes []outcome) error {
	var inquiries []*actors.Inquiry
	for _, o := range outcomes {
		inquiries = append(inquiries, o.inquiries...)
	}
	if err := actors.Inquire(ctx, session.Options, inquiries...); err != nil {
		return err
	}
	for _, o := range outcomes {
		for i, inquiry := range o.inquiries {
			inquiry.Annotate(&o.plans[i])
		}
	}
	return nil
}
