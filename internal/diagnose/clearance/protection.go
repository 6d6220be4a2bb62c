package clearance

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

// shownAddresses bounds a list in a note.
const shownAddresses = 3

// protectionNotes warns of protection that is not what it seems.
func protectionNotes(c *diagnose.Case) (notes []string) {
	if len(c.Gate.Protected()) == 0 {
		return nil
	}
	if idle := idlePatterns(c); len(idle) > 0 {
		notes = append(notes, fmt.Sprintf("In protect, nothing in this stack matches %s. Check the spelling, and whether the object has moved.", words.List(idle)))
	}
	var escapes []string
	for _, to := range slices.Sorted(maps.Keys(c.Plan.MovedFrom)) {
		if from := c.Plan.MovedFrom[to]; c.Gate.Protects(from) && !c.Gate.Protects(to) {
			escapes = append(escapes, fmt.Sprintf("%s moves to %s", from, to))
		}
	}
	if len(escapes) > 0 {
		notes = append(notes, fmt.Sprintf("Protection ends with this apply: %s. Add the new address to protect.", words.Some(escapes, shownAddresses)))
	}
	return notes
}

// idlePatterns lists the protect patterns that match no object. Plan text and a
// partial plan do not show them all.
func idlePatterns(c *diagnose.Case) (idle []string) {
	if c.Plan.Text != nil || c.Plan.Partial {
		return nil
	}
	addresses := slices.AppendSeq(slices.Clone(c.Plan.Unchanged), maps.Values(c.Plan.MovedFrom))
	for _, change := range c.Plan.Changes {
		addresses = append(addresses, change.Address)
	}
	if c.Plan.State != nil {
		addresses = slices.AppendSeq(addresses, maps.Keys(c.Plan.State.Objects))
	}
	for _, pattern := range c.Gate.Protected() {
		if text := plan.Quote(pattern.String()); !slices.Contains(idle, text) && !slices.ContainsFunc(addresses, pattern.Matches) {
			idle = append(idle, text)
		}
	}
	return idle
}
