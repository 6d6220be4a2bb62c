package record

import (
	"context"
	"errors"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
)

// OnePlan returns the plan among a source's inputs, if a receipt can be written from it.
func OnePlan(inputs []*input.Input) (*input.Input, error) {
	switch in := inputs[0]; {
	case len(inputs) > 1:
	case in.Plan == nil, in.Plan.Text != nil:
	case in.Plan.Errored, in.Failure != "":
	default:
		return in, nil
	}
	return nil, errors.New("record needs a plan that succeeded, saved or as JSON; give the plan that was applied, or none")
}

// Afterwards writes the receipt of an apply that something else ran. The case is of
// the plan that was applied or, if this run planned, of one made after the apply.
func Afterwards(ctx context.Context, c *diagnose.Case, workspace *engine.Workspace, progress func(string, ...any)) error {
	recorder, err := Prepare(c, workspace)
	if err != nil {
		return err
	}
	return recorder.Keep(ctx, func(state *plan.State, change *plan.Change) Outcome {
		switch {
		case c.Options.Planned:
			return Lingers
		case showsApplied(state, change):
			return Applied
		}
		return NotApplied
	}, progress)
}

// showsApplied reports whether an object has been written since its change was planned.
func showsApplied(state *plan.State, change *plan.Change) bool {
	object := state.Object(change.Address.Canonical())
	if object == nil || change.Before.IsNull() || change.After.IsNull() {
		return (object == nil) == change.After.IsNull()
	}
	return !object.Source.Values().Equivalent(change.Before)
}
