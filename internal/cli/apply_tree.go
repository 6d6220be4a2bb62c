package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/apply"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

// treeRun applies the units of a Terragrunt tree one after the other.
type treeRun struct {
	*applyRun
	units []engine.Unit
	// destroying reverses the order: a unit then waits for those that depend on it.
	destroying bool
	outcomes   map[string]unitOutcome
	moved      apply.Moved
	// earlier holds each reader's plan from before an output moved, or nil if that failed.
	earlier map[string]*plan.Plan
}

type unitOutcome uint8

const (
	unitApplied unitOutcome = iota + 1
	unitBlocked
	unitFailed
	unitSkipped
)

func (o unitOutcome) String() string {
	return [...]string{unitApplied: "applied", unitBlocked: "blocked", unitFailed: "failed", unitSkipped: "skipped"}[o]
}

func (r *applyRun) applyTree(ctx context.Context) (err error) {
	t := &treeRun{applyRun: r, outcomes: map[string]unitOutcome{}, moved: apply.Moved{}, earlier: map[string]*plan.Plan{}}
	verb := "apply"
	if t.destroying = engine.HasPlanFlag(r.env, r.PlanFlags, "destroy"); t.destroying {
		verb = "destroy"
	}
	if t.units, err = r.units(ctx, &r.flags, verb); err != nil {
		return err
	}
	for i, unit := range t.units {
		if ctx.Err() != nil {
			break
		}
		t.progress("Unit %d of %d: %s", i+1, len(t.units), unit.Path)
		t.outcomes[unit.Path] = t.applyUnit(ctx, unit)
	}
	return cmp.Or(ctx.Err(), t.sumUp())
}

func (t *treeRun) applyUnit(ctx context.Context, unit engine.Unit) unitOutcome {
	entry := t.unitWithoutPlan(unit.Path)
	if other := t.waitsFor(unit); other != "" {
		entry.Skipped = fmt.Sprintf("It waits for %s, which was not applied in full.", other)
		t.progress("Skipped. %s", entry.Skipped)
		t.hold(entry)
		return unitSkipped
	}
	shown := len(t.held)
	err := (&stackRun{applyRun: t.applyRun, tree: t, unit: unit.Path}).apply(ctx, t.unitDir(unit.Path))
	switch {
	case err == nil:
		return unitApplied
	case errors.Is(err, exitError(exitBlocked)):
		return unitBlocked
	case errors.Is(err, exitError(exitFailed)):
		return unitFailed
	}
	t.progressLines("planblame: " + unit.Path + ": " + err.Error())
	if entry.Error = err.Error(); len(t.held) == shown {
		t.hold(entry)
	} else {
		t.held[shown].Error = entry.Error
	}
	return unitFailed
}

// waitsFor returns a unit that had to be applied first and was not, or "".
func (t *treeRun) waitsFor(unit engine.Unit) string {
	for _, other := range t.units {
		first := slices.Contains(unit.Dependencies, other.Path)
		if t.destroying {
			first = slices.Contains(other.Dependencies, unit.Path)
		}
		if first && t.outcomes[other.Path] != unitApplied {
			return other.Path
		}
	}
	return ""
}

// announce says which units read the outputs that a plan moves, and plans each of
// them now, while that can still show what they had pending before.
func (t *treeRun) announce(ctx context.Context, upstream *judged) {
	if t.destroying || upstream.Dir == "" {
		return
	}
	requests := t.moved.Add(upstream.Case, upstream.outputs)
	for _, unit := range t.units {
		if !slices.Contains(unit.Dependencies, upstream.Unit) {
			continue
		}
		read := t.outputsRead(unit, upstream.Dir, slices.Sorted(maps.Keys(requests)))
		for _, name := range read {
			why := "at somebody's request"
			if requests[name] == nil {
				why = "though nobody is known to have asked"
			}
			t.progress("%s reads the output %s, which is about to move %s.", unit.Path, name, why)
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
	dependencies, err := config.ReadDependencies(t.unitDir(unit.Path), t.env.Getenv)
	if err != nil {
		return outputs
	}
	return slices.DeleteFunc(outputs, func(output string) bool { return !dependencies.Read(dir, output) })
}

// planAhead returns nil if the unit cannot be planned yet.
func (t *treeRun) planAhead(ctx context.Context, unit engine.Unit) *plan.Plan {
	t.progress("Planning %s, to see what it has pending before that", unit.Path)
	workspace, err := t.workspace(ctx, &t.flags, t.unitDir(unit.Path), engine.Hint{})
	if err == nil {
		err = t.patch(t.unitDir(unit.Path))
	}
	if err != nil {
		return nil
	}
	result, err := workspace.Plan(ctx, t.PlanFlags, nil)
	in, err := t.fromEngine(ctx, workspace, result, err)
	if err == nil {
		defer func() { _ = result.Close() }()
	}
	if err != nil || in.Plan.Errored || in.Failure != "" {
		t.progress("%s cannot be planned yet, so what the output changes there will not count as requested.", unit.Path)
		return nil
	}
	return in.Plan
}

// follow lets a unit's case know of the outputs that this run has moved.
func (t *treeRun) follow(c *diagnose.Case) (*diagnose.Case, error) {
	if earlier := t.earlier[c.Unit]; earlier != nil {
		return t.moved.Follow(c, earlier)
	}
	return c, nil
}

func (t *treeRun) sumUp() error {
	byOutcome := map[unitOutcome][]string{}
	for _, unit := range t.units {
		byOutcome[t.outcomes[unit.Path]] = append(byOutcome[t.outcomes[unit.Path]], unit.Path)
	}
	t.progress("Applied %d of %s.", len(byOutcome[unitApplied]), words.Count(len(t.units), "unit"))
	for _, outcome := range []unitOutcome{unitBlocked, unitFailed, unitSkipped} {
		if units := byOutcome[outcome]; len(units) > 0 {
			t.progress("  %s: %s", outcome, words.List(units))
		}
	}
	switch {
	case len(byOutcome[unitFailed]) > 0:
		return exitError(exitFailed)
	case len(byOutcome[unitBlocked]) > 0:
		return exitError(exitBlocked)
	}
	return nil
}

func (a *app) progressLines(text string) {
	for line := range strings.Lines(text) {
		a.progress("%s", strings.TrimSuffix(line, "\n"))
	}
}
