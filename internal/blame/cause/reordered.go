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
	if a.Shape == likeness.Reordered {
		// The blocks of a set may hold lists.
		return when(!a.Schema.isSet(a.Path) || a.Before.IsBlocks(), shown)
	}
	return when(a.Shape == likeness.Swapped && a.swapsAmongElements(), shown)
}

// swapsAmongElements reports whether the list around the attribute has the same
// elements on both sides, as when forcing paths lead into a reordered list.
func (a Hearing) swapsAmongElements() bool {
	for i, step := range a.Path {
		if step.IsIndex && !a.Schema.isSet(a.Path[:i]) && likeness.Relate(a.Change.Before.At(a.Path[:i]).Reveal(), a.Change.After.At(a.Path[:i]).Reveal()).Shape == likeness.Reordered {
			return true
		}
	}
	return false
}

func explainReordered(a Hearing) string {
	return fmt.Sprintf("The API returns the elements of %s in its own order, and the provider takes that for a change.", a.Path.Root())
}
