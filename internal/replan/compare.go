package replan

import (
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/plan"
)

// ByKey indexes judgements by their change's Key, to find a change again in another plan.
func ByKey(judgements []*blame.Judgement) map[plan.Address]*blame.Judgement {
	index := map[plan.Address]*blame.Judgement{}
	for _, j := range judgements {
		index[j.Change.Key()] = j
	}
	return index
}

// Comparable reveals a planned value, and lets one unknown value equal another.
func Comparable(value plan.Value) plan.Value {
	switch value = value.Reveal(); value.Kind() {
	case plan.KindUnknown:
		return plan.String(value.String())
	case plan.KindList, plan.KindObject:
		return value.Map(func(_ plan.Step, item plan.Value) plan.Value { return Comparable(item) })
	default:
		return value
	}
}
