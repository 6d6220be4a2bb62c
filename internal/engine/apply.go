package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Apply applies a plan and streams the engine's text to output. It returns
// the completed steps, also beside an error. Cancelling ctx interrupts the
// engine once and waits for it: an apply is never killed.
func (w *Workspace) Apply(ctx context.Context, plan *Result, output io.Writer) ([]Completion, error) {
	if plan.Failure != nil {
		return nil, errors.New("planning failed, so this plan cannot be applied; fix its errors and plan again")
	}
	flags, err := w.applyFlags(plan)
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"apply"}, flags, []string{"-input=false"})
	if !w.color {
		args = append(args, "-no-color")
	}
	var progress completions
	command := w.command(w.env.Without("TF_CLI_ARGS=", "TF_CLI_ARGS_apply="), append(args, plan.SavedPlan)...)
	command.Stdout, command.Stderr, command.Grace = tee(&progress, output), w.stderr, 0
	err = w.run(ctx, "apply", command)
	return progress.steps, err
}

// shaping lists the flags that decide what a plan holds. Beside a saved plan,
// the engines ignore most of them without a word.
var shaping = []string{
	"destroy", "exclude", "exclude-file", "invoke", "refresh-only", "replace", "target", "target-file", "var", "var-file",
}

// pacing lists the flags that say how to run. The engine's own apply heeds
// them while it plans and while it applies.
var pacing = []string{"compact-warnings", "lock", "lock-timeout", "parallelism"}

// checkApplyFlags refuses to plan when the environment would have the engine's
// own apply plan something else.
func (w *Workspace) checkApplyFlags(planFlags []string) error {
	flags, err := w.EnvFlags("apply")
	planned := w.pick(planFlags, shaping...)
	for _, flag := range flags {
		if flag.Name == "var" && w.applyTakesVariables() {
			continue // It may be ephemeral. The engine refuses any other that differs.
		}
		if slices.Contains(shaping, flag.Name) && !slices.Contains(planned, flag.String()) {
			return fmt.Errorf("TF_CLI_ARGS_apply has a -%s that the plan would lack, and a saved plan is applied as it is; "+
				"give the same flag in TF_CLI_ARGS_plan or after --", flag.Name)
		}
	}
	return err
}

// applyFlags returns the environment's flags for apply, and those of the plan
// that a saved plan does not carry.
func (w *Workspace) applyFlags(plan *Result) ([]string, error) {
	hidden, err := w.EnvFlags("apply")
	if err != nil {
		return nil, err
	}
	variables := slices.Concat(w.pick(plan.flags, "var", "var-file"), Args(hidden, "var"))
	hidden = slices.DeleteFunc(hidden, func(flag Flag) bool {
		// These two would hide the completed steps.
		return flag.Name == "json" || flag.Name == "concise" || slices.Contains(shaping, flag.Name)
	})
	given, _ := ParseFlags(plan.flags) // Planning has checked them.
	flags := slices.Concat(w.pick(nil, "state", "state-out", "backup"), Args(hidden),
		Args(given, pacing...), Args(given, "state", "state-out", "backup"))
	// Ephemeral variables and encryption keys must be given again.
	encrypted := w.Name == Tofu && string(head(plan.SavedPlan, 1)) == "{"
	if encrypted || w.applyTakesVariables() {
		flags = append(flags, variables...)
	}
	return flags, nil
}

// applyTakesVariables is false for the engines that refuse any beside a saved plan.
func (w *Workspace) applyTakesVariables() bool {
	return w.is(Terraform, "1.10") || w.is(Tofu, "1.11")
}
