package report

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// harm is what applying a change may cost, the least first.
type harm int

const (
	respelling harm = iota
	alteration
	destruction
	dataLoss
	harms
)

func (c *Change) harm() harm {
	action := plan.Action(c.Action)
	comesBackEmpty := action == plan.Create && c.Cause == drift
	lost := c.destroys() || c.NewObject || comesBackEmpty
	switch {
	case lost && plan.LikelyHoldsData(typeOf(c.Address)):
		return dataLoss
	case c.destroys():
		return destruction
	case action == plan.Update && c.onlyRespells():
		return respelling
	}
	return alteration
}

func (c *Change) onlyRespells() bool {
	attributes := c.telling()
	if len(attributes) == 1 && attributes[0].Cause == unknown && len(c.Candidates) > 0 {
		return keepsMeaning(c.Candidates[0])
	}
	return len(attributes) > 0 && !slices.ContainsFunc(attributes, func(a Attribute) bool { return !keepsMeaning(a.Cause) })
}

func keepsMeaning(cause string) bool {
	return slices.Contains([]string{"normalized", "reordered", "sensitivity-only", "provider-unknowns"}, cause)
}

// severity orders changes: blocked, then not asked for, then by harm.
func (c *Change) severity() int {
	rank := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	severity := 2*rank(c.Blocked) + rank(c.Verdict != Requested)
	severity = severity*int(harms) + int(c.harm())
	return 4*severity + 2*rank(c.Verdict == Unrequested) + rank(len(c.unasked()) > 0)
}
