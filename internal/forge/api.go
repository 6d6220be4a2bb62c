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
	giteaAccess  = "the job's own token, or one with the scopes write:issue and read:user"
)

// api holds all that differs between forges. Paths are relative to its root.
type api struct {
	list, create string
	// comment returns the path at which updateMethod changes a comment.
	comment      func(comment) string
	updateMethod string
	shape        shape
	// limit is the most characters in a comment.
	limit  int
	access string
	// self returns the name under which the token writes.
	self func(context.Context, *client) (string, error)
}

// shape is how a forge spells comments in JSON.
type shape interface {
	page(ctx context.Context, c *client, address string) ([]comment, http.Header, error)
	creation(body string) any
	update(body string) any
}

// flat is the shape of a plain list of comments.
type flat struct{}

func (flat) page(ctx context.Context, c *client, address string) (page []comment, header http.Header, err error) {
	header, err = c.call(ctx, http.MethodGet, address, nil, &page)
	return page, header, err
}

func (flat) creation(body string) any { return map[string]string{"body": body} }

func (f flat) update(body string) any { return f.creation(body) }

func githubAPI(repository string, number int) api {
	comments := fmt.Sprintf("/repos/%s/issues/%d/comments", repository, number)
	return api{
		list:         comments + "?per_page=100",
		create:       comments,
		comment:      func(c comment) string { return fmt.Sprintf("/repos/%s/issues/comments/%d", repository, c.ID) },
		shape:        flat{},
		updateMethod: http.MethodPatch,
		limit:        65_536,
		access:       githubAccess,
		self:         githubSelf,
	}
}

// giteaAPI serves Forgejo too. Both take GitHub's calls, and have no apps.
func giteaAPI(repository string, number int) api {
	gitea := githubAPI(repository, number)
	gitea.access, gitea.self = giteaAccess, tokenUser
	return gitea
}

func gitlabAPI(project string, number int) api {
	notes := fmt.Sprintf("/projects/%s/merge_requests/%d/notes", url.PathEscape(project), number)
	return api{
		list:         notes + "?per_page=100&order_by=created_at&sort=asc",
		create:       notes,
		comment:      func(c comment) string { return fmt.Sprintf("%s/%d", notes, c.ID) },
		shape:        flat{},
		updateMethod: http.MethodPut,
		limit:        1_000_000,
		access:       gitlabAccess,
		self:         tokenUser,
	}
}

// account and comment have the fields of GitHub and of GitLab.
type account struct {
	Login    string `json:"login"`
	Username string `json:"username"`
}

type comment struct {
	ID     int64   `json:"id"`
	Body   string  `json:"body"`
	User   account `json:"user"`
	Author account `json:"author"`
	// thread holds the comment, where a forge has threads.
	thread int64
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
	refused := statusOf(err) >= http.StatusBadRequest && statusOf(err) < http.StatusInternalServerError
	if err != nil && !refused {
		return "", err
	}
	return strings.TrimSuffix(cmp.Or(answer.Data.Viewer.Login, "github-actions"), "[bot]") + "[bot]", nil
}
