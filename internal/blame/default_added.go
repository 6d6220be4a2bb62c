package blame

import (
	"fmt"
	"strings"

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

// maySpellOutDefault reports whether a newly written value may be no more than
// a default that the provider has gained since the object was made.
func (a *attribute) maySpellOutDefault() bool {
	if !a.before.IsZero() || !looksLikeDefault(a.after) {
		return false
	}
	if probed, ok := a.Defaults[a.key()]; ok {
		return probed.Now.Equal(a.after) && probed.Was.IsNull()
	}
	switch move := a.providerMove(); {
	case a.isNewToState():
		return true
	case a.stored.IsNull():
		return move.moved == yes
	default:
		// A state written after the upgrade no longer shows that the attribute is new.
		return move.moved == yes && a.Forces && isEnum(a.after)
	}
}

// looksLikeDefault reports whether a provider could have this as a default.
func looksLikeDefault(value plan.Value) bool {
	const longest = 40
	return value.IsScalar() && len(value.Text()) <= longest && !strings.ContainsAny(value.Text(), " /@\n")
}

func isEnum(value plan.Value) bool {
	return value.Kind() == plan.KindString && value.Text() == strings.ToUpper(value.Text()) && value.Text() != strings.ToLower(value.Text())
}
