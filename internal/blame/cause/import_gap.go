package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// ImportGap means that an imported object lacks create-only arguments.
var ImportGap = &Cause{
	Name: "import-gap", Because: "an import cannot recover this", Remedy: Adopt, Settles: true, Owner: Provider,
	Lasts: true,
	weigh: weighImportGap, explain: explainImportGap,
}

func weighImportGap(a Hearing) weight {
	if a.HasNoAPI() && a.RefreshMoved != facts.Yes && a.Shape != likeness.Pending && a.IsAdopted() {
		return likely
	}
	if a.Shape != likeness.Gained || a.Configured == facts.No || a.RefreshMoved == facts.Yes || !a.Before.IsZero() {
		return ruledOut
	}
	if a.Shown.Forces {
		return max(plausible, when(!facts.LooksLikeDefault(a.After) && a.Base == nil, likely))
	}
	return remote
}

func explainImportGap(a Hearing) string {
	return fmt.Sprintf("The object was imported, and the import did not recover %s.", a.Path)
}
