package planjson

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// leavesObjectsOut spots -target on engines that do not report it.
func leavesObjectsOut(p *plan.Plan) bool {
	unplanned := 0
	for _, object := range p.State.Objects {
		if !object.Data {
			unplanned++
		}
	}
	for _, address := range p.Unchanged {
		if p.State.Object(address) != nil {
			unplanned--
		}
	}
	for _, change := range p.Changes {
		if change.Deposed == "" && p.State.Object(change.Address.Canonical()) != nil {
			unplanned--
		}
	}
	return unplanned > 0
}

// isDestroy spots -destroy: all is deleted with no reason, even a block that is
// still configured and has no count or for_each that could have left it out.
// Engines before 1.1 give no reason for any delete.
func isDestroy(p *plan.Plan) bool {
	if len(p.Unchanged) > 0 || slices.ContainsFunc(p.Changes, func(c *plan.Change) bool { return c.Action != plan.Delete || c.Reason != "" }) {
		return false
	}
	return slices.ContainsFunc(p.Changes, func(c *plan.Change) bool {
		instance, ok := c.Address.Parse()
		module := p.Outline
		for _, step := range instance.Module {
			if module == nil || step.Key != "" {
				return false
			}
			call := module.Calls[step.Name]
			if call == nil || call.Count != nil || call.ForEach != nil {
				return false
			}
			module = call.Module
		}
		if !ok || c.Deposed != "" || instance.Key != "" || module == nil {
			return false
		}
		resource := module.Resources[instance.Resource()]
		return resource != nil && resource.Count == nil && resource.ForEach == nil
	})
}
