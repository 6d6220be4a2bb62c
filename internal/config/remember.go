package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/plan"
)

// remembered holds what one scope has worked out of expressions that are the same for all
// instances. Each entry of a large for_each map would otherwise go through the whole map again.
type remembered struct {
	values  map[hcl.Expression]plan.Value
	entries map[hcl.Expression]entries
	chosen  map[hcl.Expression]hcl.Expression
	// digests is by a reference's first step.
	digests map[*hcl.Traverser]string
}

// remember computes once for each key, unless the traversals read what the site binds.
func remember[K comparable, V any](s site, cache *map[K]V, key K, traversals []hcl.Traversal, compute func() V) V {
	isBound := func(traversal hcl.Traversal) bool { return s.bound.named(traversal.RootName()) != nil }
	if slices.ContainsFunc(traversals, isBound) {
		return compute()
	}
	value, known := (*cache)[key]
	if !known {
		value = compute()
		if *cache == nil {
			*cache = map[K]V{}
		}
		(*cache)[key] = value
	}
	return value
}

func (s site) valueOf(expr hcl.Expression) plan.Value {
	return remember(s, &s.scope.known.values, expr, s.scope.analyse(expr).traversals, func() plan.Value { return fromCty(s.scope.eval(expr, s.bound)) })
}
