package baseline

import (
	"cmp"
	"strings"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/githubevent"
)

// Variables that hold a pull request's target branch, and a push's previous commit.
var (
	targetBranchVariables = []string{
		"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", "BASE_BRANCH_NAME",
		"SYSTEM_PULLREQUEST_TARGETBRANCH", "BITBUCKET_PR_DESTINATION_BRANCH", "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "CHANGE_TARGET",
	}
	previousCommitVariables = []string{"CI_COMMIT_BEFORE_SHA", "GIT_PREVIOUS_SUCCESSFUL_COMMIT"}
)

// job is a CI job and its clone.
type job struct {
	getenv func(string) string
	event  githubevent.Event
	repo   *git.Repo
}

// fromCI returns the base that CI's variables give. named tells whether they
// gave one at all, even if the clone lacks it.
func fromCI(getenv func(string) string, repo *git.Repo) (base, what string, named bool) {
	event, _ := githubevent.Read(getenv) // Without it, the variables still tell.
	j := job{getenv, event, repo}
	head := repo.Resolve("HEAD")
	switch request := j.event.PullRequest; {
	case request.Merged && request.MergeCommit == head:
		return repo.Resolve("HEAD^1"), "the one before the pull request was merged", true
	case getenv("GITHUB_EVENT_NAME") == "pull_request_target" && getenv("GITHUB_SHA") == head:
		return head, "the last one, since the pull request is not checked out", true
	}
	if base, named = j.mergeBase(); named {
		return base, "the pull request's merge base", true
	}
	// All zeros stand for a new branch, or for a job that no push started.
	before := cmp.Or(j.event.Before, j.firstOf(previousCommitVariables))
	return repo.Resolve(before), "the one before this push", strings.Trim(before, "0") != ""
}

// mergeBase returns the newest commit that HEAD is known to share with the
// target branch. An older one would make edits pending that were applied long
// ago, and the clone's copy of the branch may be missing, stale or a fork's.
func (j job) mergeBase() (base string, named bool) {
	branch := strings.TrimPrefix(cmp.Or(j.firstOf(targetBranchVariables), j.event.MergeGroup.BaseRef), "refs/heads/")
	if branch != "" {
		base = j.repo.MergeBase(branch)
	}
	// A queue builds on the requests ahead, which are pending too. Only the branch tells them apart.
	queued := j.event.MergeGroup.BaseSHA != "" || j.getenv("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train"
	if queued && base != "" && !j.repo.IsShallow() {
		return base, true
	}
	// A merged result holds more of the target than the diff's base does.
	stated := cmp.Or(j.event.MergeGroup.BaseSHA, j.getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), j.getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	for _, commit := range []string{j.repo.Resolve(stated), j.forkFromTestMerge()} {
		if commit == "" {
			continue
		}
		if base == "" || j.repo.IsAfter(commit, base) {
			base = commit
		}
	}
	return base, base != "" || branch != "" || stated != ""
}

// forkFromTestMerge finds the target in the merge that GitHub makes of a pull
// request. HEAD need not be that merge, even if it is one.
func (j job) forkFromTestMerge() string {
	ref, merge := j.getenv("GITHUB_REF"), j.getenv("GITHUB_SHA")
	if !strings.HasPrefix(ref, "refs/pull/") || !strings.HasSuffix(ref, "/merge") || j.repo.Resolve(merge+"^2") == "" {
		return ""
	}
	return j.repo.ForkFrom(j.repo.Resolve(merge + "^1"))
}

func (j job) firstOf(variables []string) string {
	for _, variable := range variables {
		if value := j.getenv(variable); value != "" {
			return value
		}
	}
	return ""
}
