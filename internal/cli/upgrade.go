package cli

import (
	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

func (a *app) upgradeCommand() *cobra.Command {
	var f flags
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
	f.add(cmd, folderFlags, baseFlags, gateFlags)
	f.addReportFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err == nil && args[1] != replan.Latest {
			args[1], err = replan.ParseVersion(args[1])
		}
		if err != nil {
			return err
		}
		var p report.Plan
		err = a.withBench(cmd.Context(), &f, func(bench *replan.Bench) (err error) {
			p, err = bench.Upgrade(cmd.Context(), args[0], args[1])
			return err
		})
		if err != nil {
			return err
		}
		if err := a.writeReport(reportOf(p), f.format, true); err != nil {
			return err
		}
		return verdictOf(reportOf(p))
	}
	return cmd
}
