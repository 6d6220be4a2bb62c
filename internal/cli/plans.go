package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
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
	sources, err := input.Sources(args)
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
		workspace, err := a.workspace(ctx, f, f.Dir, engine.Hint{})
		if err != nil {
			return nil, err
		}
		a.progress("Planning with %s %s", workspace.Name, workspace.Version)
		result, err := workspace.Plan(ctx, f.planFlags, nil)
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
	saved, err := planfile.Open(source.Saved)
	if err == nil {
		err = inputs[0].Attach(saved)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Saved, err)
	}
	return inputs, nil
}

// interruptible lets Ctrl-C end a read from a pipe that never closes.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	return &lazyPipe{ctx: ctx, from: r}
}

type lazyPipe struct {
	ctx  context.Context //nolint:containedctx // Read has none
	from io.Reader
	out  *io.PipeReader
}

func (p *lazyPipe) Read(buffer []byte) (int, error) {
	if p.out == nil {
		out, in := io.Pipe()
		p.out = out
		context.AfterFunc(p.ctx, func() { in.CloseWithError(p.ctx.Err()) })
		go func() {
			_, err := io.Copy(in, p.from)
			in.CloseWithError(err)
		}()
	}
	return p.out.Read(buffer)
}

// fromEngine reads the result of a plan. It closes the result only on an error.
func (f *flags) fromEngine(ctx context.Context, workspace *engine.Workspace, result *engine.Result, err error) (*input.Input, error) {
	if err != nil && workspace.Dir != "" {
		session := &diagnose.Session{Options: f.Options}
		defer session.Close()
		err = session.RedactFailure(ctx, workspace, nil, f.planFlags, err)
	}
	if failure, ok := errors.AsType[*engine.Error](err); ok && failure.NeedsInit() {
		return nil, fmt.Errorf("%w\nRun `%s init` in the configuration's folder first", err, workspace.Name)
	}
	if err != nil {
		return nil, err
	}
	in, err := input.FromEngine(result.JSON, result.SavedPlan)
	if err != nil {
		return nil, errors.Join(err, result.Close())
	}
	if in.Plan.Engine = workspace.Name; result.Failure != nil {
		in.Failure = result.Failure.Error()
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
		if names, _ := config.Dir(folder).ReadDir("."); dir == "" && (slices.ContainsFunc(names, config.IsSource) || engine.IsUnit(folder)) {
			dir = folder
		}
	}
	workspace, err := a.workspace(ctx, f, dir, hint)
	if err != nil {
		return nil, fmt.Errorf("%w; or give its JSON, from `terraform show -json FILE`, with --saved-plan FILE", err)
	}
	result, err := workspace.Show(ctx, path, f.planFlags...)
	in, err := f.fromEngine(ctx, workspace, result, err)
	if err != nil {
		return nil, err
	}
	return in, result.Close()
}
