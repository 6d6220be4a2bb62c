package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/apply"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/actors"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/record"
	"github.com/planblame/planblame/internal/report"
)

// stackRun is the apply of one folder.
type stackRun struct {
	*applyRun
	// tree is nil, and unit empty, without --all.
	tree      *treeRun
	unit      string
	workspace *engine.Workspace
	session   *gather.Session
}

// judged is a plan on disk with its case. A nil one is closed.
type judged struct {
	*diagnose.Case
	result  *engine.Result
	outputs map[string]*plan.Change
}

func (j *judged) close() {
	if j != nil {
		_ = j.result.Close()
	}
}

// touchesObjects reports whether the plan changes, moves or imports an object, or invokes an action.
func (j *judged) touchesObjects() bool {
	p := j.Plan
	return len(p.Changes)+len(p.MovedFrom)+len(p.Imported)+p.Invocations > 0
}

// unlessIdle closes a plan that touches no object, and returns nil for it.
func (j *judged) unlessIdle() *judged {
	if j != nil && j.touchesObjects() {
		return j
	}
	j.close()
	return nil
}

func (s *stackRun) planAndJudge(ctx context.Context, flags []string, output io.Writer) (*judged, error) {
	result, err := s.workspace.PlanToApply(ctx, flags, output)
	in, err := s.fromEngine(ctx, s.workspace, result, err)
	if err != nil {
		return nil, err
	}
	j := &judged{result: result}
	in.Name, in.Unit = cmp.Or(s.unit, in.Name), s.unit
	shown, err := os.ReadFile(result.JSON)
	if err == nil {
		j.outputs, err = planjson.ReadOutputs(shown)
	}
	if err == nil {
		j.Case, err = diagnose.Plan(ctx, s.session, in)
	}
	if err == nil && s.tree != nil {
		j.Case, err = s.tree.follow(j.Case)
	}
	if err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (s *stackRun) apply(ctx context.Context, dir string) (err error) {
	if s.workspace, err = s.app.workspace(ctx, &s.flags, dir, engine.Hint{}); err != nil {
		return err
	}
	if err := s.patch(dir); err != nil {
		return err
	}
	s.session = &gather.Session{Options: s.Options}
	defer s.session.Close()
	whole, err := s.planAndJudge(ctx, s.PlanFlags, s.engineOutput())
	if err != nil {
		return err
	}
	defer whole.close()
	if whole.Case, err = s.proveIfCalledFor(ctx, &s.flags, s.session, whole.Case); err != nil {
		return err
	}
	p, err := s.reportWithActors(ctx, whole.Case)
	if err != nil {
		return err
	}

	chosen, verdict := whole, verdictOf(reportOf(p))
	switch {
	case s.onlyRequested && p.Error == "":
		chosen, err = s.narrow(ctx, whole, &p)
		defer chosen.close()
	case verdict != nil:
		p.Exclude, chosen = s.excludeLine(p, whole.Case), nil
	}
	if err := cmp.Or(s.show(p, true), err); err != nil {
		return err
	}
	s.sayHeldBack(p, whole.Case)
	if chosen == nil {
		s.progress("Nothing was applied.")
		return verdict
	}
	if s.tree != nil {
		s.tree.announce(ctx, chosen)
	}
	if s.needsConsent(chosen) && !s.confirm(ctx) {
		return errors.New("nothing was applied; answer yes to apply")
	}
	if err := s.carryOut(ctx, chosen); err != nil || !s.verify {
		return cmp.Or(err, verdict)
	}
	return cmp.Or(s.verifySettled(ctx), verdict)
}

// needsConsent is false only where the engine's own apply would not ask either.
func (s *stackRun) needsConsent(j *judged) bool {
	if s.autoApprove {
		return false
	}
	return j.touchesObjects() || len(j.outputs) > 0 || engine.HasPlanFlag(s.env, s.PlanFlags, "refresh-only", "invoke")
}

func (s *stackRun) confirm(ctx context.Context) bool {
	_, _ = fmt.Fprint(s.stderr, "\nApply this plan? Only 'yes' is accepted: ")
	answer, _ := bufio.NewReader(interruptible(ctx, s.stdin)).ReadString('\n')
	return strings.TrimSpace(answer) == "yes" && ctx.Err() == nil
}

// carryOut applies the plan and records what was applied, also after a failure.
func (s *stackRun) carryOut(ctx context.Context, j *judged) error {
	recorder, recordErr := record.Prepare(j.Case, s.workspace)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.workspace.AppendUserAgent(actors.AgentTag(j.Case))
	completions, applyErr := s.workspace.Apply(ctx, j.result, s.engineOutput())
	appliedAnything := applyErr == nil || len(completions) > 0
	if recordErr == nil && appliedAnything {
		recordErr = recorder.Keep(context.WithoutCancel(ctx), func(_ *plan.State, change *plan.Change) record.Outcome {
			if applyErr == nil || completed(completions, change) {
				return record.Applied
			}
			return record.NotApplied
		}, s.progress)
	}
	if recordErr != nil {
		s.progress("No receipt was written: %v", recordErr)
	}
	switch {
	case applyErr != nil:
		return errors.New(j.Secrets.Redact(fmt.Sprintf("the apply failed; mend the cause and run it again: %v", applyErr)))
	case recordErr != nil:
		return errors.New("the plan was applied; write its receipt with `planblame record`")
	}
	return nil
}

// completed reports whether the engine said that it finished a change's last step.
func completed(completions []engine.Completion, change *plan.Change) bool {
	step := string(change.Action)
	if change.Action == plan.Replace {
		step = string(plan.Create)
	}
	return slices.ContainsFunc(completions, func(done engine.Completion) bool {
		return !done.Deposed && done.Step == step && plan.Address(done.Address).Canonical() == change.Address.Canonical()
	})
}

// verifySettled plans again and judges by the receipt that was just written.
func (s *stackRun) verifySettled(ctx context.Context) error {
	s.progress("Planning again, to see what did not settle")
	flags, _ := engine.ParseFlags(s.PlanFlags)
	result, err := s.workspace.Plan(ctx, engine.Args(slices.DeleteFunc(flags, func(f engine.Flag) bool { return f.Name == "replace" })), nil)
	in, err := s.fromEngine(ctx, s.workspace, result, err)
	if err != nil {
		return fmt.Errorf("the plan was applied, but planning again failed: %w", err)
	}
	defer func() { _ = result.Close() }()
	session := &gather.Session{Options: s.Options}
	defer session.Close()
	session.Base, session.BaseDir, in.Name, in.Unit = "", "", "plan after the apply", s.unit
	c, err := diagnose.Plan(ctx, session, in)
	if err != nil {
		return err
	}
	if len(c.Judgements) == 0 {
		s.progress("Everything settled.")
	} else {
		s.progress("These did not settle:")
	}
	p, err := s.reportWithActors(ctx, c)
	if err != nil {
		return err
	}
	return s.show(p, false)
}

// excludeLine returns the command that applies all but what is blocked, where
// the engine can do that.
func (s *stackRun) excludeLine(p report.Plan, c *diagnose.Case) string {
	flags, _ := engine.ParseFlags(s.PlanFlags)
	blocked := map[plan.Address]bool{}
	for _, change := range p.Changes {
		if change.Blocked {
			blocked[plan.Address(change.Address).Canonical()] = true
		}
	}
	leavesSome := slices.ContainsFunc(p.Changes, func(change report.Change) bool { return !change.Blocked })
	if !s.workspace.HasExclude() || len(blocked) == 0 || !leavesSome || len(engine.Args(flags, "target")) > 0 {
		return ""
	}
	for _, read := range apply.MovedUnder(c, blocked) {
		blocked[read.Address] = true
	}
	lines := s.commandsFor(c)
	excludes, _ := engine.ParseFlags(addressFlags("exclude", slices.Sorted(maps.Keys(blocked))))
	lines.planFlags = slices.Concat(lines.planFlags, excludes)
	return lines.Own("apply")
}
