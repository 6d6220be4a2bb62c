package baseline

import (
	"fmt"

	"github.com/planblame/planblame/internal/baseline/git"
)

func (r Request) guess() *Baseline {
	checkout, repo, scope := r.Checkout, r.Checkout.Repo, r.Scope()
	head, commits := repo.Resolve("HEAD"), checkout.touching(scope)
	b := &Baseline{Kind: "ci", Guessed: true}
	for _, commit := range commits {
		b.History = append(b.History, checkout.At(commit.Hash))
	}
	b.Shallow = repo.IsShallow() && (len(commits) == 0 || commits[len(commits)-1].Parent == "")
	if b.Shallow {
		b.Notes = append(b.Notes, "The clone is shallow, so older edits cannot be seen. Fetch the whole history (fetch-depth: 0), or give --base.")
	}

	base, what, named := fromCI(r.Getenv, repo)
	if base == "" {
		if named {
			b.Notes = append(b.Notes, "CI names a base that is not in this clone, so git's own guess is used. Fetch the whole history (fetch-depth: 0), or after a force push give --base.")
		}
		b.Kind = "git"
		base, what = fromGit(repo, head, commits, b.Shallow)
	}
	if base != head && checkout.IsDirty(scope) {
		b.Versions = append(b.Versions, checkout.At(head))
	}
	b.Versions = append(b.Versions, checkout.At(base))
	if b.Description = what; base != "" {
		b.Description = fmt.Sprintf("commit %s, %s", Short(base), what)
	}
	b.Description += " (a guess)"
	return b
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
	case len(commits) == 0, commits[0].Parent == "" && shallow:
		return head, "the last one"
	case commits[0].Parent == "":
		return "", "the configuration's only commit"
	}
	return commits[0].Parent, "the one before the newest edit of this configuration"
}
