package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

// Risk is a published risk, with what it takes to pin it.
type Risk struct {
	report.Risk

	path plan.Path
	// current is the object's value, hidden if secret; null if it has no single one.
	current  plan.Value
	instance *config.Instance
}

// callsForAction reports whether the risk is likely enough to act on, and there is
// something to do about it. A default of false, 0 or nothing is seldom moved.
func (r Risk) callsForAction(h harm) bool {
	switch {
	case h.isNone():
		return false
	case r.Kind == report.RiskProviderDefault:
		return r.Default != "" || !r.current.IsZero()
	case r.Kind == report.RiskLookup:
		return r.HoldsData && !r.Protected
	}
	return r.Kind != report.RiskOpenToFill
}

// Find returns every risk, the worst first. An unlocked provider comes before
// all, since it lets every default move at any init.
func Find(e Evidence) []Risk {
	var risks []Risk
	dependents, lookups := countDependents(e.State), &lookups{now: e.Now, known: map[plan.Address]feed{}}
	for _, address := range slices.Sorted(maps.Keys(e.State.Objects)) {
		object, known := e.State.Objects[address], e.Facts[address.Block()]
		parsed, ok := address.Parse()
		if !ok || object.Data || known == nil {
			continue
		}
		if instance := e.Now.Instance(parsed); instance.Block != nil && instance.Presence != config.Absent {
			x := &examination{Evidence: e, lookups: lookups, instance: instance, facts: known, harm: harmOf(instance, known, dependents[address.Block()])}
			x.arguments("", nil, []plan.Value{secret.ByName(object.Source.Values(), secret.SureName)})
			risks = append(risks, x.risks...)
		}
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return cmp.Compare(b.Score, a.Score) })
	worst := 1
	if len(risks) > 0 {
		worst = risks[0].Score
	}
	var unlocked []Risk
	for _, provider := range e.Unlocked {
		unlocked = append(unlocked, Risk{Risk: report.Risk{Address: provider, Kind: report.RiskUnlockedProvider, Score: worst, Advice: report.RiskUnlockedProvider.Advice()}})
	}
	return append(unlocked, risks...)
}
