package moves

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// nearness counts what two addresses have in common: the module instance, the
// keys of the calls on the way, and the key of the resource.
func (p pair) nearness() (common int) {
	old, fresh := p.old.Instance, p.fresh.Instance
	sameCallKeys := slices.EqualFunc(old.Module, fresh.Module, func(a, b plan.Call) bool { return a.Key == b.Key })
	for _, same := range []bool{slices.Equal(old.Module, fresh.Module), sameCallKeys, old.Key == fresh.Key} {
		if same {
			common++
		}
	}
	return common
}

// nearest drops each pair whose halves both have a nearer partner, since a rename
// keeps the keys. Every object keeps a pair.
func nearest(pairs []pair) []pair {
	best := map[*facts.Object]int{}
	for _, p := range pairs {
		best[p.old], best[p.fresh] = max(best[p.old], p.nearness()), max(best[p.fresh], p.nearness())
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.nearness() < min(best[p.old], best[p.fresh]) })
}

// nearestFirst drops none: a nearer partner may turn out to be another's, and the doubt has to stay.
func nearestFirst(pairs []pair) []pair {
	slices.SortStableFunc(pairs, func(a, b pair) int { return b.nearness() - a.nearness() })
	return pairs
}

// seat is the same for an object and the one that a rename inside its module puts in its place.
func seat(o *facts.Object) string {
	return o.Instance.Module.Prefix() + o.Type() + o.Instance.Key.String()
}
