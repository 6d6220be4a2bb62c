package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/fix/search"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/overrides"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// findFixes searches by planning, and failing that in the plan that --plan gives.
func (a *app) findFixes(ctx context.Context, f *fixFlags, names []plan.Address) (fixes *search.Fixes, commands commandLines, err error) {
	request := search.Request{Names: names, Neighbours: a.neighbours(ctx, f)}
	if request.Kept, err = overrides.Kept(f.Dir); err != nil {
		return nil, commands, err
	}
	session := &gather.Session{Options: f.Options}
	defer session.Close()
	if f.plan != "" {
		if request.Earlier, err = a.earlierPlan(ctx, f, session); err != nil {
			return nil, commands, err
		}
	}
	fixes, workspace, err := a.provedFixes(ctx, f, request)
	failure, failed := errors.AsType[*scratch.Failure](err)
	switch {
	case err == nil:
		commands = f.commandsFor(cmp.Or(request.Earlier, fixes.Case))
		commands.secrets = fixes.Case.Secrets
		commands.use(workspace)
	case ctx.Err() == nil && request.Earlier != nil:
		note := "Nothing is proved, since no plan can be made here: " + err.Error()
		fixes, err = search.Unproved(request.Earlier.WithProof(diagnose.Proof{Notes: []string{note}}), names)
		commands = f.commandsFor(request.Earlier)
	case failed && failure.Kind == scratch.RemoteOnly:
		err = fmt.Errorf("%w\nGive the plan that the service made with --plan FILE, to see unproved fixes", err)
	}
	return fixes, commands, err
}

func (a *app) earlierPlan(ctx context.Context, f *fixFlags, session *gather.Session) (*diagnose.Case, error) {
	inputs, err := a.read(ctx, &f.flags, input.Source{Name: f.plan, Path: f.plan})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.plan, err)
	}
	if len(inputs) != 1 || inputs[0].Plan == nil {
		return nil, errors.New("--plan takes one plan of this folder; give a saved plan or its JSON")
	}
	c, err := diagnose.Plan(ctx, session, inputs[0])
	if err != nil {
		return nil, err
	}
	return c, c.NeedFolder()
}

func (a *app) provedFixes(ctx context.Context, f *fixFlags, request search.Request) (*search.Fixes, *engine.Workspace, error) {
	options, hint := replan.Options{PlanFlags: f.PlanFlags, Case: request.Earlier, Progress: a.progress}, engine.Hint{}
	if request.Earlier != nil {
		options.PlanFlags, hint.Name = slices.Concat(f.PlanFlags, overridingVariables(request.Earlier, f.commands.planFlags)), request.Earlier.Plan.Engine
	}
	workspace, err := a.workspace(ctx, &f.flags, f.Dir, hint)
	if err != nil {
		return nil, nil, err
	}
	session := &gather.Session{Options: f.Options}
	session.Planned = true
	defer session.Close()
	bench, err := replan.Open(ctx, session, workspace, options)
	if err != nil {
		return nil, nil, err
	}
	fixes, err := search.Run(ctx, bench, request)
	return fixes, workspace, errors.Join(err, bench.Close())
}

// overridingVariables repeats each -var that a plan must have had, since a variable file says
// otherwise. The bench passes the others in the environment, where other users cannot read them.
func overridingVariables(c *diagnose.Case, typed []engine.Flag) (flags []string) {
	inFiles, _ := c.Config().Inputs(c.VarFiles)
	for _, name := range slices.Sorted(maps.Keys(inFiles)) {
		planned := c.Evidence.Now.Inputs[name]
		gives := func(flag engine.Flag) bool { return flag.Name == "var" && strings.HasPrefix(flag.Value, name+"=") }
		if slices.ContainsFunc(typed, gives) || !planned.Outside || inFiles[name].Expr == nil || inFiles[name].IsDefault {
			continue
		}
		text := planned.Value().String()
		if planned.Value().IsScalar() {
			text = planned.Value().Text()
		}
		flags = append(flags, "-var="+name+"="+text)
	}
	return flags
}

// neighbours plans another stack with the same engine, and with none of this one's variables or base.
func (a *app) neighbours(ctx context.Context, f *fixFlags) search.Neighbours {
	return func(dir string, use func(*replan.Bench) error) error {
		other := flags{engine: f.engine, Options: gather.Options{Dir: f.unitDir(dir), Env: f.Env, Now: f.Now}}
		return a.withBench(ctx, &other, use)
	}
}
