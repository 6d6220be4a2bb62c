package baseline

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/receipt"
)

// OfReceipt returns the base that one apply left.
func (r Request) OfReceipt(applied *receipt.Receipt) *Baseline {
	b := &Baseline{Kind: FromReceipt, Receipt: applied, Guessed: applied.IsGuess(), Description: fmt.Sprintf("the receipt of the last apply (serial %d)", applied.Serial)}
	if !r.hasHistory() {
		b.Diverged = applied.Commit != ""
		return b
	}
	checkout := r.Checkout
	if applied.Stack != "" && applied.Stack != checkout.Dir && checkout.HoldsStack(applied.Stack) {
		b.OtherStack = applied.Stack
	}
	if commit := checkout.Repo.Resolve(applied.Commit); commit != "" {
		b.Versions = []Version{checkout.At(commit)}
		b.Description = fmt.Sprintf("the receipt of the last apply (commit %s, serial %d)", Short(commit), applied.Serial)
		r.relate(b, commit)
		return b
	}
	b.Diverged, b.Shallow = true, checkout.Repo.IsShallow()
	for _, commit := range checkout.Graph(r.Scope()) {
		if slices.Contains(applied.Ancestors, abbreviate(commit.Hash)) {
			b.Fork = new(checkout.At(commit.Hash))
			break
		}
	}
	return b
}

// maxAncestors bounds how far behind a checkout can be and still find where it
// left a commit that it lacks.
const maxAncestors = 50

// Ancestors returns the newest commits of the configuration, for a receipt.
func (c *Checkout) Ancestors(scope Scope) (hashes []string) {
	graph := c.Graph(scope)
	for _, commit := range graph[:min(len(graph), maxAncestors)] {
		hashes = append(hashes, abbreviate(commit.Hash))
	}
	return hashes
}

func abbreviate(hash string) string { return hash[:12] }
