// Package forge keeps one comment up to date on a request in GitHub, GitLab,
// Gitea, Forgejo or Azure DevOps. Its errors may quote a server, and never hold the token.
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

	"github.com/planblame/planblame/internal/githubevent"
)

// ErrNoRequest means that the job does not belong to a pull or merge request.
var ErrNoRequest = errors.New("this job belongs to no pull or merge request: name one with --number")

// Names lists the values of --forge.
const Names = "github, gitlab, gitea, forgejo or azure"

// Overrides are the flags that take the place of CI's variables.
type Overrides struct {
	// Forge is one of Names.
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
		return github.detect(getenv, o)
	case "gitea", "forgejo":
		return gitea.detect(getenv, o)
	case "azure":
		return detectAzure(getenv, o)
	case "gitlab":
		return detectGitLab(getenv, o)
	case "":
		return Target{}, errors.New("this is no job of GitHub, GitLab, Gitea, Forgejo or Azure Pipelines: pass --forge, --api-url, --repository and --number")
	}
	return Target{}, fmt.Errorf("there is no forge %q: use --forge with %s", o.Forge, Names)
}

func guessForge(getenv func(string) string) string {
	switch {
	// Their runners set GitHub's variables too.
	case getenv("GITEA_ACTIONS") != "", getenv("FORGEJO_ACTIONS") != "":
		return "gitea"
	case getenv("GITHUB_ACTIONS") != "":
		return "github"
	case getenv("GITLAB_CI") != "", getenv("CI_API_V4_URL") != "":
		return "gitlab"
	case getenv("GITHUB_API_URL") != "", getenv("GITHUB_REPOSITORY") != "":
		return "github"
	case getenv("TF_BUILD") != "", getenv("SYSTEM_COLLECTIONURI") != "":
		return "azure"
	}
	return ""
}

var (
	ownerAndName = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)
	pullRef      = regexp.MustCompile(`^refs/pull/([1-9]\d{0,8})/`)
)

// actions is a forge whose jobs have the variables of GitHub Actions.
type actions struct {
	api func(repository string, number int) api
	// tokens are the variables to look in, in order.
	tokens  []string
	example string
}

var (
	github = actions{githubAPI, []string{"GITHUB_TOKEN", "GH_TOKEN"}, "https://api.github.com or https://HOST/api/v3"}
	gitea  = actions{giteaAPI, []string{"GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"}, "https://HOST/api/v1"}
)

func (a actions) detect(getenv func(string) string, o Overrides) (Target, error) {
	repository := cmp.Or(o.Repository, getenv("GITHUB_REPOSITORY"))
	if !ownerAndName.MatchString(repository) {
		return Target{}, fmt.Errorf("%q names no repository: pass --repository OWNER/NAME or set GITHUB_REPOSITORY", repository)
	}
	number, err := requestNumber(getenv, o.Number)
	if err != nil {
		return Target{}, err
	}
	root, err := parseRoot(cmp.Or(o.APIURL, getenv("GITHUB_API_URL")), a.example)
	if err != nil {
		return Target{}, err
	}
	api := a.api(repository, number)
	for _, name := range a.tokens {
		if token := strings.TrimSpace(getenv(name)); token != "" {
			return Target{fmt.Sprintf("%s#%d", repository, number), api, newClient(root, token)}, nil
		}
	}
	return Target{}, fmt.Errorf("there is no token: set %s or %s to %s", a.tokens[0], a.tokens[1], api.access)
}

// requestNumber takes the pull request's number from the flag, the job's ref or its event.
func requestNumber(getenv func(string) string, given int) (int, error) {
	if given > 0 {
		return given, nil
	}
	if match := pullRef.FindStringSubmatch(getenv("GITHUB_REF")); match != nil {
		return strconv.Atoi(match[1])
	}
	event, err := githubevent.Read(getenv)
	if err != nil {
		return 0, fmt.Errorf("cannot read %s (%w): name the pull request with --number", githubevent.Variable, err)
	}
	if event.RequestNumber() == 0 {
		return 0, ErrNoRequest
	}
	return event.RequestNumber(), nil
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
	case root.Scheme != "https" && !isPlainLoopback(root):
		return nil, fmt.Errorf("the token would travel to %s unencrypted: pass an --api-url that starts with https://", root.Host)
	}
	return root, nil
}

func isPlainLoopback(root *url.URL) bool {
	address, _ := netip.ParseAddr(root.Hostname()) // A name gives the zero address, which is no loopback.
	onLoopback := root.Hostname() == "localhost" || address.IsLoopback()
	return root.Scheme == "http" && onLoopback
}
