package gather

import (
	"cmp"
	"iter"

	"github.com/planblame/planblame/internal/blame/facts"
)

// mergesAfter returns nil if no merge came after a revision, and none is under way.
func (h *history) mergesAfter(since *facts.Revision) *facts.Merges {
	return h.merges.Of(since, func() *facts.Merges {
		if since.Commit == "" {
			return nil
		}
		checkout, repo := h.d.Checkout, h.d.Checkout.Repo
		merged := repo.MergedInto(since.Commit)
		incoming := cmp.Or(repo.Resolve("MERGE_HEAD"), repo.Resolve("CHERRY_PICK_HEAD"), repo.Resolve("REBASE_HEAD"))
		if merged == nil && incoming == "" {
			return nil
		}
		merges := &facts.Merges{
			Holds: func(commit *facts.Revision) bool { return !repo.IsAfter(commit.Commit, since.Commit) },
			Apart: func(commit *facts.Revision) (*facts.Revision, iter.Seq[*facts.Revision]) {
				return h.apart(commit.Commit, since.Commit)
			},
		}
		// A forge merges into the base itself, and only what is clean.
		isByForge := len(merged) == 1 && merged[0] == since.Commit
		if merges.Hidden = repo.IsShallow() && !isByForge; incoming != "" {
			merges.Incoming = h.revision(checkout.At(incoming))
		}
		return merges
	})
}

func (h *history) apart(commit, base string) (fork *facts.Revision, after iter.Seq[*facts.Revision]) {
	checkout := h.d.Checkout
	shared := checkout.Repo.Shared(commit, base)
	if shared == "" {
		return nil, nil
	}
	return h.revision(checkout.At(shared)), func(yield func(*facts.Revision) bool) {
		h.each(checkout.Between(shared, base, h.request.Scope()))(yield)
	}
}
