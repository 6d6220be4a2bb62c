package cause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
)

// Reordered means the same elements in another order.
var Reordered = &Cause{
	Name: "reordered", Because: "the provider reads the elements back in its own order", Remedy: Pin, Owner: Provider,
	Lasts: true,
	weigh: weighReordered, explain: explainReordered,
}

func weighReordered(a Hearing) weight {
	if a.Shape == likeness.Reordered {
		// The blocks of a set may hold lists.
		return when(!a.Schema.isSet(a.Path) || a.Before.IsBlocks(), shown)
	}
	return when(a.Shape == likeness.Swapped, when(a.swapsAmongElements() || a.swapsWithinText(), shown))
}

// swapsWithinText reports whether two texts list the same items between separators.
func (a Hearing) swapsWithinText() bool {
	from, to := a.From.Text(), a.To.Text()
	if len(from) != len(to) || !strings.ContainsAny(from, ",;\n") {
		return false
	}
	items := func(text string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",; \n", r) }))
	}
	return slices.Equal(items(from), items(to))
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
	if a.MayBeByHand() {
		return fmt.Sprintf("The refresh found the elements of %s in another order. Either the API returns them so, or it was changed outside.", a.Path)
	}
	if a.HasNoAPI() {
		return fmt.Sprintf("The state has the elements of %s in another order, and the provider takes that for a change.", a.Path.Root())
	}
	return fmt.Sprintf("The API returns the elements of %s in its own order, and the provider takes that for a change.", a.Path.Root())
}
