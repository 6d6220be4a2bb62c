package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const azureAccess = `$(System.AccessToken), of a build service that may "Contribute to pull requests"`

func detectAzure(getenv func(string) string, o Overrides) (Target, error) {
	number := o.Number
	if number == 0 {
		number, _ = strconv.Atoi(getenv("SYSTEM_PULLREQUEST_PULLREQUESTID"))
	}
	if number <= 0 {
		return Target{}, ErrNoRequest
	}
	if host := getenv("BUILD_REPOSITORY_PROVIDER"); o.Repository == "" && host != "" && host != "TfsGit" {
		return Target{}, fmt.Errorf("this pipeline's repository is on %q, not in Azure Repos: pass --forge, --api-url, --repository and --number", host)
	}
	name := cmp.Or(o.Repository, getenv("SYSTEM_TEAMPROJECT")+"/"+getenv("BUILD_REPOSITORY_ID"))
	project, repository, _ := strings.Cut(name, "/")
	if strings.Trim(project, ".") == "" || strings.Trim(repository, ".") == "" {
		return Target{}, fmt.Errorf("%q names no repository: pass --repository PROJECT/NAME", name)
	}
	root, err := parseRoot(cmp.Or(o.APIURL, getenv("SYSTEM_COLLECTIONURI")), "https://dev.azure.com/ORGANIZATION")
	if err != nil {
		return Target{}, err
	}
	token := strings.TrimSpace(getenv("SYSTEM_ACCESSTOKEN"))
	if token == "" {
		return Target{}, errors.New("there is no token: in the step's env, set SYSTEM_ACCESSTOKEN to " + azureAccess)
	}
	return Target{fmt.Sprintf("%s!%d", name, number), azureAPI(project, repository, number), newClient(root, token)}, nil
}

func azureAPI(project, repository string, number int) api {
	const version = "?api-version=7.1"
	threads := fmt.Sprintf("/%s/_apis/git/repositories/%s/pullRequests/%d/threads", url.PathEscape(project), url.PathEscape(repository), number)
	return api{
		list:         threads + version,
		create:       threads + version,
		comment:      func(c comment) string { return fmt.Sprintf("%s/%d/comments/%d%s", threads, c.thread, c.ID, version) },
		updateMethod: http.MethodPatch,
		shape:        threaded{},
		limit:        150_000,
		access:       azureAccess,
		self:         azureSelf,
	}
}

type identity struct {
	ID string `json:"id"`
}

func azureSelf(ctx context.Context, c *client) (string, error) {
	var connection struct {
		User identity `json:"authenticatedUser"`
	}
	// This call has only preview versions.
	_, err := c.call(ctx, http.MethodGet, c.url("/_apis/connectionData?api-version=7.1-preview"), nil, &connection)
	return connection.User.ID, err
}

// threaded is the shape of Azure DevOps, where a comment opens a thread.
type threaded struct{}

func (threaded) page(ctx context.Context, c *client, address string) (page []comment, header http.Header, err error) {
	var answer struct {
		Threads []struct {
			ID       int64 `json:"id"`
			Comments []struct {
				ID      int64    `json:"id"`
				Content string   `json:"content"`
				Author  identity `json:"author"`
				Deleted bool     `json:"isDeleted"`
			} `json:"comments"`
		} `json:"value"`
	}
	header, err = c.call(ctx, http.MethodGet, address, nil, &answer)
	for _, thread := range answer.Threads {
		for _, one := range thread.Comments {
			if !one.Deleted {
				page = append(page, comment{ID: one.ID, Body: one.Content, User: account{Login: one.Author.ID}, thread: thread.ID})
			}
		}
	}
	return page, header, err
}

// creation gives the thread no status: a branch policy can hold a merge until an active one is resolved.
func (threaded) creation(body string) any {
	return map[string]any{"comments": []any{map[string]any{"parentCommentId": 0, "commentType": "text", "content": body}}}
}

func (threaded) update(body string) any { return map[string]string{"content": body} }
