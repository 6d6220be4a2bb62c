package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
)

// Reordered means the same elements in another order.
var Reordered = &Cause{
	Name: "reordered", Because: "the API returns its own order", Remedy: Pin, Owner: Provider,
	weigh: weighReordered, explain: explainReordered,
}

func weighReordered(a Hearing) weight {
	swapped := a.Shape == likeness.Swapped && a.swapsAmongElements()
	return when(swapped || a.Shape == likeness.Reordered, shown)
}

// swapsAmongElements reports whether the list around the attribute has the same
// elements on both sides, as when forcing paths lead into a reordered list.
func (a Hearing) swapsAmongElements() bool {
	for i, step := range a.Path {
		if step.IsIndex && likeness.Relate(a.Change.Before.At(a.Path[:i]).Reveal(), a.Change.After.At(a.Path[:i]).Reveal()).Shape == likeness.Reordered {
			return true
		}
	}
	return false
}

func explainReordered(a Hearing) string {
	return fmt.Sprintf("The API returns the elements of %s in its own order, and the provider takes that for a change.", a.Path.Root())
}
