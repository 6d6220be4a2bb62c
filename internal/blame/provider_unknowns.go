package blame

import (
	"github.com/planblame/planblame/internal/blame/likeness"
)

func weighProviderUnknowns(a *attribute) weight {
	switch {
	case a.shape() != likeness.Pending:
		return ruledOut
	case a.configured == no:
		return shown
	case a.configured == yes:
		return remote
	}
	return max(possible, when(!a.Forces && len(a.Plan.Reads) == 0, probable))
}

func explainProviderUnknowns(*attribute) string {
	return "No argument changes; the provider only marks computed attributes as unknown."
}
