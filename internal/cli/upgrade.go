package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/upgrade"
)

func (a *app) upgradeCommand() *cobra.Command {
	var f flags
	var all bool
	cmd := &cobra.Command{
		Use:   "upgrade PROVIDER VERSION [flags] [-- PLAN-FLAGS]",
		Short: "Show what another provider version would do to this state",
		Long: `Plan a scratch copy with today's version of a provider and with another,
whatever the version constraints say, and report what the other adds and cures.
Exit with 2 if check would block what it adds, or if it rejects the
configuration. Nothing of yours is changed.

PROVIDER is google, hashicorp/google or a full address. VERSION may be latest.`,
		Example: "  planblame upgrade google 4.61.0\n  planblame upgrade hashicorp/aws latest --var-file prod.tfvars",
		Args:    takes(2, "a provider and a version, such as google 4.61.0"),
	}
	cmd.Flags().BoolVar(&all, "all", false, "give one report for every Terragrunt unit below the folder that uses the provider")
	f.add(cmd, folderFlags, baseFlags, gateFlags)
	f.addReportFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if all {
			f.anchorVarFiles()
		}
		args, err := f.parse(a, cmd, args)
		if err == nil && args[1] != upgrade.Latest {
			args[1], err = lockfile.ParseVersion(args[1])
		}
		if err != nil {
			return err
		}
		var plans []report.Plan
		if all {
			plans, err = a.upgradeTree(cmd.Context(), &f, args[0], args[1])
		} else {
			plans, err = a.upgrade(cmd.Context(), &f, args[0], args[1])
		}
		if err != nil {
			return err
		}
		if err := a.writeReport(reportOf(plans...), f.format, true); err != nil {
			return err
		}
		return verdictOf(reportOf(plans...))
	}
	return cmd
}

func (a *app) upgrade(ctx context.Context, f *flags, provider, version string) ([]report.Plan, error) {
	var p report.Plan
	err := a.withBench(ctx, f, func(bench *replan.Bench) (err error) {
		p, err = upgrade.Run(ctx, bench, provider, version)
		return err
	})
	if len(p.Changes) > 0 {
		p.FixCommand = f.ownCommands().Own("fix")
	}
	return []report.Plan{p}, err
}

// upgradeTree makes a unit that fails an entry of the report, so that it does not hide the others.
func (a *app) upgradeTree(ctx context.Context, f *flags, provider, version string) (plans []report.Plan, err error) {
	f.Dir = cmp.Or(f.Dir, ".")
	units, err := tree{f}.List(ctx, "plan")
	if err != nil {
		return nil, err
	}
	for i, unit := range units {
		a.progress("Unit %d of %d: %s", i+1, len(units), unit.Path)
		one, err := a.upgrade(ctx, f.forUnit(unit.Path), provider, version)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, upgrade.ErrProviderUnused):
			a.progress("It does not use %s.", provider)
			continue
		case err != nil:
			one[0] = tree{f}.Unplanned(unit.Path)
			one[0].Error = err.Error()
		}
		plans = append(plans, one...)
	}
	if len(plans) == 0 {
		return nil, fmt.Errorf("no unit uses the provider %q; check its name", provider)
	}
	return plans, nil
}
