// Package ci_test checks the CI recipes and the GitHub Action against the real command.
package ci_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
)

const repositoryTop = "../.."

// runnerTemp outlives single tests, so that they share one build.
var runnerTemp string

func TestMain(m *testing.M) {
	var err error
	if runnerTemp, err = os.MkdirTemp("", "planblame-ci"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(runnerTemp)
	m.Run()
}

var (
	buildOnce sync.Once
	built     string
)

// planblame returns the binary that the action's own build step puts on PATH.
func planblame(t *testing.T) string {
	t.Helper()
	buildOnce.Do(func() {
		top, err := filepath.Abs(repositoryTop)
		check(t, err)
		pathFile := filepath.Join(runnerTemp, "path")
		env := append(os.Environ(), "RUNNER_TEMP="+runnerTemp, "GITHUB_ACTION_PATH="+top, "GITHUB_PATH="+pathFile)
		if out, status := runStep(t, "build", runnerTemp, env, nil); status != 0 {
			t.Fatal(out)
		}
		built = filepath.Join(strings.TrimSpace(read(t, pathFile)), "planblame")
	})
	if built == "" {
		t.Fatal("the action could not build planblame")
	}
	return built
}

// run returns a program's output and exit code.
func run(t *testing.T, dir string, env []string, program string, args ...string) (string, int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = dir, env
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), command.ProcessState.ExitCode()
}

func mustRun(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	out, status := run(t, dir, env, program, args...)
	if status != 0 {
		t.Fatalf("%s %s: exit %d\n%s", program, args, status, out)
	}
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	check(t, err)
	return string(data)
}

func write(t *testing.T, file, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(file), 0o755))
	check(t, os.WriteFile(file, []byte(content), 0o600))
}

func readYAML(t *testing.T, file string, into any) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(read(t, file)), into))
}
