package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/record"
)

func (a *app) recordCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "record [PLAN...] [flags] [-- PLAN-FLAGS]",
		Short: "Write the receipt after an apply that something else ran",
		Long: `Write the receipt after a successful apply that something else ran. Give the
plan that was applied, or a folder with one for each stack. Without one, the
folder is planned once to learn its variables, so pass the same ones as to the
apply.`,
		Example: "  terraform apply tfplan && planblame record tfplan",
	}
	f.add(cmd, folderFlags, []string{"saved-plan", "receipt", "receipt-in-state", "policy", "enforce"})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args, err := f.parse(a, cmd, args)
		if err != nil {
			return err
		}
		f.run, f.Planned, f.Recording = len(args) == 0, len(args) == 0, true
		sources, err := a.sources(&f, args)
		if err != nil {
			return err
		}
		session := &gather.Session{Options: f.Options}
		defer session.Close()
		if len(sources) == 1 {
			return a.recordSource(cmd.Context(), &f, session, sources[0], map[string]string{})
		}
		return a.recordAll(cmd.Context(), &f, session, sources)
	}
	return cmd
}

// recordAll goes on after a failure, since every stack was applied by itself.
func (a *app) recordAll(ctx context.Context, f *flags, session *gather.Session, sources []input.Source) error {
	if err := f.checkReceiptFolder(); err != nil {
		return err
	}
	recorded, failed := map[string]string{}, 0
	for _, source := range sources {
		a.progress("Recording %s", source.Name)
		if err := a.recordSource(ctx, f, session, source, recorded); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			a.progressLines("planblame: " + err.Error())
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d plans got no receipt; mend the causes above, and record those again", failed, len(sources))
	}
	return nil
}

// recordSource notes in recorded which plan each receipt's file was written for.
func (a *app) recordSource(ctx context.Context, f *flags, session *gather.Session, source input.Source, recorded map[string]string) error {
	inputs, err := a.read(ctx, f, source)
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	in, err := record.OnePlan(inputs)
	if err != nil {
		return err
	}
	c, err := diagnose.Plan(ctx, session, in)
	if err != nil {
		return err
	}
	if other := recorded[c.ReceiptPath()]; other != "" && c.Dir != "" {
		return fmt.Errorf("%s would replace the receipt of %s; record the plan that was applied last by itself", source.Name, other)
	}
	recorded[c.ReceiptPath()] = source.Name
	workspace, err := a.workspace(ctx, f, cmp.Or(c.Dir, f.Dir), engine.Hint{Name: c.Plan.Engine})
	if err != nil {
		return err
	}
	return record.Afterwards(ctx, c, workspace, a.progress)
}
