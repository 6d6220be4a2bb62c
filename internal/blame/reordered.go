package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
)

func weighReordered(a *attribute) weight {
	if a.shape() == likeness.Reordered || a.shape() == likeness.Swapped && a.swapsAmongElements() {
		return shown
	}
	return ruledOut
}

// swapsAmongElements reports whether the list around the attribute has the same
// elements on both sides, as when forcing paths lead into a reordered list.
func (a *attribute) swapsAmongElements() bool {
	for i, step := range a.Path {
		if step.IsIndex && likeness.Relate(a.change.Before.At(a.Path[:i]).Reveal(), a.change.After.At(a.Path[:i]).Reveal()).Shape == likeness.Reordered {
			return true
		}
	}
	return false
}

func explainReordered(a *attribute) string {
	return fmt.Sprintf("The API returns the elements of %s in its own order, and the provider takes that for a change.", a.Path.Root())
}
