package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
)

func (a *app) recordCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "record [PLAN] [flags] [-- PLAN-FLAGS]",
		Short: "Write the receipt after an apply that something else ran",
		Long: `Write the receipt after a successful apply that something else ran. Give the
plan that was applied. Without one, the folder is planned once to learn its
variables, so pass the same ones as to the apply.`,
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
		inputs, err := a.read(cmd.Context(), &f, sources[0])
		if err != nil {
			return fmt.Errorf("%s: %w", sources[0].Name, err)
		}
		if in := inputs[0]; len(sources)+len(inputs) > 2 || in.Plan == nil || in.Plan.Text != nil || in.Plan.Errored || in.Failure != "" {
			return errors.New("record needs one plan that succeeded, saved or as JSON; give the plan that was applied, or none")
		}
		session := &diagnose.Session{Options: f.Options}
		defer session.Close()
		c, err := session.Diagnose(cmd.Context(), inputs[0])
		if err != nil {
			return err
		}
		return a.recordCase(cmd.Context(), &f, c)
	}
	return cmd
}

func (a *app) recordCase(ctx context.Context, f *flags, c *diagnose.Case) error {
	workspace, err := a.workspace(ctx, f, cmp.Or(c.Dir, f.Dir), engine.Hint{Name: c.Plan.Engine})
	if err != nil {
		return err
	}
	recorder, err := c.Recorder(workspace)
	if err != nil {
		return err
	}
	return recorder.Keep(ctx, func(state *plan.State, change *plan.Change) diagnose.Outcome {
		switch {
		case f.run:
			return diagnose.Lingers
		case showsApplied(state, change):
			return diagnose.Applied
		}
		return diagnose.NotApplied
	}, a.progress)
}

// showsApplied reports whether an object has been written since its change was planned.
func showsApplied(state *plan.State, change *plan.Change) bool {
	object := state.Object(change.Address.Canonical())
	if object == nil || change.Before.IsNull() || change.After.IsNull() {
		return (object == nil) == change.After.IsNull()
	}
	return !object.Source.Values().Equivalent(change.Before)
}
