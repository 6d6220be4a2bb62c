package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

// Units are those of the tree at Options.Dir, each named by its path below it.
type Units interface {
	// List returns them in the order in which Terragrunt would run that verb.
	List(ctx context.Context, verb string) ([]engine.Unit, error)
	Dir(unit string) string
	// Unplanned returns the report's entry for a unit that has no plan.
	Unplanned(unit string) report.Plan
}

// treeRun applies the units of a Terragrunt tree one after the other.
type treeRun struct {
	*run
	units Units
	order []engine.Unit
	// destroying reverses the order: a unit then waits for those that depend on it.
	destroying bool
	outcomes   map[string]Outcome
	moved      movedByFolder
	// earlier holds each reader's plan from before an output moved, or nil if that failed.
	earlier map[string]*plan.Plan
}

// Tree applies every unit that does not wait for one that was blocked or failed.
// Its outcome is the worst of theirs, and a unit's failure is no error of the tree.
func Tree(ctx context.Context, host Host, units Units, options Options) (_ Result, err error) {
	t := &treeRun{
		run: &run{Options: options, host: host}, units: units,
		outcomes: map[string]Outcome{}, moved: movedByFolder{}, earlier: map[string]*plan.Plan{},
	}
	verb := "apply"
	if t.destroying = engine.HasPlanFlag(t.Env, t.PlanFlags, "destroy"); t.destroying {
		verb = "destroy"
	}
	if t.order, err = units.List(ctx, verb); err != nil {
		return Result{Outcome: Failed}, err
	}
	for i, unit := range t.order {
		if ctx.Err() != nil {
			break
		}
		t.Progress("Unit %d of %d: %s", i+1, len(t.order), unit.Path)
		t.outcomes[unit.Path] = t.applyUnit(ctx, unit)
	}
	outcome := t.sumUp()
	if err := ctx.Err(); err != nil {
		return Result{Failed, t.plans}, err
	}
	return Result{outcome, t.plans}, nil
}

func (t *treeRun) applyUnit(ctx context.Context, unit engine.Unit) Outcome {
	entry := t.units.Unplanned(unit.Path)
	if other := t.waitsFor(unit); other != "" {
		entry.Skipped = fmt.Sprintf("It waits for %s, which was not applied in full.", other)
		t.Progress("Skipped. %s", entry.Skipped)
		t.plans = append(t.plans, entry)
		return skipped
	}
	first := len(t.plans)
	outcome, err := (&stackRun{run: t.run, tree: t, unit: unit.Path}).apply(ctx, t.units.Dir(unit.Path))
	if err == nil {
		return outcome
	}
	for line := range strings.Lines("planblame: " + unit.Path + ": " + err.Error()) {
		t.Progress("%s", strings.TrimSuffix(line, "\n"))
	}
	if len(t.plans) == first {
		t.plans = append(t.plans, entry)
	}
	t.plans[first].Error = err.Error()
	return Failed
}

// waitsFor returns a unit that had to be applied first and was not, or "".
func (t *treeRun) waitsFor(unit engine.Unit) string {
	for _, other := range t.order {
		first := slices.Contains(unit.Dependencies, other.Path)
		if t.destroying {
			first = slices.Contains(other.Dependencies, unit.Path)
		}
		if first && t.outcomes[other.Path] != Applied {
			return other.Path
		}
	}
	return ""
}

func (t *treeRun) sumUp() Outcome {
	byOutcome := map[Outcome][]string{}
	for _, unit := range t.order {
		byOutcome[t.outcomes[unit.Path]] = append(byOutcome[t.outcomes[unit.Path]], unit.Path)
	}
	t.Progress("Applied %d of %s.", len(byOutcome[Applied]), words.Count(len(t.order), "unit"))
	for _, outcome := range []Outcome{Blocked, Failed, skipped} {
		if units := byOutcome[outcome]; len(units) > 0 {
			t.Progress("  %s: %s", outcome, words.List(units))
		}
	}
	switch {
	case len(byOutcome[Failed]) > 0:
		return Failed
	case len(byOutcome[Blocked]) > 0:
		return Blocked
	}
	return Applied
}
