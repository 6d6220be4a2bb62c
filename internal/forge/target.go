// Package forge keeps one comment up to date on a GitHub pull request or a
// GitLab merge request. Its errors may quote a server, and never hold the token.
package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// ErrNoRequest means that the job does not belong to a pull or merge request.
var ErrNoRequest = errors.New("this job belongs to no pull or merge request: name one with --number")

// Overrides are the flags that take the place of CI's variables.
type Overrides struct {
	// Forge is "github" or "gitlab".
	Forge, APIURL, Repository string
	Number                    int
}

// Target is one pull or merge request, and the means to comment on it.
type Target struct {
	name   string
	api    api
	client *client
}

// String names the request, such as acme/infra#7.
func (t Target) String() string { return t.name }

// Detect finds the request that a CI job belongs to. It sends nothing. The
// API's address has no default, so that a token for a company's own server
// cannot end up at the public one.
func Detect(getenv func(string) string, o Overrides) (Target, error) {
	if o.Number < 0 {
		return Target{}, fmt.Errorf("--number %d names no pull or merge request: give a positive number", o.Number)
	}
	switch cmp.Or(o.Forge, guessForge(getenv)) {
	case "github":
		return detectGitHub(getenv, o)
	case "gitlab":
		return detectGitLab(getenv, o)
	case "":
		return Target{}, errors.New("this is neither GitHub Actions nor GitLab CI: pass --forge, --api-url, --repository and --number")
	}
	return Target{}, fmt.Errorf("there is no forge %q: use --forge github or --forge gitlab", o.Forge)
}

func guessForge(getenv func(string) string) string {
	switch {
	case getenv("GITHUB_ACTIONS") != "":
		return "github"
	case getenv("GITLAB_CI") != "", getenv("CI_API_V4_URL") != "":
		return "gitlab"
	case getenv("GITHUB_API_URL") != "", getenv("GITHUB_REPOSITORY") != "":
		return "github"
	}
	return ""
}

var (
	ownerAndName = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)
	pullRef      = regexp.MustCompile(`^refs/pull/(\d+)/`)
)

func detectGitHub(getenv func(string) string, o Overrides) (Target, error) {
	repository := cmp.Or(o.Repository, getenv("GITHUB_REPOSITORY"))
	if !ownerAndName.MatchString(repository) {
		return Target{}, fmt.Errorf("%q names no repository: pass --repository OWNER/NAME or set GITHUB_REPOSITORY", repository)
	}
	number := o.Number
	if match := pullRef.FindStringSubmatch(getenv("GITHUB_REF")); number == 0 && match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	if number == 0 {
		var err error
		if number, err = eventNumber(getenv("GITHUB_EVENT_PATH")); err != nil {
			return Target{}, err
		}
	}
	root, err := parseRoot(cmp.Or(o.APIURL, getenv("GITHUB_API_URL")), "https://api.github.com or https://HOST/api/v3")
	if err != nil {
		return Target{}, err
	}
	token := strings.TrimSpace(cmp.Or(getenv("GITHUB_TOKEN"), getenv("GH_TOKEN")))
	if token == "" {
		return Target{}, errors.New("there is no token: set GITHUB_TOKEN or GH_TOKEN to " + githubAccess)
	}
	return Target{fmt.Sprintf("%s#%d", repository, number), githubAPI(repository, number), newClient(root, token)}, nil
}

func detectGitLab(getenv func(string) string, o Overrides) (Target, error) {
	// In a fork's pipeline, CI_PROJECT_ID is not the project that holds the request.
	project := cmp.Or(o.Repository, getenv("CI_MERGE_REQUEST_PROJECT_ID"), getenv("CI_PROJECT_ID"))
	if project == "" {
		return Target{}, errors.New("no project is named: pass --repository GROUP/PROJECT or set CI_PROJECT_ID")
	}
	number := o.Number
	if number == 0 {
		number, _ = strconv.Atoi(getenv("CI_MERGE_REQUEST_IID"))
	}
	if number <= 0 {
		return Target{}, ErrNoRequest
	}
	root, err := parseRoot(cmp.Or(o.APIURL, getenv("CI_API_V4_URL")), "https://HOST/api/v4")
	if err != nil {
		return Target{}, err
	}
	token := strings.TrimSpace(getenv("GITLAB_TOKEN"))
	if token == "" {
		return Target{}, errors.New("there is no token: set GITLAB_TOKEN to " + gitlabAccess)
	}
	return Target{fmt.Sprintf("%s!%d", project, number), gitlabAPI(project, number), newClient(root, token)}, nil
}

// parseRoot does not quote a bad address, which may hold a password.
func parseRoot(address, example string) (*url.URL, error) {
	root, err := url.Parse(strings.TrimRight(address, "/"))
	switch {
	case address == "":
		return nil, errors.New("the API's address is not known: pass --api-url, such as " + example)
	case err != nil, root.Host == "", root.User != nil, root.RawQuery != "", root.Fragment != "":
		return nil, errors.New("the API's address must be a URL with no user name or query: pass --api-url, such as " + example)
	case root.Scheme != "https" && (root.Scheme != "http" || !isLoopback(root.Hostname())):
		return nil, fmt.Errorf("the token would travel to %s unencrypted: pass an --api-url that starts with https://", root.Host)
	}
	return root, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
