package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/audit"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

func (a *app) auditCommand() *cobra.Command {
	var f flags
	var write, all bool
	var settings []string
	cmd := &cobra.Command{
		Use:   "audit [flags] [-- PLAN-FLAGS]",
		Short: "List what could be replaced without an edit",
		Long: `List the arguments that could replace an object although nobody edits anything,
the most harmful first. It reads the configuration, the state and the installed
providers, and plans only with --write.`,
		Example: "  planblame audit\n  planblame audit --write",
		Args:    takes(0, "no arguments; name a folder with --dir"),
	}
	cmd.Flags().BoolVar(&write, "write", false, "write out each default with the value that its objects have, if the plan stays as it was")
	cmd.Flags().BoolVar(&all, "all", false, "tell every risk in full, also those that call for no action")
	cmd.Flags().StringArrayVar(&settings, "provider-config", nil, "made-up settings for probing a provider, as `NAME=FILE`; repeatable")
	f.add(cmd, folderFlags)
	f.addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := f.parse(a, cmd, args); err != nil {
			return err
		}
		open, err := a.proberWith(cmd.Context(), settings)
		if err != nil {
			return err
		}
		run := a.audit
		if write {
			run = a.pinDefaults
		}
		r, err := run(cmd.Context(), &f, open)
		if err != nil {
			return err
		}
		return report.WriteAudit(a.stdout, r, f.format, all, a.optionsWithCommands(&f))
	}
	return cmd
}

// proberWith opens each provider with the settings that name it.
func (a *app) proberWith(ctx context.Context, settings []string) (audit.OpenProber, error) {
	for _, setting := range settings {
		if _, file, _ := strings.Cut(setting, "="); !paths.Exists(file) {
			return nil, fmt.Errorf("--provider-config %s names no file; write it as in vault=probe.hcl", setting)
		}
	}
	return func(address, binary string) (*provider.Prober, error) {
		a.progress("Probing %s", address)
		for _, setting := range settings {
			name, file, _ := strings.Cut(setting, "=")
			if _, err := lockfile.Resolve(name, []string{address}); err == nil {
				return a.prober(ctx, binary, file)
			}
		}
		return a.prober(ctx, binary, "")
	}, nil
}

func (a *app) audit(ctx context.Context, f *flags, open audit.OpenProber) (r report.Audit, err error) {
	workspace, err := a.workspace(ctx, f, cmp.Or(f.Dir, "."), engine.Hint{})
	if err != nil {
		return r, err
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()
	state, err := a.stateForAudit(ctx, f, session, workspace)
	if err != nil {
		return r, err
	}
	c, err := session.Survey(ctx, workspace, state, f.PlanFlags)
	if err != nil {
		return r, err
	}
	return audit.Run(ctx, c, workspace, state, open)
}

// stateForAudit pulls the state. Terragrunt rewrites its cache whatever it is
// asked, so a unit's is pulled in a copy.
func (a *app) stateForAudit(ctx context.Context, f *flags, session *gather.Session, workspace *engine.Workspace) ([]byte, error) {
	if workspace.IsTerragrunt() {
		bench, err := replan.Open(ctx, session, workspace, replan.Options{PlanFlags: f.PlanFlags, Progress: a.progress})
		if err != nil {
			return nil, err
		}
		return bench.State(), bench.Close()
	}
	state, err := workspace.PullState(ctx, f.PlanFlags...)
	return state, withInitHint(err, workspace)
}

func (a *app) pinDefaults(ctx context.Context, f *flags, open audit.OpenProber) (r report.Audit, err error) {
	err = a.withBench(ctx, f, func(bench *replan.Bench) error {
		r, err = audit.Write(ctx, bench, open)
		return err
	})
	return r, err
}
