package baseline

import (
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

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
			b.Notes = append(b.Notes, "CI names a base that is not in this clone, so git's own guess is used. Fetch the whole history (fetch-depth: 0).")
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

// Variables that hold a pull request's target branch, and a push's previous commit.
var (
	targetBranchVariables = []string{
		"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "BASE_BRANCH_NAME", "SYSTEM_PULLREQUEST_TARGETBRANCH",
		"BITBUCKET_PR_DESTINATION_BRANCH", "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "CHANGE_TARGET",
	}
	previousCommitVariables = []string{"CI_COMMIT_BEFORE_SHA", "GIT_PREVIOUS_SUCCESSFUL_COMMIT"}
)

// fromCI returns the base that CI's variables give. named tells whether they
// gave one at all, even if the clone lacks it.
func fromCI(getenv func(string) string, repo *git.Repo) (base, what string, named bool) {
	const mergeBase = "the pull request's merge base"
	event := gitHubEvent(getenv("GITHUB_EVENT_PATH"))
	for _, variable := range targetBranchVariables {
		if branch := strings.TrimPrefix(getenv(variable), "refs/heads/"); branch != "" {
			if named, base = true, repo.MergeBase(branch); base != "" {
				return base, mergeBase, true
			}
		}
	}
	candidates := [][2]string{{getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"), mergeBase}, {event.MergeGroup.BaseSHA, "the merge queue's base"}}
	// GitHub checks a pull request out as a merge into its target.
	if strings.HasSuffix(getenv("GITHUB_REF"), "/merge") && repo.Resolve("HEAD^2") != "" {
		candidates = append(candidates, [2]string{"HEAD^1", mergeBase})
	}
	if !named {
		candidates = append(candidates, [2]string{event.Before, "the one before this push"})
		for _, variable := range previousCommitVariables {
			candidates = append(candidates, [2]string{getenv(variable), "the one before this push"})
		}
	}
	for _, candidate := range candidates {
		// All zeros stand for a new branch.
		if strings.Trim(candidate[0], "0") != "" {
			if named, base = true, repo.Resolve(candidate[0]); base != "" {
				return base, candidate[1], true
			}
		}
	}
	return "", "", named
}

type event struct {
	Before     string `json:"before"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
}

// gitHubEvent returns the zero event if there is none to be read.
func gitHubEvent(path string) (e event) {
	if content, err := os.ReadFile(path); err == nil && json.Unmarshal(content, &e) != nil {
		return event{}
	}
	return e
}
