package baseline

import (
	"fmt"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/baseline/git"
)

// Guess returns the base that CI's variables or git suggest, or nil outside git.
func (r Request) Guess() *Baseline {
	if !r.hasHistory() {
		return nil
	}
	checkout, repo, scope := r.Checkout, r.Checkout.Repo, r.Scope()
	head, commits := repo.Resolve("HEAD"), checkout.touching(scope)
	b := &Baseline{Kind: FromCI, Guessed: true, Truncated: len(commits) > maxHistory}
	for _, commit := range commits[:min(len(commits), maxHistory)] {
		b.History = append(b.History, checkout.At(commit.Hash))
	}
	reachesCut := len(commits) == 0 || len(commits[len(commits)-1].Parents) == 0
	if b.Shallow = reachesCut && repo.IsShallow(); b.Shallow {
		b.Notes = append(b.Notes, "The clone is shallow, so older edits cannot be seen. Fetch the whole history (fetch-depth: 0), or give --base.")
	}

	base, what, named := fromCI(r.Getenv, repo)
	if base != "" && r.onlyApprovesSince(base, commits) {
		base, named = "", false
	}
	if base == "" {
		if named {
			b.Notes = append(b.Notes, "CI names a base that is not in this clone, so git's own guess is used. Fetch the whole history (fetch-depth: 0), or after a force push give --base.")
		}
		b.Kind = FromGit
		base, what = fromGit(repo, head, commits, b.Shallow)
	}
	if base != head && len(checkout.Uncommitted(scope)) > 0 {
		b.Versions = append(b.Versions, checkout.At(head))
	}
	b.Versions = append(b.Versions, checkout.At(base))
	if b.Description = what; base != "" {
		b.Description = fmt.Sprintf("commit %s, %s", Short(base), what)
		r.relate(b, base)
	}
	b.Description += " (a guess)"
	for _, version := range b.History {
		if base != "" && repo.IsAfter(version.Commit, base) {
			b.Pending++
		}
	}
	r.lookAhead(b)
	return b
}

// onlyApprovesSince reports whether an approval came after a commit, and no edit. The
// edit that it answers was blocked then, so that commit was not applied.
func (r Request) onlyApprovesSince(base string, commits []git.Commit) bool {
	if len(commits) == 0 || r.Checkout.Repo.IsAfter(commits[0].Hash, base) {
		return false
	}
	return slices.ContainsFunc(r.Checkout.ChangedSince(base), func(name string) bool { return path.Dir(name) == r.ApprovalsDir })
}

// fromGit takes a branch's commits for pending, or on the default branch the
// newest one that touches the configuration.
func fromGit(repo *git.Repo, head string, commits []git.Commit, shallow bool) (base, what string) {
	if main := repo.DefaultBranch(); main != "" && repo.Branch() != main {
		if fork := repo.MergeBase(main); fork != "" && fork != head {
			return fork, "where this branch left " + main
		}
	}
	switch {
	case len(commits) > 0 && len(commits[0].Parents) > 0:
		return commits[0].Parents[0], "the one before the newest edit of this configuration"
	case len(commits) == 0, shallow:
		return head, "the last one"
	}
	return "", "the configuration's only commit"
}

// lookAhead notes the default branch's commits that HEAD lacks: they may have been applied.
func (r Request) lookAhead(b *Baseline) {
	repo := r.Checkout.Repo
	tip := repo.Tip(repo.DefaultBranch())
	if fork := repo.ForkFrom(tip); fork != "" && fork != tip {
		b.Ahead = &Divergence{Fork: r.Checkout.At(fork), Tip: r.Checkout.At(tip)}
	}
}
