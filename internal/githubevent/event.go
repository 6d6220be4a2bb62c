package forge

import (
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
)

// event is the part of a GitHub workflow's event that names a pull request.
type event struct {
	Repository  repositoryID `json:"repository"`
	PullRequest pullRequest  `json:"pull_request"`
	Issue       struct {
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
	Number int `json:"number"`
	Base   struct {
		Repo repositoryID `json:"repo"`
	} `json:"base"`
}

// eventNumber reads the pull request's number from a workflow's event.
func eventNumber(file string) (int, error) {
	if file == "" {
		return 0, ErrNoRequest
	}
	var e event
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &e, lenient)
	}
	// A branch can be the head of a request in another repository, whose number means something else here.
	ofRun := slices.DeleteFunc(e.WorkflowRun.PullRequests, func(p pullRequest) bool { return p.Base.Repo != e.Repository })
	switch {
	case err != nil:
		return 0, fmt.Errorf("cannot read GITHUB_EVENT_PATH (%w): name the pull request with --number", err)
	case e.PullRequest.Number > 0:
		return e.PullRequest.Number, nil
	case e.Issue.PullRequest != nil:
		return e.Issue.Number, nil
	case len(ofRun) == 1:
		return ofRun[0].Number, nil
	}
	return 0, ErrNoRequest
}
