package apply

import (
	"context"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
)

// announce says which units read the outputs that a plan moves, and plans each of
// them now, while that can still show what they had pending before.
func (t *treeRun) announce(ctx context.Context, upstream *judged) {
	if t.destroying || upstream.Dir == "" {
		return
	}
	requests := t.moved.add(upstream.Case, upstream.outputs)
	for _, unit := range t.order {
		if !slices.Contains(unit.Dependencies, upstream.Unit) {
			continue
		}
		read := t.outputsRead(unit, upstream.Dir, slices.Sorted(maps.Keys(requests)))
		for _, name := range read {
			why := "at somebody's request"
			if requests[name] == nil {
				why = "though nobody is known to have asked"
			}
			t.Progress("%s reads the output %s, which is about to move %s.", unit.Path, name, why)
		}
		// Without any output to read, as before a first apply, the unit has nothing to compare with.
		isNew := !slices.ContainsFunc(read, func(name string) bool { return upstream.outputs[name].Action != plan.Create })
		switch _, tried := t.earlier[unit.Path]; {
		case len(read) == 0, tried:
		case isNew:
			t.earlier[unit.Path] = nil
		default:
			t.earlier[unit.Path] = t.planAhead(ctx, unit)
		}
	}
}

// outputsRead keeps those of another folder's outputs that a unit may read.
func (t *treeRun) outputsRead(unit engine.Unit, dir string, outputs []string) []string {
	dependencies, err := config.ReadDependencies(t.units.Dir(unit.Path), t.Env.Getenv)
	if err != nil {
		return outputs
	}
	return slices.DeleteFunc(outputs, func(output string) bool { return !dependencies.Read(dir, output) })
}

// planAhead returns nil if the unit cannot be planned yet.
func (t *treeRun) planAhead(ctx context.Context, unit engine.Unit) *plan.Plan {
	t.Progress("Planning %s, to see what it has pending before that", unit.Path)
	workspace, err := t.host.Open(ctx, t.units.Dir(unit.Path))
	if err != nil {
		return nil
	}
	result, err := workspace.Plan(ctx, t.PlanFlags, nil)
	in, err := t.host.Read(ctx, workspace, result, err)
	if err == nil {
		defer func() { _ = result.Close() }()
	}
	if err != nil || in.Plan.Errored || in.Failure != "" {
		t.Progress("%s cannot be planned yet, so what the output changes there will not count as requested.", unit.Path)
		return nil
	}
	return in.Plan
}

// follow lets a unit's case know of the outputs that this run has moved.
func (t *treeRun) follow(c *diagnose.Case) (*diagnose.Case, error) {
	if earlier := t.earlier[c.Unit]; earlier != nil {
		return t.moved.follow(c, earlier)
	}
	return c, nil
}
