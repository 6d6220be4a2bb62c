package cli

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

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
		if run.Dir = cmp.Or(run.Dir, "."); run.all {
			err = run.applyTree(cmd.Context())
		} else {
			err = (&stackRun{applyRun: &run}).apply(cmd.Context(), run.Dir)
		}
		return cmp.Or(run.flush(), err)
	}
	return cmd
}

type applyRun struct {
	*app
	flags
	autoApprove, onlyRequested, all, verify bool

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
	r.hold(p)
	return report.Write(r.stderr, reportOf(p), "text", report.Options{Enforcing: enforcing})
}

func (r *applyRun) hold(p report.Plan) {
	if r.format != "text" {
		r.held = append(r.held, p)
	}
}

func (r *applyRun) flush() error {
	if r.held == nil {
		return nil
	}
	return r.writeReport(reportOf(r.held...), r.format, true)
}
