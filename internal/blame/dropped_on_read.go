package blame

import (
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighDroppedOnRead(a *attribute) weight {
	switch {
	case isMasked(a.before):
		return shown
	case a.before.Kind() == plan.KindSensitive:
		return likely
	case a.shape() != likeness.Gained && (a.shape() != likeness.Same || a.after.IsEmpty()):
		return ruledOut
	case a.configured == no, a.configured == maybe && looksLikeDefault(a.after):
		return max(plausible, when(a.refreshMoved == yes && a.before.IsEmpty() || a.configured == maybe, likely))
	case a.refreshMoved == yes && !a.Forces && (a.before.Kind() != plan.KindString || strings.Contains(a.after.Text(), " ") || len(a.Path) > 1 && !a.Path[len(a.Path)-2].IsIndex):
		// It was returned until now, and somebody can switch it off.
		return plausible
	}
	return probable
}

// isMasked reports whether an API answered with stars for a secret.
func isMasked(value plan.Value) bool {
	return len(value.Text()) > 3 && strings.Trim(value.Text(), "*•") == ""
}

func explainDroppedOnRead(a *attribute) string {
	if a.configured == no {
		return fmt.Sprintf("Reading the object does not return %s, so the plan sets the provider's default again.", a.Path)
	}
	return fmt.Sprintf("%s sets %s, but reading the object does not return it, so the plan sets it again.", place(a.now.Where(a.Path)), a.Path)
}
