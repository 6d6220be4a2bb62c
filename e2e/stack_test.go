package e2e_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/fakecloud"
	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

const (
	terraform  = "terraform"
	tofu       = "tofu"
	terragrunt = "terragrunt" // with tofu beneath
)

// A stack is a git repository with a configuration, one engine, and a cloud of
// its own. Its methods end the test when they fail.
type stack struct {
	t      *testing.T
	engine string
	cloud  *fakecloud.Cloud
	// root is the repository's top. dir is the configuration's folder, where
	// commands run and from which file names count.
	root, dir string
	mirror    string
	// env is the whole environment of every command.
	env []string
	// binaries has the path of each program that command can start.
	binaries map[string]string
}

func newStack(t *testing.T, engine string) *stack {
	t.Helper()
	s := &stack{t: t, engine: engine, cloud: fakecloud.New(t), root: t.TempDir(), mirror: toolchain.Mirror(t)}
	s.dir = s.root

	engines := []string{toolchain.Engine(t, engine, toolchain.DefaultVersion(engine))}
	if engine == terragrunt {
		engines = append(engines, toolchain.Engine(t, tofu, toolchain.OpenTofu))
	}
	s.binaries = map[string]string{engine: engines[0], "git": "git"}
	s.env = slices.Concat(toolchain.Env(t, s.mirror, engines...), s.cloud.Env())

	s.must("git", "init", "--quiet", "--initial-branch=main")
	s.write(".gitignore", ".terraform/\n.terragrunt-cache/\n*.tfstate*\ntfplan\nplan.json\n")
	return s
}

// command prepares "planblame", "git" or the stack's engine, for a test that
// feeds or signals the process itself.
func (s *stack) command(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	binary := s.binaries[program]
	if program == "planblame" {
		var err error
		binary, err = planblameBinary()
		s.check(err)
	}
	cmd := exec.CommandContext(s.t.Context(), binary, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// A result is how a command ended.
type result struct {
	exit           int
	stdout, stderr string
}

func (s *stack) run(program string, args ...string) result {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		s.check(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// must returns the output of a command that has to succeed.
func (s *stack) must(program string, args ...string) string {
	s.t.Helper()
	r := s.run(program, args...)
	if r.exit != 0 {
		s.t.Fatalf("%s %s: exit %d\n%s%s", program, strings.Join(args, " "), r.exit, r.stdout, r.stderr)
	}
	return r.stdout
}

// report runs planblame with --format json, and returns its one plan and the exit code.
func (s *stack) report(command string, args ...string) (report.Plan, int) {
	s.t.Helper()
	r := s.run("planblame", append([]string{command, "--format", "json"}, args...)...)
	var decoded report.Report
	if err := json.Unmarshal([]byte(r.stdout), &decoded); err != nil || len(decoded.Plans) != 1 {
		s.t.Fatalf("planblame %s: exit %d, want a report of one plan (%v)\n%s%s", command, r.exit, err, r.stdout, r.stderr)
	}
	return decoded.Plans[0], r.exit
}

// commit commits the whole tree, also when nothing changed.
func (s *stack) commit(message string) {
	s.t.Helper()
	s.must("git", "add", "--all")
	s.must("git", "commit", "--quiet", "--allow-empty", "--message", message)
}

// path makes a name within the configuration's folder absolute.
func (s *stack) path(name string) string {
	return filepath.Join(s.dir, filepath.FromSlash(name))
}

func (s *stack) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
