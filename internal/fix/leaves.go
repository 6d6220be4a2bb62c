package fix

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// leaves splits a difference between lists of objects into the fields that differ,
// at the indexes that the configuration has them. A set has another order in a plan.
func leaves(path plan.Path, written, before, after plan.Value) (found []plan.Difference) {
	count := len(written.Items())
	whole := []plan.Difference{{Path: path, Before: before}}
	if !written.IsBlocks() || !before.IsBlocks() || !after.IsBlocks() || len(before.Items()) != count || len(after.Items()) != count {
		return whole
	}
	olds, news := closest(written.Items(), before.Items()), closest(written.Items(), after.Items())
	var unwritten []plan.Difference
	for i, item := range written.Items() {
		for key, old := range olds[i].Fields() {
			at, fresh := path.Append(plan.Index(i), plan.Attr(key)), news[i].Field(key)
			switch {
			case old.Equivalent(fresh), fresh.Has(plan.KindUnknown):
			case item.Field(key).IsNull():
				unwritten = append(unwritten, plan.Difference{Path: at, Before: old})
			default:
				found = append(found, leaves(at, item.Field(key), old, fresh)...)
			}
		}
	}
	switch {
	case found != nil:
		// Computed fields differ too when an element of a set is made anew.
		return found
	case unwritten != nil:
		return unwritten
	}
	return whole
}

// closest pairs each written object with the one among others that is most like it.
func closest(written, others []plan.Value) []plan.Value {
	type pairing struct{ written, other, score int }
	var pairings []pairing
	for i, item := range written {
		for j, other := range others {
			p := pairing{written: i, other: j}
			for key, value := range item.Fields() {
				if value.Equivalent(other.Field(key)) {
					p.score += 2
				} else if value.IsScalar() && resembles(value.Text(), other.Field(key).Text()) {
					p.score++
				}
			}
			pairings = append(pairings, p)
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return b.score - a.score })
	paired, taken := make([]plan.Value, len(written)), make([]bool, len(others))
	for _, p := range pairings {
		if paired[p.written].IsNull() && !taken[p.other] {
			paired[p.written], taken[p.other] = others[p.other], true
		}
	}
	return paired
}

func resembles(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	if a == "" || b == "" {
		return false
	}
	return strings.Contains(a, b) || strings.Contains(b, a)
}
