// Package enginetest gives tests a project with a real engine, and ways to
// show that it was left as it was.
package enginetest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
)

// Project is a tree of files with a configuration in Dir.
type Project struct {
	t         *testing.T
	Root, Dir string
	Env       process.Env
}

// New writes files, by slash path, into a new tree. The configuration is in its folder dir.
func New(t *testing.T, env []string, dir string, files map[string]string) *Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	p := &Project{t, root, filepath.Join(root, dir), env}
	Check(t, os.MkdirAll(p.Dir, 0o755))
	for name, text := range files {
		p.Write(name, text)
	}
	return p
}

// Check ends the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write writes a file, by slash path from Root.
func (p *Project) Write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.Root, name)
	Check(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(p.t, os.WriteFile(path, []byte(text), 0o644))
}

// Run runs a program in Dir as its user would.
func (p *Project) Run(program string, args ...string) {
	p.t.Helper()
	path, _ := p.Env.LookPath(program)
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

// Open opens Dir.
func (p *Project) Open() *engine.Workspace {
	p.t.Helper()
	workspace, err := engine.Open(p.t.Context(), engine.Options{Dir: p.Dir, Env: p.Env})
	Check(p.t, err)
	return workspace
}

// Guard returns a check that the tree is as it is now, and that no private
// folder and no process of the project is left.
func (p *Project) Guard() func() {
	before := p.digest()
	return func() {
		p.t.Helper()
		if diff := cmp.Diff(before, p.digest()); diff != "" {
			p.t.Errorf("the user's files changed:\n%s", diff)
		}
		Eventually(p.t, func() string {
			folders, _ := filepath.Glob(filepath.Join(p.Env.TempDir(), "planblame-*"))
			return strings.Join(append(folders, p.processes()...), "\n")
		})
	}
}

func (p *Project) digest() map[string]string {
	files := map[string]string{}
	Check(p.t, filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		files[path], _ = os.Readlink(path)
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			files[path] = fmt.Sprintf("%x %v", sha256.Sum256(data), info.ModTime())
		}
		return nil
	}))
	return files
}

// processes finds, on Linux, those that have the project's own temporary
// folder in their environment or arguments.
func (p *Project) processes() []string {
	var found []string
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		env, _ := os.ReadFile(filepath.Join(dir, "environ"))
		args, _ := os.ReadFile(filepath.Join(dir, "cmdline"))
		if bytes.Contains(append(env, args...), []byte(p.Env.TempDir())) {
			found = append(found, fmt.Sprintf("%s %q", dir, args))
		}
	}
	return found
}

// Eventually waits until there is nothing to complain of.
func Eventually(t *testing.T, complaint func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); complaint() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(complaint())
		}
	}
}

// ReadPlan reads plan JSON.
func ReadPlan(t *testing.T, path string) *tfjson.Plan {
	t.Helper()
	data, err := os.ReadFile(path)
	Check(t, err)
	var plan tfjson.Plan
	Check(t, plan.UnmarshalJSON(data))
	return &plan
}

// WantChanges compares a plan's changes, each as "address [actions]".
func WantChanges(t *testing.T, path string, want ...string) {
	t.Helper()
	var got []string
	for _, change := range ReadPlan(t, path).ResourceChanges {
		if !change.Change.Actions.NoOp() {
			got = append(got, fmt.Sprint(change.Address, " ", change.Change.Actions))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}
