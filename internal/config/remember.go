package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/memo"
	"github.com/planblame/planblame/internal/plan"
)

// remembered holds what one scope has worked out of expressions that are the same for all
// instances. Each entry of a large for_each map would otherwise go through the whole map again.
type remembered struct {
	values  memo.Map[hcl.Expression, plan.Value]
	entries memo.Map[hcl.Expression, entries]
	chosen  memo.Map[hcl.Expression, hcl.Expression]
	// digests is by a reference's first step.
	digests memo.Map[*hcl.Traverser, string]
}

// remember computes once for each key, unless the traversals read what the site binds.
func remember[K comparable, V any](s site, cache *memo.Map[K, V], key K, traversals []hcl.Traversal, compute func() V) V {
	isBound := func(traversal hcl.Traversal) bool { return s.bound.named(traversal.RootName()) != nil }
	if slices.ContainsFunc(traversals, isBound) {
		return compute()
	}
	return cache.Of(key, compute)
}

func (s site) valueOf(expr hcl.Expression) plan.Value {
	return remember(s, &s.scope.known.values, expr, s.scope.analyse(expr).traversals, func() plan.Value { return fromCty(s.scope.eval(expr, s.bound)) })
}
