package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

type fixFlags struct {
	flags
	write bool
	plan  string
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
	cmd.Flags().StringVar(&f.plan, "plan", "", "an earlier plan `file`, whose variables are used; if no plan can be made here, its fixes are shown unproved")
	f.addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		f.Dir = cmp.Or(f.Dir, ".")
		var names []plan.Address
		for _, name := range args {
			names = append(names, plan.Address(name))
		}
		return f.ownCommands().completeError(a.fix(cmd.Context(), &f, names))
	}
	return cmd
}

func (a *app) fix(ctx context.Context, f *fixFlags, names []plan.Address) error {
	if err := wantFullPlan(f.PlanFlags); err != nil {
		return err
	}
	fixes, commands, err := a.findFixes(ctx, f, names)
	if err != nil {
		return err
	}
	r := fixes.Report(commands)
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

// narrowingFlags make a plan that proves nothing.
var narrowingFlags = []string{"target", "target-file", "exclude", "exclude-file", "destroy"}

func wantFullPlan(planFlags []string) error {
	given, err := engine.ParseFlags(planFlags)
	for _, flag := range given {
		if slices.Contains(narrowingFlags, flag.Name) {
			return fmt.Errorf("only a full plan proves a fix, so -%s cannot be used; name the addresses to fix before --", flag.Name)
		}
	}
	return err
}
