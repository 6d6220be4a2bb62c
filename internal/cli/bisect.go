package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/bisect"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

func (a *app) bisectCommand() *cobra.Command {
	var f flags
	var known bisect.Options
	cmd := &cobra.Command{
		Use:   "bisect ADDRESS [flags] [-- PLAN-FLAGS]",
		Short: "Find the provider versions that brought and fixed a change",
		Long: `Plan a scratch copy with one provider version after another, to find the last
good, the first bad and the first fixed version for the change of one object.
It assumes one break and one fix. Nothing of yours is changed.`,
		Example: "  planblame bisect google_compute_ha_vpn_gateway.warehouse --good 4.60.2",
		Args:    takes(1, "the address of one resource"),
	}
	cmd.Flags().StringVar(&known.Good, "good", "", "a `version` without the change (default: the base's)")
	cmd.Flags().StringVar(&known.Bad, "bad", "", "a `version` with the change (default: today's)")
	f.add(cmd, folderFlags, baseFlags)
	f.addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		target := plan.Address(args[0])
		if _, ok := target.Parse(); !ok {
			return fmt.Errorf("%s is no resource address; write it as the plan does, in single quotes if it has a key", target)
		}
		for _, version := range []*string{&known.Good, &known.Bad} {
			if *version == "" {
				continue
			}
			if *version, err = lockfile.ParseVersion(*version); err != nil {
				return err
			}
		}
		var found report.Bisection
		err = a.withBench(cmd.Context(), &f, func(bench *replan.Bench) (err error) {
			found, err = bisect.Run(cmd.Context(), bench, target, known)
			return err
		})
		if err != nil {
			return f.ownCommands().completeError(err)
		}
		return report.WriteBisection(a.stdout, found, f.format, a.optionsWithCommands(&f))
	}
	return cmd
}
