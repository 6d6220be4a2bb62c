package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/apply"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/report"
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
	cmd.Flags().BoolVar(&run.onlyRequested, "only-requested", false, "hold back what is neither requested nor approved, and all that follows from it; apply the rest")
	cmd.Flags().BoolVar(&run.all, "all", false, "apply every Terragrunt unit below the folder, in dependency order")
	cmd.Flags().BoolVar(&run.verify, "verify", false, "plan once more afterwards, and report what did not settle")
	run.add(cmd, folderFlags, baseFlags, []string{"receipt-in-state", "prove"}, gateFlags, driftFlags[:2])
	run.addReportFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if run.all {
			run.anchorVarFiles()
		}
		args, err := run.parse(a, cmd, args)
		switch {
		case err != nil:
			return err
		case len(args) > 0:
			return errors.New("apply makes its own plan, so it takes no PLAN; for a saved one, run `planblame check FILE`, the engine's apply, then `planblame record FILE`")
		case !run.autoApprove && !isTerminal(a.stdin):
			return errors.New("there is no terminal to ask on; add --auto-approve to apply whatever passes the gate")
		}
		return run.apply(cmd.Context())
	}
	return cmd
}

// applyRun is the apply.Host of a command line.
type applyRun struct {
	*app
	flags
	autoApprove, onlyRequested, all, verify bool
}

func (r *applyRun) apply(ctx context.Context) (err error) {
	r.Dir = cmp.Or(r.Dir, ".")
	options := apply.Options{
		Options: r.Options, AutoApprove: r.autoApprove, OnlyRequested: r.onlyRequested, Verify: r.verify,
		EngineOutput: r.stdout, Progress: r.progress,
	}
	if r.isForProgram() {
		options.EngineOutput = r.stderr
	}
	var result apply.Result
	if r.all {
		result, err = apply.Tree(ctx, r, tree{&r.flags}, options)
	} else {
		result, err = apply.Stack(ctx, r, options)
	}
	if r.isForProgram() && len(result.Plans) > 0 {
		err = cmp.Or(r.writeReport(reportOf(result.Plans...), r.format, true), err)
	}
	switch {
	case err != nil:
		return err
	case result.Outcome == apply.Applied:
		return nil
	case result.Outcome == apply.Blocked:
		return exitError(exitBlocked)
	}
	return exitError(exitFailed)
}

// isForProgram reports whether standard output is kept for one document, written at the end.
func (r *applyRun) isForProgram() bool { return r.format != "text" }

func (r *applyRun) Open(ctx context.Context, dir string) (*engine.Workspace, error) {
	return r.patchedWorkspace(ctx, &r.flags, dir)
}

func (r *applyRun) Read(ctx context.Context, workspace *engine.Workspace, result *engine.Result, err error) (*input.Input, error) {
	return r.fromEngine(ctx, workspace, result, err)
}

func (r *applyRun) Prove(ctx context.Context, session *gather.Session, c *diagnose.Case) (*diagnose.Case, error) {
	return r.proveIfCalledFor(ctx, &r.flags, session, c)
}

func (r *applyRun) AddCommands(p *report.Plan, c *diagnose.Case) { r.addCommands(p, c, true) }

func (r *applyRun) Respell(c *diagnose.Case, planFlags []engine.Flag) string {
	lines := r.commandsFor(c)
	lines.planFlags = slices.Concat(lines.planFlags, planFlags)
	return lines.Own("apply")
}

func (r *applyRun) Show(p report.Plan, enforcing bool) error {
	if r.isForProgram() {
		return report.Write(r.stderr, reportOf(p), "text", report.Options{Enforcing: enforcing})
	}
	return r.writeReport(reportOf(p), r.format, enforcing)
}

func (r *applyRun) Confirm(ctx context.Context) bool {
	_, _ = fmt.Fprint(r.stderr, "\nApply this plan? Only 'yes' is accepted: ")
	answer, _ := bufio.NewReader(interruptible(ctx, r.stdin)).ReadString('\n')
	return strings.TrimSpace(answer) == "yes" && ctx.Err() == nil
}
