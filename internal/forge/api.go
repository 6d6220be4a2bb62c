package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// What a token needs, to complete "set VARIABLE to ...".
const (
	githubAccess = "a token with `pull-requests: write`; a pull request from a fork gets a read-only one"
	gitlabAccess = "an access token with the api scope; CI_JOB_TOKEN cannot write notes"
)

// api holds all that differs between forges. Paths are relative to its root.
type api struct {
	// comments lists and creates; comment, with an ID appended, updates.
	comments, comment string
	listQuery         string
	updateMethod      string
	// limit is the most characters in a comment.
	limit  int
	access string
	// self returns the name under which the token writes.
	self func(context.Context, *client) (string, error)
}

func githubAPI(repository string, number int) api {
	return api{
		comments:     fmt.Sprintf("/repos/%s/issues/%d/comments", repository, number),
		comment:      "/repos/" + repository + "/issues/comments/",
		listQuery:    "?per_page=100",
		updateMethod: http.MethodPatch,
		limit:        65_536,
		access:       githubAccess,
		self:         githubSelf,
	}
}

func gitlabAPI(project string, number int) api {
	notes := fmt.Sprintf("/projects/%s/merge_requests/%d/notes", url.PathEscape(project), number)
	return api{
		comments:     notes,
		comment:      notes + "/",
		listQuery:    "?per_page=100&order_by=created_at&sort=asc",
		updateMethod: http.MethodPut,
		limit:        1_000_000,
		access:       gitlabAccess,
		self:         tokenUser,
	}
}

// account and comment have the fields of both forges.
type account struct {
	Login    string `json:"login"`
	Username string `json:"username"`
}

type comment struct {
	ID     int64   `json:"id"`
	Body   string  `json:"body"`
	User   account `json:"user"`
	Author account `json:"author"`
}

func (c comment) author() string { return cmp.Or(c.User.Login, c.Author.Username) }

func tokenUser(ctx context.Context, c *client) (string, error) {
	var user account
	_, err := c.call(ctx, http.MethodGet, c.url("/user"), nil, &user)
	return cmp.Or(user.Login, user.Username), err
}

// githubSelf also knows apps, whose tokens may not read /user. GraphQL names
// them. Where it is not served, the app is taken to be Actions' own.
func githubSelf(ctx context.Context, c *client) (string, error) {
	login, err := tokenUser(ctx, c)
	if statusOf(err) != http.StatusForbidden {
		return login, err
	}
	var answer struct {
		Data struct {
			Viewer account `json:"viewer"`
		} `json:"data"`
	}
	endpoint := strings.TrimSuffix(c.url(""), "/v3") + "/graphql"
	_, err = c.call(ctx, http.MethodPost, endpoint, map[string]string{"query": "{viewer{login}}"}, &answer)
	if status := statusOf(err); err != nil && (status < 400 || status >= 500) {
		return "", err
	}
	return strings.TrimSuffix(cmp.Or(answer.Data.Viewer.Login, "github-actions"), "[bot]") + "[bot]", nil
}
