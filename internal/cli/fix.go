package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/fix/search"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/overrides"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/report"
)

type fixFlags struct {
	flags
	write    bool
	plan     string
	commands *commandLines
}

func (a *app) fixCommand() *cobra.Command {
	var f fixFlags
	cmd := &cobra.Command{
		Use:   "fix [ADDRESS...] [flags] [-- PLAN-FLAGS]",
		Short: "Find a fix for what nobody asked for, and prove it by planning",
		Long: `Try fixes in a scratch copy, least invasive first, and print the first that a
full plan proves. Nothing is changed without --write. A fix that is yours to
choose, such as adopting drift, is written only when you name its address.

Exits with 2 if something that nobody asked for would remain after --write.`,
		Example: "  planblame fix --base HEAD~1\n  planblame fix --base HEAD~1 --write",
	}
	cmd.Flags().BoolVar(&f.write, "write", false, "save the proved fixes")
	f.add(cmd, folderFlags, baseFlags, []string{"log", "policy"})
	cmd.Flags().StringVar(&f.plan, "plan", "", "a plan `file` made elsewhere, for unproved fixes when none can be made here")
	f.addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.commands = newCommandLines(cmd, &f.flags, args)
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		f.Dir = cmp.Or(f.Dir, ".")
		var names []plan.Address
		for _, name := range args {
			names = append(names, plan.Address(name))
		}
		return a.fix(cmd.Context(), &f, names)
	}
	return cmd
}

func (a *app) fix(ctx context.Context, f *fixFlags, names []plan.Address) error {
	if err := wantFullPlan(f.PlanFlags); err != nil {
		return err
	}
	kept, err := overrides.Kept(f.Dir)
	if err != nil {
		return err
	}
	var fixes *search.Fixes
	err = a.withBench(ctx, &f.flags, func(bench *replan.Bench) (err error) {
		f.commands.use(bench.Workspace)
		fixes, err = search.Run(ctx, bench, kept, names)
		return err
	})
	if failure, ok := errors.AsType[*scratch.Failure](err); err != nil && ctx.Err() == nil && f.plan != "" {
		fixes, err = a.unprovedFixes(ctx, f, names, err)
	} else if ok && failure.Kind == scratch.RemoteOnly {
		err = fmt.Errorf("%w\nGive the plan that the service made with --plan FILE, to see unproved fixes", err)
	}
	if err != nil {
		return err
	}
	r := fixes.Report(f.commands)
	if f.write {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := fixes.Write(func() error { return a.patch(fixes.Case.Dir) }); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
		r.Written = len(r.Files) > 0
	}
	if err := report.WriteFixes(a.stdout, r, f.format, a.reportOptions()); err != nil {
		return err
	}
	if len(r.Remaining) > 0 || r.Error != "" {
		return exitError(exitBlocked)
	}
	return nil
}

// wantFullPlan refuses the flags under which a plan would prove nothing.
func wantFullPlan(planFlags []string) error {
	given, err := engine.ParseFlags(planFlags)
	for _, flag := range given {
		if slices.Contains([]string{"target", "target-file", "exclude", "exclude-file", "destroy"}, flag.Name) {
			return fmt.Errorf("only a full plan proves a fix, so -%s cannot be used; name the addresses to fix before --", flag.Name)
		}
	}
	return err
}

func (a *app) unprovedFixes(ctx context.Context, f *fixFlags, names []plan.Address, why error) (*search.Fixes, error) {
	inputs, err := a.read(ctx, &f.flags, input.Source{Name: f.plan, Path: f.plan})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.plan, err)
	}
	if len(inputs) != 1 || inputs[0].Plan == nil {
		return nil, errors.New("--plan takes one plan of this folder; give a saved plan or its JSON")
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()
	c, err := diagnose.Plan(ctx, session, inputs[0])
	if err != nil {
		return nil, err
	}
	return search.Unproved(c.WithProof(diagnose.Proof{Notes: []string{"Nothing is proved, since no plan can be made here: " + why.Error()}}), names)
}
