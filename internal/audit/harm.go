package audit

import (
	"math/bits"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/report"
)

// harm is what replacing an object would cost.
type harm struct {
	report.Stakes
	routine bool
}

// isNone reports whether the object is replaced routinely, and nothing depends on it.
func (h harm) isNone() bool { return h.routine && h.Dependents == 0 }

func (h harm) weight() int {
	if h.isNone() {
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

func harmOf(instance *config.Instance, known facts.Resource, dependents int) harm {
	isOn := func(name string) bool {
		expr := instance.Block.First("lifecycle").Arguments[name]
		return expr != nil && slices.Contains([]string{"true", `"true"`}, expr.Text())
	}
	stakes := report.Stakes{
		HoldsData:   plan.LikelyHoldsData(instance.Address.Type) || slices.ContainsFunc(guards, func(name string) bool { return known[name].Optional }),
		CreateFirst: isOn("create_before_destroy"), Protected: isOn("prevent_destroy"), Dependents: dependents,
	}
	return harm{Stakes: stakes, routine: gate.IsRoutine(instance.Address.Type, instance.Block.RunsOnDestroy())}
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
