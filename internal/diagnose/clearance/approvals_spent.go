package clearance

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// This file tells whether an apply has gone past an approval, which uses it up.

// AddApprovals notes in a receipt which approvals were committed, so that a clone
// that lacks the receipt's commit can tell.
func AddApprovals(c *diagnose.Case, out *receipt.Receipt) {
	if c.Checkout == nil {
		return
	}
	out.Approvals = map[string]string{}
	for _, a := range keptApprovals(c) {
		if a.IsFor(c.Checkout.Dir, c.Workspace()) && !a.Expired(c.Gate.Now) && a.isCommittedAt(c.Checkout.Repo, "HEAD") {
			out.Approvals[a.Fingerprint] = a.ID()
		}
	}
}

// appliedPast returns the objection to an approval that the base has already, or "".
func appliedPast(c *diagnose.Case, a *Approval, guess func() *baseline.Baseline) string {
	apply, isLast := applyThatReached(c, a)
	has, known := wasCommittedAt(c, apply, a)
	switch {
	case has:
		return fmt.Sprintf("the apply of serial %d went past it already. Approve the change again", apply.Serial)
	case known && isLast:
		return ""
	}
	switch base := guess(); {
	case base == nil:
		return "nothing shows what was last applied. Give --base"
	case !a.isIn(base.Oldest().Files):
		return ""
	case base.Shallow:
		return "the clone is too shallow to show that no apply went past it. Fetch the whole history (fetch-depth: 0)"
	default:
		return fmt.Sprintf("the base has it already, so it is taken for applied. Approve the change again. The base is %s", base.Description)
	}
}

// applyThatReached returns the newest recorded apply that did not leave the approved
// object out, or nil. isLast means that nothing has written the object since.
func applyThatReached(c *diagnose.Case, a *Approval) (reached *receipt.Receipt, isLast bool) {
	if a.change == nil {
		return c.Receipt, true
	}
	planned := a.change.Change.Address.Canonical()
	stored := c.Plan.StoredValues(planned)
	address := planned
	if from, moved := c.Plan.MovedFrom[planned]; moved {
		address = from
	}
	for apply := range c.Receipt.Applies {
		if !leftOut(apply, address) {
			return apply, c.Receipt.For(address, stored) == apply
		}
	}
	return nil, false
}

func leftOut(apply *receipt.Receipt, address plan.Address) bool {
	object := apply.Objects[address]
	if object == nil {
		return apply.Partial
	}
	return object.Unapplied || slices.Contains(apply.Outstanding, address)
}

// wasCommittedAt goes by the apply's own list, and else by its commit.
func wasCommittedAt(c *diagnose.Case, apply *receipt.Receipt, a *Approval) (has, known bool) {
	if apply == nil {
		return false, false
	}
	if apply.Approvals != nil {
		return apply.Approvals[a.Fingerprint] == a.ID(), true
	}
	base := c.BaseOf(apply)
	if len(base.Versions) > 0 {
		return a.isIn(base.Oldest().Files), true
	}
	return base.Fork != nil && a.isIn(base.Fork.Files), false
}
