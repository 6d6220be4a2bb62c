package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighAPIOverrode(a *attribute) weight {
	swapped := a.shape() == likeness.Swapped || a.shape() == likeness.Lost && a.after.IsScalar() || a.shape() == likeness.Gained && a.before.Kind() == plan.KindBool
	switch {
	case a.hasNoAPI():
		return ruledOut
	case !swapped || a.before.Kind() == plan.KindSensitive:
		return when(a.shape() == likeness.Respelled, remote)
	case a.refreshMoved == yes:
		// Little of what forces a replacement can be changed in place.
		return max(possible, when(a.Forces, likely))
	case a.configured == no, a.refreshMoved == maybe:
		return plausible
	}
	return likely
}

func explainAPIOverrode(a *attribute) string {
	return fmt.Sprintf("%s has not been edited, but the API keeps %s where %s was sent.", a.Path, quote(a.Before), quote(a.After))
}

// hasNoAPI reports whether the provider is one of those that only compute.
func (s *subject) hasNoAPI() bool {
	return slices.Contains([]string{"terraform", "null", "random", "time", "tls", "local"}, s.providerName())
}
