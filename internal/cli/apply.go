package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

func (a *app) applyCommand() *cobra.Command {
	run := applyRun{app: a}
	run.Planned = true
	cmd := &cobra.Command{
		Use:   "apply [flags] [-- PLAN-FLAGS]",
		Short: "Plan, check, apply that very plan, and write the receipt",
		Long: `Plan to a file, check it, and apply that very file. When something is blocked,
nothing is applied and the exit code is 2. Afterwards a receipt is written,
which makes later verdicts exact.`,
		Example: "  planblame apply --auto-approve -- -var-file=prod.tfvars",
	}
	cmd.Flags().BoolVar(&run.autoApprove, "auto-approve", false, "do not ask before applying what passes the gate")
	cmd.Flags().BoolVar(&run.verify, "verify", false, "plan once more afterwards, and report what did not settle")
	run.add(cmd, folderFlags, baseFlags, []string{"receipt-in-state", "prove"}, gateFlags, driftFlags[:2])
	run.addReportFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := run.parse(a, cmd, args)
		switch {
		case err != nil:
			return err
		case len(args) > 0:
			return errors.New("apply makes its own plan, so it takes no PLAN; for a saved one, run `planblame check FILE`, the engine's apply, then `planblame record FILE`")
		case !run.autoApprove && !isTerminal(a.stdin):
			return errors.New("there is no terminal to ask on; add --auto-approve to apply whatever passes the gate")
		}
		err = run.apply(cmd.Context())
		return cmp.Or(run.flush(), err)
	}
	return cmd
}

type applyRun struct {
	*app
	flags
	autoApprove, verify bool

	workspace *engine.Workspace
	// held keeps the reports of a format that allows only one document.
	held []report.Plan
}

// engineOutput keeps the engine's text out of a report that a program reads.
func (r *applyRun) engineOutput() io.Writer {
	if r.format == "text" {
		return r.stdout
	}
	return r.stderr
}

func (r *applyRun) show(p report.Plan, enforcing bool) error {
	if r.format == "text" {
		return r.writeReport(reportOf(p), r.format, enforcing)
	}
	r.held = append(r.held, p)
	return report.Write(r.stderr, reportOf(p), "text", report.Options{Enforcing: enforcing})
}

func (r *applyRun) flush() error {
	if r.held == nil {
		return nil
	}
	return r.writeReport(reportOf(r.held...), r.format, true)
}

func (r *applyRun) apply(ctx context.Context) (err error) {
	r.Dir = cmp.Or(r.Dir, ".")
	if r.workspace, err = r.app.workspace(ctx, &r.flags, r.Dir, engine.Hint{}); err != nil {
		return err
	}
	if err := r.patch(r.Dir); err != nil {
		return err
	}
	result, err := r.workspace.PlanToApply(ctx, r.PlanFlags, r.engineOutput())
	in, err := r.fromEngine(ctx, r.workspace, result, err)
	if err != nil {
		return err
	}
	defer func() { _ = result.Close() }()
	session := &diagnose.Session{Options: r.Options}
	defer session.Close()
	c, err := r.diagnose(ctx, &r.flags, session, in)
	if err != nil {
		return err
	}
	p := c.Report()
	p.Exclude = r.excludeLine(p)
	if err := cmp.Or(r.show(p, true), verdictOf(reportOf(p))); err != nil {
		r.progress("Nothing was applied.")
		return err
	}
	if len(p.Changes) > 0 && !r.autoApprove && !r.confirm(ctx) {
		return errors.New("nothing was applied; answer yes to apply")
	}
	if err := r.carryOut(ctx, c, result); err != nil || !r.verify {
		return err
	}
	return r.verifySettled(ctx)
}

func (r *applyRun) confirm(ctx context.Context) bool {
	_, _ = fmt.Fprint(r.stderr, "\nApply this plan? Only 'yes' is accepted: ")
	answer, _ := bufio.NewReader(interruptible(ctx, r.stdin)).ReadString('\n')
	return strings.TrimSpace(answer) == "yes" && ctx.Err() == nil
}

// carryOut applies the plan and records what was applied, also after a failure.
func (r *applyRun) carryOut(ctx context.Context, c *diagnose.Case, result *engine.Result) error {
	recorder, recordErr := c.Recorder(r.workspace)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.workspace.AppendUserAgent(c.AgentTag())
	completions, applyErr := r.workspace.Apply(ctx, result, r.engineOutput())
	if recordErr == nil && (applyErr == nil || len(completions) > 0) {
		recordErr = recorder.Keep(context.WithoutCancel(ctx), func(_ *plan.State, change *plan.Change) diagnose.Outcome {
			if applyErr == nil || completed(completions, change) {
				return diagnose.Applied
			}
			return diagnose.NotApplied
		}, r.progress)
	}
	if recordErr != nil {
		r.progress("No receipt was written: %v", recordErr)
	}
	switch {
	case applyErr != nil:
		return errors.New(c.Secrets.Redact(fmt.Sprintf("the apply failed; mend the cause and run it again: %v", applyErr)))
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
func (r *applyRun) verifySettled(ctx context.Context) error {
	r.progress("Planning again, to see what did not settle")
	flags, _ := engine.ParseFlags(r.PlanFlags)
	result, err := r.workspace.Plan(ctx, engine.Args(slices.DeleteFunc(flags, func(f engine.Flag) bool { return f.Name == "replace" })), nil)
	in, err := r.fromEngine(ctx, r.workspace, result, err)
	if err != nil {
		return fmt.Errorf("the plan was applied, but planning again failed: %w", err)
	}
	defer func() { _ = result.Close() }()
	session := &diagnose.Session{Options: r.Options}
	defer session.Close()
	session.Base, session.BaseDir, in.Name = "", "", "plan after the apply"
	c, err := session.Diagnose(ctx, in)
	if err != nil {
		return err
	}
	if len(c.Judgements) == 0 {
		r.progress("Everything settled.")
	} else {
		r.progress("These did not settle:")
	}
	return r.show(c.Report(), false)
}

// excludeLine returns the command that applies all but what is blocked, where
// the engine can do that.
func (r *applyRun) excludeLine(p report.Plan) string {
	line := []string{"planblame", "apply"}
	if r.Dir != "." {
		line = append(line, "--dir", words.Shell(r.Dir))
	}
	line = append(line, "--")
	flags, _ := engine.ParseFlags(r.PlanFlags)
	for _, flag := range flags {
		// A -var may hold a secret.
		if name, _, _ := strings.Cut(flag.Value, "="); flag.Name == "var" {
			flag.Value = name + "=..."
		}
		line = append(line, words.Shell(flag.String()))
	}
	blocked := 0
	for _, change := range p.Changes {
		if change.Blocked {
			line, blocked = append(line, words.Shell("-exclude="+change.Address)), blocked+1
		}
	}
	if !r.workspace.HasExclude() || blocked == 0 || blocked == len(p.Changes) || len(engine.Args(flags, "target")) > 0 {
		return ""
	}
	return strings.Join(line, " ")
}
