package cause

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// DefaultAdded means that an upgrade added a defaulted argument which the old object lacks.
var DefaultAdded = &Cause{
	Name: "default-added", Because: "a provider upgrade added a default that this object predates", Owner: Provider, ByUpgrade: true,
	Remedy: PinDefault, Settles: true,
	Lasts: true,
	weigh: weighDefaultAdded, explain: explainDefaultAdded,
}

func weighDefaultAdded(a Hearing) weight {
	lacked := a.IsNewToState() || slices.ContainsFunc([]plan.Value{{}, plan.String(""), plan.List()}, a.Before.Equal)
	switch {
	case !lacked || a.After.IsEmpty() || a.Shape == likeness.Pending || a.RefreshMoved == facts.Yes:
		return ruledOut
	case defaultIs(a.Schema.Was, a.Path, a.After) == facts.Yes, defaultIs(a.Schema.Now, a.Path, a.After) == facts.No:
		return ruledOut
	case a.Configured == facts.Yes:
		return when(a.MaySpellOutDefault(), max(plausible, when(a.IsNewToState(), shown)))
	case a.IsNewToState():
		return shown
	case a.Configured == facts.Maybe:
		return when(facts.LooksLikeDefault(a.After), likely)
	}
	return [...]weight{facts.No: possible, facts.Maybe: probable, facts.Yes: shown}[a.LastUpgrade().Moved]
}

func explainDefaultAdded(a Hearing) string {
	unset := fmt.Sprintf("%s leaves %s unset", place(a.Where()), a.Path)
	if a.Configured == facts.Yes {
		unset = fmt.Sprintf("%s only spells out the default of %s", place(a.Where()), a.Path)
	}
	if move := a.LastUpgrade(); move.Moved == facts.Yes {
		return fmt.Sprintf("%s. %s and now defaults it to %s, which the old object lacks.", unset, move, a.quote(a.Shown.After))
	}
	return fmt.Sprintf("%s. The provider now defaults it to %s, which the old object lacks.", unset, a.quote(a.Shown.After))
}
