package facts

import (
	"iter"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Base is what was last applied, as revisions, a receipt and experiments show it.
// Each function may be nil.
type Base struct {
	// Revisions holds the versions that may be the last applied, newest first.
	// Every edit since any of them is pending.
	Revisions []*Revision
	// Guessed means that the Revisions must be held against the state.
	Guessed bool
	// History yields a guess's commits, newest first. The first Pending come after the base.
	History iter.Seq[*Revision]
	Pending int
	// Shallow means that the clone lacks commits which matter, and Truncated that
	// History stops at its limit.
	Shallow, Truncated bool

	// Diverged means that the checkout is not known to descend from the base.
	// Own yields its commits, newest first: down to the fork if Forked, and else all.
	Diverged, Forked bool
	Own              iter.Seq[*Revision]
	// Ahead is set when the default branch has commits that the checkout lacks.
	Ahead func() (fork, tip *Revision)
	// Head returns the newest commit of the configuration. It is nil when the
	// difference between two folders is the edit.
	Head func() *Revision
	// MergesAfter returns nil if the checkout's history since a revision is one line.
	MergesAfter func(since *Revision) *Merges
	// Successor returns the new file that is most like one that is gone since a revision, or "".
	Successor func(since *Revision, name string) string
	// Ignores reports whether git ignores a name, whether or not there is such a file.
	Ignores func(name string) bool
	// Unheld reports whether a file has no author.
	Unheld func(name string) bool
	// Elsewhere returns the objects that the pending edit declares outside this configuration.
	Elsewhere func() []Copy
	// OtherStack is the folder that wrote the state, if this one is a copy of it.
	OtherStack string

	Receipt *receipt.Receipt
	// OfApply returns the base of an earlier apply in Receipt, or for nil a guess.
	OfApply func(*receipt.Receipt) *Base
	Trials  Trials
}

// Copy is an object that another configuration declares. Its Block is nil if it is
// in a module that cannot be read.
type Copy struct {
	*config.Instance
	// At is its Location as seen from the planned configuration.
	At config.Location
}

// Trials holds the experiments. A plan is nil if it was not made or failed.
type Trials struct {
	// Tried means that another experiment would show no more.
	Tried bool
	// BaseConfig is the revision Of on today's providers.
	BaseConfig *plan.Plan
	Of         *Revision
	// BaseProviders is today's configuration on the base's providers.
	BaseProviders *plan.Plan
}

// Revision is one earlier version of the configuration.
type Revision struct {
	// Commit is empty for a folder, and for the time before the first commit.
	Commit, Author string
	// Config evaluates it in today's world, with today's downloaded modules, so that
	// only the user's own edits make it differ. It is nil if it cannot be loaded.
	Config *config.Evaluator
	// WithItsModules evaluates it with the modules that it named, if those
	// differ from today's and can be had.
	WithItsModules *config.Evaluator
	// Parents is nil where the history is cut off.
	Parents func() []*Revision

	asApplied *config.Evaluator
}

func (r *Revision) String() string { return "commit " + r.Commit[:min(len(r.Commit), 7)] }

// readable yields the revisions that can be evaluated. all may be nil.
func readable(all iter.Seq[*Revision]) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		if all == nil {
			return
		}
		for revision := range all {
			if revision.Config != nil && !yield(revision) {
				return
			}
		}
	}
}

// Readable returns the Revisions that can be evaluated. A nil Base has none.
func (b *Base) Readable() (revisions []*Revision) {
	if b == nil {
		return nil
	}
	for _, revision := range b.Revisions {
		if revision.Config != nil {
			revisions = append(revisions, revision)
		}
	}
	return revisions
}

// Commits yields the History that can be evaluated. A nil Base has none.
func (b *Base) Commits() iter.Seq[*Revision] {
	if b == nil {
		return readable(nil)
	}
	return readable(b.History)
}

// candidates adds to the Revisions the pending commits, since a branch may be
// applied before it is merged.
func (b *Base) candidates() []*Revision {
	revisions, seen := b.Readable(), 0
	if b.Pending < 2 {
		return revisions
	}
	for revision := range b.History {
		if seen++; seen > b.Pending {
			break
		}
		if revision.Config != nil {
			revisions = append(revisions, revision)
		}
	}
	return revisions
}

// Locks returns the provider versions that may be the last applied: the
// receipt's, or else those of each revision. A nil Base has none.
func (b *Base) Locks() (locks []map[string]string) {
	if b != nil && b.Receipt != nil {
		return append(locks, b.Receipt.Providers)
	}
	for _, revision := range b.Readable() {
		locks = append(locks, revision.Config.Config.Providers)
	}
	return locks
}

func (b *Base) mergesAfter(since *Revision) *Merges {
	if b == nil || b.MergesAfter == nil || since == nil {
		return nil
	}
	return b.MergesAfter(since)
}

func (b *Base) isUnheld(name string) bool { return b.Unheld != nil && b.Unheld(name) }
