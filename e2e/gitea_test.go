package e2e_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
)

// giteaConfig takes the folder and the port.
const giteaConfig = `WORK_PATH = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`

// A gitea is a real server on loopback.
type gitea struct {
	*stack
	api string
}

func startGitea(t *testing.T) gitea {
	t.Helper()
	s := newStack(t, tofu)
	s.binaries["gitea"] = toolchain.Tool(t, "gitea")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	port := listener.Addr().(*net.TCPAddr).Port
	s.check(listener.Close())
	s.write("app.ini", fmt.Sprintf(giteaConfig, s.path("gitea"), port))
	s.must("gitea", "--config", s.path("app.ini"), "migrate")

	server := s.command("gitea", "--config", s.path("app.ini"), "web")
	server.Stdout, server.Stderr = t.Output(), t.Output()
	s.check(server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended }) // The test's context ends it.
	for {
		if connection, err := net.Dial("tcp", listener.Addr().String()); err == nil {
			s.check(connection.Close())
			return gitea{s, "http://" + listener.Addr().String() + "/api/v1"}
		}
		select {
		case <-ended:
			t.Fatalf("gitea ended with %s", server.ProcessState)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// giteaToken finds a token among log lines, which may come before or after it.
var giteaToken = regexp.MustCompile(`(?m)^[0-9a-f]{40}$`)

// addUser returns the new account's token.
func (g gitea) addUser(name, scopes string) string {
	g.t.Helper()
	user := []string{"--config", g.path("app.ini"), "admin", "user"}
	g.must("gitea", append(user, "create", "--username", name, "--email", name+"@example.com", "--random-password", "--must-change-password=false")...)
	output := g.must("gitea", append(user, "generate-access-token", "--username", name, "--scopes", scopes, "--raw")...)
	token := giteaToken.FindString(output)
	if token == "" {
		g.t.Fatalf("gitea printed no token:\n%s", output)
	}
	return token
}

func (g gitea) call(token, method, path string, in map[string]any, out any) {
	g.t.Helper()
	body, err := json.Marshal(in)
	g.check(err)
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.api+path, bytes.NewReader(body))
	g.check(err)
	request.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	g.check(err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		g.t.Fatalf("%s %s gave %s", method, path, response.Status)
	}
	g.check(json.UnmarshalRead(response.Body, out))
}

func TestCommentOnARealGitea(t *testing.T) {
	t.Parallel()
	g := startGitea(t)
	owner, job := g.addUser("acme", "all"), g.addUser("ci", "write:issue,read:user")
	const repository = "/repos/acme/infra"
	var ignored any
	g.call(owner, "POST", "/user/repos", map[string]any{"name": "infra", "auto_init": true, "default_branch": "main"}, &ignored)
	g.call(owner, "POST", repository+"/contents/main.tf", map[string]any{"content": "Cg==", "new_branch": "edit"}, &ignored)
	g.call(owner, "POST", repository+"/pulls", map[string]any{"title": "Edit", "head": "edit", "base": "main"}, &ignored)
	const copied = "<!-- planblame:default -->\ncopied"
	g.call(owner, "POST", repository+"/issues/1/comments", map[string]any{"body": copied}, &ignored)

	g.env = append(g.env, "GITHUB_ACTIONS=true", "GITEA_ACTIONS=true", "GITHUB_API_URL="+g.api,
		"GITHUB_REPOSITORY=acme/infra", "GITHUB_REF=refs/pull/1/head", "GITEA_TOKEN="+job)
	const deletion = `{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"a_b.%s","mode":"managed","change":{"actions":["delete"]}}]}`
	for _, step := range [][2]string{{"first", "created"}, {"first", "unchanged"}, {"second", "updated"}} {
		g.write("plan.json", fmt.Sprintf(deletion, step[0]))
		g.run("planblame", "comment", "plan.json").says(t, 0, "acme/infra#1: "+step[1])
	}
	var comments []struct {
		Body string `json:"body"`
	}
	g.call(owner, "GET", repository+"/issues/1/comments", nil, &comments)
	if len(comments) != 2 || comments[0].Body != copied || !strings.Contains(comments[1].Body, "a_b.second") {
		t.Errorf("got %q", comments)
	}

	g.env = append(g.env, "GITEA_TOKEN="+g.addUser("reader", "read:issue,read:user"))
	g.run("planblame", "comment", "plan.json").says(t, 1, "write:issue")
}
