package apply

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// movedByFolder holds the outputs that one run has moved, by their unit's absolute folder.
type movedByFolder map[string]movedOutputs

type movedOutputs struct {
	unit string
	// requests has nil for an output that moved unasked.
	requests map[string]*receipt.Request
	changes  map[string]*plan.Change
}

// add judges the changes of a unit's outputs, and returns the request behind each, or nil.
func (m movedByFolder) add(c *diagnose.Case, outputs map[string]*plan.Change) map[string]*receipt.Request {
	requests := map[string]*receipt.Request{}
	for name, change := range outputs {
		o := c.Scene.OutputObject(name, change.Before, change.After)
		requests[name] = verdict.Decide(verdict.Question{Object: o, Root: worstRoot(c, o.Output().Now().Reads)}).Request
	}
	m[c.Dir] = movedOutputs{c.Unit, requests, outputs}
	return requests
}

// worstRoot returns the ruling on the changes among reads, or nil if there are none.
func worstRoot(c *diagnose.Case, reads config.Reads) (worst *verdict.Ruling) {
	unasked := &verdict.Ruling{Verdict: verdict.Unknown}
	for _, read := range reads.Of(config.ReadsObject) {
		// A data source that is read only at apply may find anything.
		if change := c.Evidence.Worlds.Change(read.Address); change != nil && change.Action == plan.Read {
			return unasked
		}
	}
	for _, read := range c.Scene.RootsOf(reads) {
		root := c.JudgementAt(read.Address)
		request := root.RequestFor(read.Name)
		if request == nil {
			return unasked
		}
		worst = &verdict.Ruling{Verdict: root.Verdict, Basis: root.Basis, Request: request}
	}
	return worst
}

// follow judges the case again, knowing what this run did to other units. earlier
// was planned before any output that this unit reads had moved.
func (m movedByFolder) follow(c *diagnose.Case, earlier *plan.Plan) (*diagnose.Case, error) {
	if c.Dir == "" {
		return c, nil
	}
	dependencies, err := config.ReadDependencies(c.Dir, c.Options.Env.Getenv)
	if err != nil {
		return nil, err
	}
	inputs, written, err := c.Inputs(earlier)
	if err != nil {
		return nil, err
	}
	revision := &facts.Revision{Config: config.NewEvaluator(c.Config(), inputs, c.Evidence.Worlds.At(config.Refreshed))}
	arrivals := maps.Clone(c.Evidence.Arrivals)
	for name, arrival := range arrivals {
		if c.Evidence.Now.Inputs[name].Value().Equal(inputs[name].Value()) {
			continue
		}
		arrival.Handed = &facts.Handed{Output: "another unit or a program", Earlier: revision, Plan: earlier}
		if reads := c.Evidence.Now.Inputs[name].Reads(); arrival.Route.Way == receipt.ByLookup && !reads.Has(config.ReadsOpaque, config.ReadsUnstable) {
			var sources []config.Dependency
			for _, read := range reads.Of(config.ReadsUnit) {
				sources = append(sources, dependencies.Of(written[name], read.Name))
			}
			nameOutput(arrival.Handed, sources, m)
		}
		arrivals[name] = arrival
	}
	return c.WithArrivals(arrivals), nil
}

// nameOutput gives handed the worst of the moved outputs that a variable reads.
func nameOutput(handed *facts.Handed, sources []config.Dependency, moved movedByFolder) {
	for _, source := range sources {
		if source.Dir == "" {
			handed.Request = nil
			return
		}
		unit := moved[source.Dir]
		for _, output := range slices.Sorted(maps.Keys(unit.requests)) {
			if !source.Reads(output) {
				continue
			}
			handed.Request, handed.Output = unit.requests[output], fmt.Sprintf("the output %s of %s", output, unit.unit)
			if handed.Request == nil {
				return
			}
			before, after := unit.changes[output].Before.Reveal(), unit.changes[output].After.Reveal()
			handed.Lost = append(handed.Lost, lostKeys(before, after)...)
			handed.Gained = append(handed.Gained, facts.WordsOnlyIn(after, before)...)
		}
	}
}

// lostKeys looks into the items of a list only where they still pair by index.
func lostKeys(before, after plan.Value) (lost []string) {
	if before.Kind() != after.Kind() {
		return nil
	}
	if before.Kind() == plan.KindList && len(before.Items()) == len(after.Items()) {
		for i, item := range before.Items() {
			lost = append(lost, lostKeys(item, after.Items()[i])...)
		}
	}
	for key, value := range before.Fields() {
		if after.Field(key).IsNull() && !value.IsNull() {
			lost = append(lost, key)
		}
		lost = append(lost, lostKeys(value, after.Field(key))...)
	}
	return lost
}
