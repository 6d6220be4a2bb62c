// Package githubevent reads the event that started a workflow of GitHub, Gitea or Forgejo.
package githubevent

import (
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Variable names the event's file.
const Variable = "GITHUB_EVENT_PATH"

// Event is what an event tells of the base and of the pull request.
type Event struct {
	// Before is the commit before a push.
	Before      string       `json:"before"`
	Repository  repositoryID `json:"repository"`
	PullRequest pullRequest  `json:"pull_request"`
	MergeGroup  struct {
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Issue struct {
		Number int `json:"number"`
		// PullRequest marks an issue that is a pull request.
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	WorkflowRun struct {
		PullRequests []pullRequest `json:"pull_requests"`
	} `json:"workflow_run"`
}

type repositoryID struct {
	ID int64 `json:"id"`
}

type pullRequest struct {
	Number      int    `json:"number"`
	Merged      bool   `json:"merged"`
	MergeCommit string `json:"merge_commit_sha"`
	Base        struct {
		Repo repositoryID `json:"repo"`
	} `json:"base"`
}

// Read returns the job's event. It is zero outside a workflow, and with an error.
func Read(getenv func(string) string) (Event, error) {
	if getenv(Variable) == "" {
		return Event{}, nil
	}
	data, err := os.ReadFile(getenv(Variable))
	if err != nil {
		return Event{}, err
	}
	var e Event
	// One odd character in a title or a commit message must not lose the event.
	if err := json.Unmarshal(data, &e, jsontext.AllowInvalidUTF8(true)); err != nil {
		return Event{}, err
	}
	return e, nil
}

// RequestNumber returns the number of the event's pull request, or 0.
func (e Event) RequestNumber() int {
	// A branch can be the head of a request in another repository, whose number means something else here.
	ofRun := slices.DeleteFunc(slices.Clone(e.WorkflowRun.PullRequests), func(p pullRequest) bool { return p.Base.Repo != e.Repository })
	switch {
	case e.PullRequest.Number > 0:
		return e.PullRequest.Number
	case e.Issue.PullRequest != nil:
		return e.Issue.Number
	case len(ofRun) == 1:
		return ofRun[0].Number
	}
	return 0
}
