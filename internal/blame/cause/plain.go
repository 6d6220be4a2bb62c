package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// The causes that come with a verdict, and need no evidence of their own.
var (
	ConfigEdit      = &Cause{Name: "config-edit", weigh: weighConfigEdit}
	OperatorRequest = &Cause{Name: "operator-request"}
	Scheduled       = &Cause{Name: "scheduled"}
	Cascade         = &Cause{Name: "cascade", weigh: weighCascade}
	AddressChanged  = &Cause{Name: "address-changed", Remedy: Move}
	SensitivityOnly = &Cause{Name: "sensitivity-only", Advice: "Apply it once: only the state changes.", ByHand: true}
	Unknown         = &Cause{Name: "unknown", ByHand: true, Presumed: true, explain: explainUnknown}
)

func explainUnknown(a Hearing) string {
	if a.HasNoAPI() {
		return fmt.Sprintf("No edit gives %s another value, so the last apply had other files or variables, or a look-up gave it something else.", a.Path) + a.hint()
	}
	return "Nothing that it is computed from was edited."
}

func weighConfigEdit(a Hearing) weight {
	switch {
	case a.Base != nil:
		return probable
	case a.Scene.Shows.Unchanged:
		return max(plausible, when(a.Configured != facts.No && a.Shape != likeness.Pending, probable))
	}
	return possible
}

func weighCascade(a Hearing) weight {
	if a.Shape != likeness.Pending || a.Configured == facts.No || a.HasSources() {
		return ruledOut
	}
	return max(plausible, when(len(a.Scene.Plan.Changes) > 1, likely))
}
