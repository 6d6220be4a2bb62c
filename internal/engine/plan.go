package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/paths"
)

// Result is a plan on disk, in a private folder that Close removes.
type Result struct {
	// SavedPlan is the path of the engine's own plan file.
	SavedPlan string
	// JSON is the path of what `show -json` made of it.
	JSON string
	// Failure is set when planning failed although a plan was saved, as
	// prevent_destroy has it. Such a plan may be partial without saying so.
	Failure *Error

	dir    *private.Dir
	flags  []string
	locked bool
}

// Close removes the files that planblame made for the result.
func (r *Result) Close() error { return r.dir.Close() }

// Plan plans without prompting and without locking the state. The engine's
// text goes to output, which may be nil. When the engine fails and saves no
// plan, the error is an *Error.
func (w *Workspace) Plan(ctx context.Context, flags []string, output io.Writer) (*Result, error) {
	return w.plan(ctx, flags, output, false)
}

// PlanToApply is Plan with the state locked meanwhile, as the engine's apply would.
func (w *Workspace) PlanToApply(ctx context.Context, flags []string, output io.Writer) (*Result, error) {
	if err := w.checkApplyFlags(flags); err != nil {
		return nil, err
	}
	hidden, _ := w.EnvFlags("apply") // They have just been checked.
	return w.plan(ctx, slices.Concat(Args(hidden, pacing...), flags), output, true)
}

func (w *Workspace) plan(ctx context.Context, flags []string, output io.Writer, locked bool) (*Result, error) {
	if err := w.checkPlanFlags(flags); err != nil {
		return nil, err
	}
	// A new folder, so that no earlier plan can pass for this one.
	dir, err := private.New(w.env)
	if err != nil {
		return nil, err
	}
	result := &Result{SavedPlan: filepath.Join(dir.Path, "tfplan"), JSON: filepath.Join(dir.Path, "plan.json"), dir: dir, flags: flags, locked: locked}
	if err := w.fill(ctx, result, output); err != nil {
		result.Close()
		return nil, err
	}
	return result, nil
}

func (w *Workspace) checkPlanFlags(args []string) error {
	if w.Dir == "" {
		return errors.New("there is no configuration to plan; name its folder with --dir")
	}
	flags, err := ParseFlags(args)
	for _, flag := range flags {
		if flag.Name == "out" || flag.Name == "json" || flag.Name == "chdir" {
			return fmt.Errorf("planblame saves and reads the plan itself, in the folder that --dir names; leave out -%s", flag.Name)
		}
	}
	return err
}

func (w *Workspace) fill(ctx context.Context, result *Result, output io.Writer) error {
	args := slices.Concat([]string{"plan"}, result.flags, []string{"-input=false", "-out=" + result.SavedPlan})
	if output == nil || !w.color {
		args = append(args, "-no-color")
	}
	if w.pick(nil, "json") != nil {
		args = append(args, "-json=false") // It would take the errors off stderr.
	}
	grace := lockGrace
	if !result.locked {
		args, grace = append(args, "-lock=false"), shortGrace
	}
	command := w.command(w.env, args...)
	command.Grace = grace
	if output != nil {
		command.Stdout, command.Stderr = output, w.stderr
	}
	err := w.run(ctx, "plan", command)
	if ctx.Err() != nil {
		return ctx.Err() // An interrupted engine saves a partial plan.
	}
	failure, failed := errors.AsType[*Error](err)
	switch {
	case err == nil && !paths.Exists(result.SavedPlan):
		return errors.New("the engine ended without saving a plan; check that the unit is not skipped, and that no wrapper changes -out")
	case err != nil && !failed, err != nil && !paths.Exists(result.SavedPlan):
		return err
	case failed && !onlyReportsChanges(failure):
		result.Failure = failure
	}
	w.locateWorkDir(ctx)
	err = w.showHere(ctx, result)
	if err != nil && result.Failure != nil && ctx.Err() == nil {
		return result.Failure
	}
	return err
}

// onlyReportsChanges recognises the exit code of -detailed-exitcode.
func onlyReportsChanges(failure *Error) bool { return failure.ExitCode == 2 }
