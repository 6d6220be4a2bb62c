package diagnose

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Moved holds the outputs that one run has moved, by their unit's absolute folder.
type Moved map[string]movedOutputs

type movedOutputs struct {
	unit string
	// requests has nil for an output that moved unasked.
	requests map[string]*receipt.Request
}

// Add judges the changes of a unit's outputs, and returns the request behind each, or nil.
func (m Moved) Add(c *Case, outputs map[string]*plan.Change) map[string]*receipt.Request {
	requests := map[string]*receipt.Request{}
	for name, change := range outputs {
		o := c.scene.OutputObject(name, change.Before, change.After)
		requests[name] = verdict.Decide(verdict.Question{Object: o, Root: c.worstRoot(o.Output().Now().Reads)}).Request
	}
	m[c.Dir] = movedOutputs{c.Unit, requests}
	return requests
}

// worstRoot returns the ruling on the changes among reads, or nil if there are none.
func (c *Case) worstRoot(reads config.Reads) (worst *verdict.Ruling) {
	unasked := &verdict.Ruling{Verdict: verdict.Unknown}
	for _, read := range reads.Of(config.ReadsObject) {
		// A data source that is read only at apply may find anything.
		if change := c.Evidence.Worlds.Change(read.Address); change != nil && change.Action == plan.Read {
			return unasked
		}
	}
	for _, read := range c.scene.RootsOf(reads) {
		root := c.JudgementAt(read.Address)
		request := root.RequestFor(read.Name)
		if request == nil {
			return unasked
		}
		worst = &verdict.Ruling{Verdict: root.Verdict, Basis: root.Basis, Request: request}
	}
	return worst
}

// FollowOutputs judges the case again, knowing what this run did to other units. earlier
// was planned before any output that this unit reads had moved.
func (c *Case) FollowOutputs(earlier *plan.Plan, moved Moved) error {
	if c.Dir == "" {
		return nil
	}
	dependencies, err := config.ReadDependencies(c.Dir, c.session.Env.Getenv)
	if err != nil {
		return err
	}
	written, err := c.Config().Inputs(c.VarFiles)
	if err != nil {
		return err
	}
	inputs := c.Config().Planned(written, earlier.Variables)
	c.noteSecrets(inputs)
	revision := &facts.Revision{Config: config.NewEvaluator(c.Config(), inputs, c.Evidence.Worlds.At(config.Refreshed))}
	for name, arrival := range c.Evidence.Arrivals {
		if c.Evidence.Now.Inputs[name].Value().Equal(inputs[name].Value()) {
			continue
		}
		arrival.Handed = &facts.Handed{Output: "another unit or a program", Earlier: revision, Plan: earlier}
		if reads := c.Evidence.Now.Inputs[name].Reads(); arrival.Route.Way == receipt.ByLookup && !reads.Has(config.ReadsOpaque, config.ReadsUnstable) {
			var sources []config.Dependency
			for _, read := range reads.Of(config.ReadsUnit) {
				sources = append(sources, dependencies.Of(written[name], read.Name))
			}
			nameOutput(arrival.Handed, sources, moved)
		}
		c.Evidence.Arrivals[name] = arrival
	}
	c.Judge()
	return nil
}

// nameOutput gives handed the worst of the moved outputs that a variable reads.
func nameOutput(handed *facts.Handed, sources []config.Dependency, moved Moved) {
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
		}
	}
}
