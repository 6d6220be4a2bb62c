// Package replan plans variations of a configuration in a scratch copy. The commands
// that answer by experiment (prove, fix, upgrade, bisect, audit) build on its Bench.
package replan

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// Options say how a Bench plans.
type Options struct {
	PlanFlags []string
	// Case is the plan that the experiments are about, if there is one already.
	// They then run with its variables.
	Case *diagnose.Case
	// Progress is told each slow step as it starts.
	Progress func(format string, arguments ...any)
}

// Bench runs experiments on one workspace. Close it.
type Bench struct {
	*scratch.Lab
	Workspace *engine.Workspace
	Progress  func(format string, arguments ...any)

	session   *gather.Session
	planFlags []string
	started   time.Time
}

// Open makes the scratch copy.
func Open(ctx context.Context, session *gather.Session, workspace *engine.Workspace, options Options) (*Bench, error) {
	b := &Bench{Workspace: workspace, session: session, planFlags: options.PlanFlags, Progress: options.Progress, started: time.Now()}
	labOptions := scratch.Options{PlanFlags: options.PlanFlags, Include: session.Surroundings(workspace.Dir)}
	if c := options.Case; c != nil {
		labOptions.Include = slices.Concat(labOptions.Include, c.Scope().Files)
		labOptions.Variables = outsideVariables(c.Evidence.Now.Inputs)
		for _, name := range c.VarFiles {
			labOptions.PlanFlags = slices.Concat([]string{"-var-file=" + name}, labOptions.PlanFlags)
		}
	}
	b.Progress("Copying the configuration and pulling the state")
	var err error
	b.Lab, err = scratch.New(ctx, workspace, labOptions)
	return b, err
}

// outsideVariables spells, as TF_VAR_ would, the values that no file gives.
func outsideVariables(inputs config.Inputs) map[string]string {
	variables := map[string]string{}
	for name, in := range inputs {
		switch value := in.Value(); {
		case !in.Outside || value.IsNull() || value.Has(plan.KindUnknown):
		case value.IsScalar():
			variables[name] = value.Text()
		default:
			variables[name] = value.String()
		}
	}
	return variables
}

// Run plans an experiment. left is the most experiments that may follow it. An
// error from the engine wraps a *scratch.Failure.
func (b *Bench) Run(ctx context.Context, experiment scratch.Experiment, left int) (*input.Input, *scratch.Result, error) {
	b.Progress("Plan %d: %s (at most %d more, %s so far)", b.Plans()+1, experiment.Label, left, time.Since(b.started).Round(time.Second))
	result, err := b.Plan(ctx, experiment)
	if err != nil {
		return nil, nil, b.session.RedactFailure(ctx, b.Workspace, b.State(), b.planFlags, err)
	}
	in, err := input.FromEngine(result.JSON, result.SavedPlan)
	if err != nil {
		return nil, nil, err
	}
	in.Name, in.Scratch = experiment.Label, true
	if len(result.Diagnostics) > 0 {
		in.Failure = result.Diagnostics[0].Summary
	}
	return in, result, nil
}

// Control plans the untouched copy and diagnoses it.
func (b *Bench) Control(ctx context.Context, left int) (*diagnose.Case, *scratch.Result, error) {
	in, result, err := b.Run(ctx, scratch.Experiment{Label: "the configuration as it is"}, left)
	if err != nil {
		return nil, nil, fmt.Errorf("%w\nThe configuration has to plan as it is. Mend that, or give the plan's flags after --", err)
	}
	if in.Saved == nil {
		gather.LendReceipt(in.Plan, b.State())
	}
	c, err := b.Diagnose(ctx, in)
	if err == nil {
		err = c.NeedFolder()
	}
	return c, result, err
}

// Diagnose judges an experiment's plan as if the user had made it.
func (b *Bench) Diagnose(ctx context.Context, in *input.Input) (*diagnose.Case, error) {
	return diagnose.Plan(ctx, b.session, in)
}
