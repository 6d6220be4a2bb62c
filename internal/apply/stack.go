package apply

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

// stackRun is the apply of one folder.
type stackRun struct {
	*run
	// tree is nil, and unit empty, outside a tree.
	tree      *treeRun
	unit      string
	workspace *engine.Workspace
	session   *gather.Session
}

func (s *stackRun) apply(ctx context.Context, dir string) (_ Outcome, err error) {
	if s.workspace, err = s.host.Open(ctx, dir); err != nil {
		return Failed, err
	}
	s.session = s.newSession()
	defer s.session.Close()
	whole, err := s.planAndJudge(ctx, s.PlanFlags, s.EngineOutput)
	if err != nil {
		return Failed, err
	}
	defer whole.close()
	if whole.Case, err = s.host.Prove(ctx, s.session, whole.Case); err != nil {
		return Failed, err
	}
	p, err := s.publish(ctx, whole.Case)
	if err != nil {
		return Failed, err
	}

	cleared := clearance.Of(whole.Case)
	blocked := blockedIn(whole.Case, cleared)
	outcome := Applied
	switch {
	case p.Error != "":
		outcome = Failed
	case len(blocked) > 0:
		outcome = Blocked
	}
	chosen := choice{plan: whole}
	switch {
	case s.OnlyRequested && outcome != Failed:
		chosen, err = s.narrow(ctx, whole, cleared)
		defer chosen.plan.close()
	case outcome != Applied:
		p.Exclude, chosen.plan = s.excludeLine(whole.Case, blocked), nil
	}
	markHeldBack(&p, whole.Case, chosen)
	if err := cmp.Or(s.show(p, true), err); err != nil {
		return Failed, err
	}
	s.sayHeldBack(whole.Case, chosen)
	if chosen.plan == nil {
		s.Progress("Nothing was applied.")
		return outcome, nil
	}
	if err := s.proceed(ctx, chosen.plan); err != nil {
		return Failed, err
	}
	return outcome, nil
}

// proceed takes a plan that may be applied through consent, the apply and the check afterwards.
func (s *stackRun) proceed(ctx context.Context, j *judged) error {
	if s.tree != nil {
		s.tree.announce(ctx, j)
	}
	if s.needsConsent(j) && !s.host.Confirm(ctx) {
		return errors.New("nothing was applied; answer yes to apply")
	}
	if err := s.carryOut(ctx, j); err != nil {
		return err
	}
	if !s.Verify {
		return nil
	}
	return s.verifySettled(ctx)
}

// needsConsent is false only where the engine's own apply would not ask either.
func (s *stackRun) needsConsent(j *judged) bool {
	if s.AutoApprove {
		return false
	}
	return j.touchesObjects() || len(j.outputs) > 0 || engine.HasPlanFlag(s.Env, s.PlanFlags, "refresh-only", "invoke")
}

// markHeldBack relies on a report having one change for each judgement, in order.
func markHeldBack(p *report.Plan, whole *diagnose.Case, chosen choice) {
	for i, j := range whole.Judgements {
		p.Changes[i].HeldBack = chosen.waiting[j]
	}
}

// sayHeldBack lists what waits for another run.
func (s *stackRun) sayHeldBack(whole *diagnose.Case, chosen choice) {
	if len(chosen.waiting) == 0 {
		return
	}
	s.Progress("Holding back %d of %s:", len(chosen.waiting), words.Count(len(whole.Judgements), "change"))
	for _, j := range whole.Judgements {
		switch address := j.Change.Address; {
		case !chosen.waiting[j]:
		case chosen.unasked[address.Canonical()]:
			s.Progress("  %s", address)
		default:
			s.Progress("  %s (it depends on one of these, or on what moved under it)", address)
		}
	}
}

// excludeLine returns the command that applies all but what is blocked, where
// the engine can do that.
func (s *stackRun) excludeLine(c *diagnose.Case, blocked []*blame.Judgement) string {
	switch {
	case !s.workspace.HasExclude():
		return ""
	case len(blocked) == 0, len(blocked) == len(c.Judgements):
		return ""
	case len(engine.Args(s.planFlags(), "target")) > 0:
		return ""
	}
	excluded := map[plan.Address]bool{}
	for _, j := range blocked {
		excluded[j.Change.Address.Canonical()] = true
	}
	for _, read := range movedUnder(c, excluded) {
		excluded[read.Address] = true
	}
	flags, _ := engine.ParseFlags(addressFlags("exclude", slices.Sorted(maps.Keys(excluded))))
	return s.host.Respell(c, flags)
}
