package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// isNewToState reports whether the refresh turned a null into a zero scalar,
// which is how an attribute looks that the state's provider did not have.
func (a *attribute) isNewToState() bool {
	return a.Plan.Text == nil && a.stored.IsNull() && a.before.IsScalar() && a.before.IsZero()
}

func weighDefaultAdded(a *attribute) weight {
	lacked := a.before.IsNull() || a.isNewToState() || a.before.Kind() == plan.KindString && a.before.IsEmpty() || a.before.Kind() == plan.KindList && a.before.IsEmpty()
	switch {
	case !lacked || a.after.IsEmpty() || a.shape() == likeness.Pending || a.refreshMoved == yes:
		return ruledOut
	case a.configured == yes:
		return when(a.maySpellOutDefault(), max(plausible, when(a.isNewToState(), shown)))
	case a.isNewToState():
		return shown
	case a.configured == maybe:
		return max(when(a.after.Kind() != plan.KindString, plausible), when(looksLikeDefault(a.after), likely))
	}
	return [...]weight{no: possible, maybe: probable, yes: shown}[a.lastUpgrade().moved]
}

func explainDefaultAdded(a *attribute) string {
	unset := fmt.Sprintf("%s leaves %s unset", place(a.now.Where(a.Path)), a.Path)
	if a.configured == yes {
		unset = fmt.Sprintf("%s only spells out the default of %s", place(a.now.Where(a.Path)), a.Path)
	}
	if move := a.lastUpgrade(); move.moved == yes {
		return fmt.Sprintf("%s. %s and now defaults it to %s, which the old object lacks.", unset, move, quote(a.After))
	}
	return fmt.Sprintf("%s. The provider now defaults it to %s, which the old object lacks.", unset, quote(a.After))
}
