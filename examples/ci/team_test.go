package ci_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/planblame/planblame/e2e/fakecloud"
	"github.com/planblame/planblame/e2e/toolchain"
)

const (
	// branch is that of every pull request, and requestNumber its number.
	branch        = "topic"
	requestNumber = "7"
	forgeToken    = "the-token-of-the-forge"
)

// team is a hosted repository, a laptop's clone of it, and the state that all clones share.
type team struct {
	*testing.T
	origin, laptop string
	// stack is the configuration's folder in the repository.
	stack   string
	backend *fakecloud.Backend
	forge   *forge
	env     []string
}

func newTeam(t *testing.T, stack string, binaries ...string) *team {
	t.Helper()
	binaries = append(binaries, planblame(t))
	for _, name := range []string{"cp", "mktemp", "mv", "rm", "true", "jq"} {
		if path, err := exec.LookPath(name); err == nil {
			binaries = append(binaries, path)
		}
	}
	m := &team{t, t.TempDir(), t.TempDir(), stack, fakecloud.NewBackend(t, nil), newForge(t), toolchain.Env(t, t.TempDir(), binaries...)}
	m.git(m.origin, "init", "--bare", "--initial-branch=main")
	m.git(m.laptop, "init", "--initial-branch=main")
	m.git(m.laptop, "remote", "add", "origin", m.origin)
	m.git(m.laptop, "commit", "--allow-empty", "--message=Start")
	m.git(m.laptop, "push", "origin", "main")
	m.git(m.laptop, "switch", "--create", branch)
	return m
}

func (m *team) git(dir string, args ...string) string {
	m.Helper()
	return strings.TrimSpace(mustRun(m.T, dir, m.env, "git", args...))
}

func (m *team) tip(ref string) string { return m.git(m.origin, "rev-parse", ref) }

func (m *team) file(name string) string { return filepath.Join(m.laptop, m.stack, name) }

// push commits the laptop's edits to the pull request, and makes its test merge as a forge does.
func (m *team) push(message string) {
	m.Helper()
	m.git(m.laptop, "add", "--all")
	m.git(m.laptop, "commit", "--message", message)
	merge := m.git(m.laptop, "commit-tree", "HEAD^{tree}", "-p", "origin/main", "-p", "HEAD", "-m", "Test merge")
	m.git(m.laptop, "push", "--force", "origin", branch, merge+":"+testMerge)
}

const testMerge = "refs/pull/" + requestNumber + "/merge"

// merge squashes the pull request, so that no commit of it reaches main, and starts the next.
func (m *team) merge() {
	m.Helper()
	squashed := m.git(m.laptop, "commit-tree", "HEAD^{tree}", "-p", "origin/main", "-m", "Squash the pull request")
	m.git(m.laptop, "push", "--force", "origin", squashed+":refs/heads/main", ":"+branch, ":"+testMerge)
	m.git(m.laptop, "reset", "--hard", squashed)
}

// runner is one job on a fresh machine.
type runner struct {
	*team
	dir string
	env []string
	log *strings.Builder
	// status is that of the first step that failed.
	status int
}

// newRunner gives the job an image tag on the engine's command line: the commit that it is for.
func (m *team) newRunner(commit string, variables ...string) *runner {
	return &runner{m, m.TempDir(), slices.Concat(m.env, variables, []string{"TF_CLI_ARGS_plan=-var=image_tag=" + commit}), &strings.Builder{}, 0}
}

// checkout leaves HEAD detached. At depth 0 it fetches every branch's whole history.
func (r *runner) checkout(ref string, depth int) {
	r.Helper()
	fetch := []string{"fetch", "origin", "+" + ref + ":refs/remotes/checkout"}
	if depth == 0 {
		fetch = append(fetch, "+refs/heads/*:refs/remotes/origin/*")
	} else {
		fetch = append(fetch, fmt.Sprint("--depth=", depth))
	}
	r.git(r.dir, "init")
	r.git(r.dir, "remote", "add", "origin", r.origin)
	r.git(r.dir, fetch...)
	r.git(r.dir, "checkout", "--detach", "refs/remotes/checkout")
}

// step runs a program in a folder of the clone.
func (r *runner) step(dir string, env []string, program string, args ...string) {
	r.Helper()
	out, status := run(r.T, filepath.Join(r.dir, dir), slices.Concat(r.env, env), program, args...)
	r.log.WriteString(out)
	if r.status == 0 {
		r.status = status
	}
}

// sh runs a script unless a step has failed.
func (r *runner) sh(dir, script string) {
	r.Helper()
	if r.status == 0 {
		r.step(dir, nil, "sh", "-c", script)
	}
}

// withSubmodule returns a clone in which tools/planblame is this repository, to run a recipe's build in.
func withSubmodule(t *testing.T) string {
	t.Helper()
	top, err := filepath.Abs(repositoryTop)
	check(t, err)
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "tools"), 0o755))
	check(t, os.Symlink(top, filepath.Join(dir, "tools/planblame")))
	return dir
}

// forge stands in for the comment API of every forge. It never has an earlier comment.
type forge struct {
	url string

	mu sync.Mutex
	// posted holds the last body that each path was sent.
	posted map[string]string
}

func newForge(t *testing.T) *forge {
	f := &forge{posted: map[string]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		switch {
		case !strings.Contains(fmt.Sprint(r.Header), forgeToken):
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			body, _ := io.ReadAll(r.Body)
			f.posted[r.URL.Path] = string(body)
			_, _ = io.WriteString(w, "{}")
		case strings.HasSuffix(r.URL.Path, "/threads"):
			_, _ = io.WriteString(w, `{"value":[]}`)
		default:
			_, _ = io.WriteString(w, "[]")
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func (f *forge) comment(path string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.posted[path]
}
