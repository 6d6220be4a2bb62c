package publish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

const (
	// maxPairings bounds the search for elements that were altered.
	maxPairings = 10_000
	// A landmark is a field by which a reader knows an element.
	shownLandmarks  = 4
	longestLandmark = 40
)

// elementPair is one element on both sides. index is its place afterwards.
type elementPair struct {
	before, after plan.Value
	index         int
}

// pairElements takes two lists as sets. It drops the elements that both have, and
// pairs the objects that agree in at least half of their fields, the closest first.
func pairElements(before, after []plan.Value, same func(a, b plan.Value) bool) (removed, added []plan.Value, pairs []elementPair) {
	gone, come := withoutTwins(before, after), withoutTwins(after, before)
	type match struct{ was, now, agreement int }
	var matches []match
	if len(gone)*len(come) <= maxPairings {
		for _, was := range gone {
			for _, now := range come {
				if n := agreement(before[was], after[now], same); n >= 0 {
					matches = append(matches, match{was, now, n})
				}
			}
		}
	}
	if len(gone) == 1 && len(come) == 1 && isLongObject(before[gone[0]]) && isLongObject(after[come[0]]) {
		// Shown whole, both might be cut before they differ.
		matches = append(matches, match{was: gone[0], now: come[0]})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.agreement, a.agreement) })
	pairedBefore, pairedAfter := map[int]bool{}, map[int]bool{}
	for _, m := range matches {
		if !pairedBefore[m.was] && !pairedAfter[m.now] {
			pairedBefore[m.was], pairedAfter[m.now] = true, true
			pairs = append(pairs, elementPair{before[m.was], after[m.now], m.now})
		}
	}
	slices.SortFunc(pairs, func(a, b elementPair) int { return cmp.Compare(a.index, b.index) })
	return unpaired(before, gone, pairedBefore), unpaired(after, come, pairedAfter), pairs
}

func isLongObject(value plan.Value) bool {
	return value.Kind() == plan.KindObject && len(withoutEmptyFields(value).String()) > report.LongestElement
}

// withoutTwins returns the indexes of the elements that others lacks. What is
// hidden or unknown has no twin.
func withoutTwins(elements, others []plan.Value) (indexes []int) {
	twins := map[string]int{}
	for _, other := range others {
		twins[other.String()]++
	}
	for i, element := range elements {
		plain := !element.Has(plan.KindSensitive) && !element.Has(plan.KindUnknown)
		if text := element.String(); plain && twins[text] > 0 {
			twins[text]--
		} else {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func unpaired(elements []plan.Value, indexes []int, paired map[int]bool) (rest []plan.Value) {
	for _, i := range indexes {
		if !paired[i] {
			rest = append(rest, elements[i])
		}
	}
	return rest
}

// agreement counts the fields in which two objects agree, less those in which they
// differ. It is negative for what is not one object. Secrets have no say.
func agreement(a, b plan.Value, same func(a, b plan.Value) bool) int {
	if a.Kind() != plan.KindObject || b.Kind() != plan.KindObject {
		return -1
	}
	n := 0
	for _, key := range plan.UnionKeys(a, b) {
		was, now := a.Field(key), b.Field(key)
		weight := 1
		if isNaming(key) {
			weight = len(a.Keys())
		}
		switch {
		case was.Has(plan.KindSensitive), now.Has(plan.KindSensitive), now.Kind() == plan.KindUnknown:
		case !same(was, now):
			n -= weight
		case !was.IsZero():
			n += weight
		}
	}
	return n
}

func isNaming(key string) bool {
	return slices.Contains([]string{"name", "sid", "key"}, strings.ToLower(key))
}

// landmarks spells a few short fields that both objects have, a name first.
func landmarks(a, b plan.Value) string {
	var fields []string
	for key, value := range a.Fields() {
		text := value.String()
		if value.Has(plan.KindSensitive) || value.IsZero() || len(text) > longestLandmark || text != b.Field(key).String() {
			continue
		}
		if field := plan.QuoteKey(key) + " = " + text; isNaming(key) {
			fields = slices.Insert(fields, 0, field)
		} else {
			fields = append(fields, field)
		}
	}
	return strings.Join(fields[:min(len(fields), shownLandmarks)], ", ")
}
