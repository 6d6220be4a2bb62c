package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan/planfile"
)

// sources returns what the arguments name. With --run there is one, with no path.
func (a *app) sources(f *flags, args []string) ([]input.Source, error) {
	switch {
	case f.run && len(args) > 0:
		return nil, errors.New("--run plans the folder, so it takes no PLAN; give one or the other")
	case f.run:
		f.Dir = cmp.Or(f.Dir, ".")
		return []input.Source{{Name: "plan of " + f.Dir}}, nil
	case len(args) == 0 && isTerminal(a.stdin):
		return nil, errors.New("no plan was given; name a saved plan or its JSON, pipe one in, or use --run to plan this folder")
	case len(args) == 0:
		args = []string{"-"}
	}
	sources, err := input.Sources(args, a.progress)
	if err != nil || f.savedPlan == "" {
		return sources, err
	}
	if len(sources) > 1 {
		return nil, errors.New("--saved-plan belongs to one plan; give the saved plans themselves, or keep each beside its JSON in a folder")
	}
	sources[0].Saved = f.savedPlan
	return sources, nil
}

// read returns the plans in one source.
func (a *app) read(ctx context.Context, f *flags, source input.Source) ([]*input.Input, error) {
	if f.run {
		workspace, err := a.patchedWorkspace(ctx, f, f.Dir)
		if err != nil {
			return nil, err
		}
		a.progress("Planning with %s %s", workspace.Name, workspace.Version)
		result, err := workspace.Plan(ctx, f.PlanFlags, nil)
		in, err := f.fromEngine(ctx, workspace, result, err)
		if err != nil {
			return nil, err
		}
		in.Name = source.Name
		return []*input.Input{in}, result.Close()
	}
	inputs, err := input.Read(source, interruptible(ctx, a.stdin), func(source input.Source, path string, saved *planfile.Saved) (*input.Input, error) {
		return a.show(ctx, f, source, path, saved)
	})
	if err != nil || source.Saved == "" || len(inputs) != 1 || inputs[0].Plan == nil {
		return inputs, err
	}
	switch err := inputs[0].AttachFile(source.Saved); {
	case errors.Is(err, input.ErrSealed):
		a.progress("%s: %v", source.Saved, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", source.Saved, err)
	}
	return inputs, nil
}
