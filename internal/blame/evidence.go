package blame

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Evidence is all that is known about one plan. Only Plan, Worlds and Now are required.
type Evidence struct {
	// Plan has had its secrets concealed.
	Plan   *plan.Plan
	Worlds *config.Worlds
	// Now evaluates the planned configuration, or its outline, in the Refreshed world.
	Now  *config.Evaluator
	Base *Base
	// Logs holds what debug logs say of an attribute.
	Logs   map[AttributeKey]LogEvidence
	Trials *Trials
	// Defaults holds what probing the base's and the current provider showed.
	Defaults map[AttributeKey]ProbedDefaults
	// OwnsModule reports whether a new version of that source is the user's request.
	OwnsModule func(source string) bool
}

// AttributeKey names one attribute of one change.
type AttributeKey struct {
	Address plan.Address
	Path    string
}

// Base is what was last applied.
type Base struct {
	// Revisions holds the versions that may be the last applied, newest first.
	// Every edit since any of them is pending.
	Revisions []*Revision
	// Guessed means that the Revisions come from git or CI, and so must be held
	// against the state.
	Guessed bool
	// History returns the nth newest commit's version, or nil past the oldest.
	// It is nil unless the base is Guessed.
	History func(n int) *Revision
	// Pending counts the commits of History that come after the oldest of Revisions.
	Pending int
	// Fork is where the branch left the base, if the base has moved on since.
	Fork *Revision
	// Shallow means that History ends where a shallow clone does.
	Shallow bool
	// Untracked reports whether a file's past is not known. It may be nil.
	Untracked func(name string) bool
	// Receipt is set only when it matches the state.
	Receipt *receipt.Receipt
}

// Revision is one earlier version of the configuration.
type Revision struct {
	// Label names it in a sentence, as a short commit hash does.
	Label string
	// Config evaluates it with today's downloaded modules, so that only the
	// user's own edits make it differ. It is nil if it cannot be loaded.
	Config *config.Evaluator
	// WithItsModules evaluates it with the modules that it named, if those
	// differ from today's and can be had.
	WithItsModules *config.Evaluator
}

// ProbedDefaults are an argument's defaults in two provider versions; null for none.
type ProbedDefaults struct{ Was, Now plan.Value }

// history yields the commits' versions, newest first.
func (b *Base) history(yield func(*Revision) bool) {
	for n := 0; b.History != nil; n++ {
		if revision := b.History(n); revision == nil || !yield(revision) {
			return
		}
	}
}

// Locks returns the provider versions that may be the last applied: the
// receipt's, or else those of each revision. A nil Base has none.
func (b *Base) Locks() (locks []map[string]string) {
	if b == nil {
		return nil
	}
	if b.Receipt != nil {
		return append(locks, b.Receipt.Providers)
	}
	for _, revision := range b.Revisions {
		if revision.Config != nil {
			locks = append(locks, revision.Config.Config.Providers)
		}
	}
	return locks
}
