package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Detect sends nothing, so none of these addresses is ever reached.
func TestDetect(t *testing.T) {
	github := func(more ...string) []string {
		return slices.Concat([]string{"GITHUB_API_URL", "https://forge.invalid/api/v3/", "GITHUB_REPOSITORY", "acme/infra", "GITHUB_TOKEN", testToken}, more)
	}
	gitlab := func(more ...string) []string {
		return slices.Concat([]string{"CI_API_V4_URL", "https://forge.invalid/api/v4", "CI_PROJECT_ID", "42", "CI_MERGE_REQUEST_IID", "3", "GITLAB_TOKEN", testToken}, more)
	}
	event := func(content string) []string {
		file := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return github("GITHUB_EVENT_PATH", file, "GITHUB_REF", "refs/heads/main")
	}
	runFor := func(repository int) []string {
		return event(fmt.Sprintf(`{"repository":{"id":1},"workflow_run":{"pull_requests":[{"number":8,"base":{"repo":{"id":%d}}}]}}`, repository))
	}
	for name, c := range map[string]struct {
		env       []string
		overrides Overrides
		want      string
	}{
		"ref":               {github("GITHUB_REF", "refs/pull/12/merge"), Overrides{}, "acme/infra#12"},
		"event":             {event(`{"pull_request":{"number":5}}`), Overrides{}, "acme/infra#5"},
		"comment":           {event(`{"issue":{"number":6,"pull_request":{"url":"u"}}}`), Overrides{}, "acme/infra#6"},
		"workflow run":      {runFor(1), Overrides{}, "acme/infra#8"},
		"another's request": {runFor(2), Overrides{}, ErrNoRequest.Error()},
		"merge queue":       {event(`{"merge_group":{"base_ref":"refs/heads/main"}}`), Overrides{}, ErrNoRequest.Error()},
		"plain issue":       {event(`{"issue":{"number":6}}`), Overrides{}, ErrNoRequest.Error()},
		"push":              {event(`{"before":"0"}`), Overrides{}, ErrNoRequest.Error()},
		"broken event":      {event(`{`), Overrides{}, "cannot read GITHUB_EVENT_PATH"},
		"flags win":         {github("GITHUB_REF", "refs/pull/12/merge"), Overrides{Repository: "a/.b", Number: 1}, "a/.b#1"},
		"GH_TOKEN":          {github("GITHUB_TOKEN", "", "GH_TOKEN", testToken), Overrides{Number: 1}, "acme/infra#1"},
		"no token":          {github("GITHUB_TOKEN", "", "GITLAB_TOKEN", testToken), Overrides{Number: 1}, "set GITHUB_TOKEN"},
		"no address":        {github("GITHUB_API_URL", ""), Overrides{Number: 1}, "pass --api-url"},
		"bad repository":    {github(), Overrides{Repository: "a/..", Number: 1}, "OWNER/NAME"},
		"negative number":   {github(), Overrides{Number: -1}, "positive"},
		"merge request":     {gitlab(), Overrides{}, "42!3"},
		"fork":              {gitlab("CI_MERGE_REQUEST_PROJECT_ID", "9"), Overrides{}, "9!3"},
		"branch pipeline":   {gitlab("CI_MERGE_REQUEST_IID", ""), Overrides{}, ErrNoRequest.Error()},
		"job token":         {gitlab("GITLAB_TOKEN", "", "CI_JOB_TOKEN", testToken), Overrides{}, "CI_JOB_TOKEN cannot"},
		"plain http":        {gitlab(), Overrides{APIURL: "http://localhost.invalid"}, "unencrypted"},
		"loopback":          {gitlab(), Overrides{APIURL: "http://[::1]:1"}, "42!3"},
		"token in the URL":  {gitlab(), Overrides{APIURL: "https://u:" + testToken + "@forge.invalid"}, "no user name"},
		"outside CI":        {nil, Overrides{}, "pass --forge"},
		"unsupported forge": {nil, Overrides{Forge: "svn"}, "gitlab, gitea"},
		"Gitea":             {github("GITHUB_ACTIONS", "true", "GITEA_ACTIONS", "true", "GITHUB_TOKEN", ""), Overrides{Number: 1}, "set GITEA_TOKEN"},
		"Forgejo":           {github("FORGEJO_ACTIONS", "true", "GITHUB_TOKEN", "", "FORGEJO_TOKEN", testToken, "GITHUB_REF", "refs/pull/2/head"), Overrides{}, "acme/infra#2"},
		"Gitea's token":     {github("GITHUB_TOKEN", "", "GITEA_TOKEN", testToken), Overrides{Number: 1}, "set GITHUB_TOKEN"},
		"Azure":             {azureJob("https://forge.invalid"), Overrides{}, "Shop Floor/infra!7"},
		"Azure, a push":     {azureJob("https://forge.invalid", "SYSTEM_PULLREQUEST_PULLREQUESTID", ""), Overrides{}, ErrNoRequest.Error()},
		"Azure, no token":   {azureJob("https://forge.invalid", "SYSTEM_ACCESSTOKEN", ""), Overrides{}, "$(System.AccessToken)"},
		"Azure, for GitHub": {azureJob("https://forge.invalid", "BUILD_REPOSITORY_PROVIDER", "GitHub"), Overrides{}, "--forge"},
		"Azure, no project": {azureJob("https://forge.invalid"), Overrides{Repository: "infra"}, "PROJECT/NAME"},
	} {
		target, err := Detect(env(c.env...), c.overrides)
		if got := fmt.Sprintf("%v %#v %v", target, target, err); !strings.Contains(got, c.want) || strings.Contains(got, testToken) {
			t.Errorf("%s: got %s; want %q and no token", name, got, c.want)
		}
	}
}
