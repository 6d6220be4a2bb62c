package audit

import (
	"math/bits"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
)

// Harm is what replacing an object would cost.
type Harm struct {
	// HoldsData is a guess from the type's name and arguments.
	HoldsData   bool `json:"holds_data"`
	CreateFirst bool `json:"create_before_destroy"`
	// Protected means that prevent_destroy would stop the plan.
	Protected bool `json:"prevent_destroy"`
	// Dependents counts the objects that depend on it, also indirectly.
	Dependents int `json:"dependents"`

	routine bool
}

func (h Harm) weight() int {
	if h.routine && h.Dependents == 0 {
		return 1
	}
	weight := 2 + bits.Len(uint(h.Dependents))
	if h.HoldsData && !h.Protected {
		weight *= 16
	}
	if !h.CreateFirst && !h.Protected {
		weight *= 2
	}
	return weight
}

// guards are arguments that providers give to what holds data.
var guards = []string{"deletion_protection", "deletion_protection_enabled", "force_destroy", "skip_final_snapshot"}

func harmOf(instance *config.Instance, known facts.Resource, dependents int) Harm {
	isOn := func(name string) bool {
		expr := instance.Block.First("lifecycle").Arguments[name]
		return expr != nil && (expr.Text() == "true" || expr.Text() == `"true"`)
	}
	return Harm{
		HoldsData:   plan.LikelyHoldsData(instance.Address.Type) || slices.ContainsFunc(guards, func(name string) bool { return known[name].Optional }),
		CreateFirst: isOn("create_before_destroy"), Protected: isOn("prevent_destroy"), Dependents: dependents,
		routine: gate.IsRoutine(instance.Address.Type, instance.Block.RunsOnDestroy()),
	}
}

// countDependents counts by block, as the state records dependencies.
func countDependents(state *plan.State) map[plan.Address]int {
	counts := map[plan.Address]int{}
	for _, object := range state.Objects {
		for _, block := range object.DependsOn {
			if !object.Data {
				counts[block]++
			}
		}
	}
	return counts
}
