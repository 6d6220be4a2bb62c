package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighDrift(a *attribute) weight {
	switch {
	case a.shape() == likeness.Pending || a.shape() == likeness.Same:
		return ruledOut
	case a.hasNoAPI() && a.edit.state == unedited && !a.relation.Alike():
		return plausible
	case a.relation.Alike(), a.refreshMoved == no, a.before.Kind() == plan.KindSensitive:
		// An earlier apply may have stored what was changed outside.
		return remote
	case a.refreshMoved == yes && a.shape() == likeness.Swapped:
		return probable
	case a.Forces:
		return max(possible, when(a.shape() == likeness.Swapped, plausible))
	case a.refreshMoved == yes:
		return likely
	}
	return max(plausible, when(a.shape() != likeness.Gained, likely))
}

func explainDrift(a *attribute) string {
	if a.refreshMoved == yes {
		return fmt.Sprintf("The refresh found %s changed outside since the last apply, and the plan changes it back.", a.Path)
	}
	if a.hasNoAPI() {
		return fmt.Sprintf("%s has not been edited, so the state was written from other files or variables.", a.Path)
	}
	return fmt.Sprintf("%s has not been edited, so the object was probably changed outside.", a.Path)
}
