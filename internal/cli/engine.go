package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan/planfile"
	"github.com/planblame/planblame/internal/replan"
)

// workspace finds the engine for the configuration's folder.
func (a *app) workspace(ctx context.Context, f *flags, dir string, hint engine.Hint) (*engine.Workspace, error) {
	return engine.Open(ctx, engine.Options{Dir: dir, Engine: f.engine, Hint: hint, Env: a.env, Stderr: a.stderr, Color: a.colorOn(a.stderr)})
}

// patchedWorkspace is workspace for a folder that is about to be planned in place.
func (a *app) patchedWorkspace(ctx context.Context, f *flags, dir string) (*engine.Workspace, error) {
	workspace, err := a.workspace(ctx, f, dir, engine.Hint{})
	if err != nil {
		return nil, err
	}
	return workspace, a.patch(dir)
}

// withBench runs the experiments of a command that makes its own plans, in a
// scratch copy of the folder that --dir names.
func (a *app) withBench(ctx context.Context, f *flags, use func(*replan.Bench) error) error {
	f.Dir, f.Planned = cmp.Or(f.Dir, "."), true
	workspace, err := a.workspace(ctx, f, f.Dir, engine.Hint{})
	if err != nil {
		return err
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()
	bench, err := replan.Open(ctx, session, workspace, replan.Options{PlanFlags: f.PlanFlags, Progress: a.progress})
	if err != nil {
		return err
	}
	return errors.Join(use(bench), bench.Close())
}

// withInitHint adds the next step to the error of a folder that needs init.
func withInitHint(err error, workspace *engine.Workspace) error {
	if failure, ok := errors.AsType[*engine.Error](err); ok && failure.NeedsInit() {
		return fmt.Errorf("%w\nRun `%s init` in the configuration's folder first", err, workspace.Name)
	}
	return err
}

// fromEngine reads the result of a plan. It closes the result only on an error.
func (f *flags) fromEngine(ctx context.Context, workspace *engine.Workspace, result *engine.Result, err error) (*input.Input, error) {
	if err != nil && workspace.Dir != "" {
		session := &gather.Session{Options: f.Options}
		defer session.Close()
		err = session.RedactFailure(ctx, workspace, nil, f.PlanFlags, err)
	}
	if err != nil {
		return nil, withInitHint(err, workspace)
	}
	in, err := input.FromEngine(result.JSON, result.SavedPlan)
	if err != nil {
		return nil, errors.Join(err, result.Close())
	}
	if in.Plan.Engine = workspace.Name; result.Failure != nil {
		in.Failure = result.Failure.Error()
	}
	if in.Saved == nil && workspace.Dir != "" {
		pulled, _ := workspace.PullState(ctx, f.PlanFlags...) // A state out of reach has no receipt.
		gather.LendReceipt(in.Plan, pulled)
	}
	return in, nil
}

// show has the engine that wrote a saved plan turn it into JSON.
func (a *app) show(ctx context.Context, f *flags, source input.Source, path string, saved *planfile.Saved) (*input.Input, error) {
	var hint engine.Hint
	if saved != nil {
		hint = engine.Hint{Name: saved.Engine(), Version: saved.EngineVersion}
	}
	dir := ""
	for _, folder := range f.Folders(source.Path, source.Unit) {
		if names, _ := config.Dir(folder).ReadDir("."); slices.ContainsFunc(names, config.IsSource) || engine.IsUnit(folder) {
			dir = folder
			break
		}
	}
	workspace, err := a.workspace(ctx, f, dir, hint)
	if err != nil {
		return nil, fmt.Errorf("%w; or give its JSON, from `terraform show -json FILE`, with --saved-plan FILE", err)
	}
	result, err := workspace.Show(ctx, path, f.PlanFlags...)
	in, err := f.fromEngine(ctx, workspace, result, err)
	if err != nil {
		return nil, err
	}
	return in, result.Close()
}
