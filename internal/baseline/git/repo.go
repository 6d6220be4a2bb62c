// Package git reads a repository through the git binary. It never writes to
// one, not even to refresh the index.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Repo is one work tree. It is safe for concurrent use. Names are slash paths
// from Top.
type Repo struct {
	Top string

	ctx      context.Context //nolint:containedctx // files are read lazily, through an interface that has none
	objects  *objectReader
	index    func() map[string]string
	modified func() map[string]bool
	ignored  func() map[string]bool
	answers  sync.Map
}

// Open returns the repository that holds dir, or nil if there is none or git is
// missing. Close it.
func Open(ctx context.Context, dir string) *Repo {
	r := &Repo{Top: dir, ctx: ctx}
	top, err := r.run("rev-parse", "--show-toplevel")
	if err != nil || top == "" {
		return nil
	}
	r = &Repo{Top: filepath.Clean(top), ctx: ctx}
	r.objects = &objectReader{repo: r}
	r.index, r.modified, r.ignored = sync.OnceValue(r.readIndex), sync.OnceValue(r.readModified), sync.OnceValue(r.readIgnored)
	return r
}

// Close ends the process that reads objects.
func (r *Repo) Close() { r.objects.close() }

func (r *Repo) command(arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.Top, "-c", "core.fsmonitor=false", "--literal-pathspecs"}, arguments...)...)
	// The last two keep a partial clone from fetching, and from asking for a password.
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// run remembers its answers, since many stacks ask the same.
func (r *Repo) run(arguments ...string) (string, error) {
	answer, _ := r.answers.LoadOrStore(strings.Join(arguments, "\x00"), sync.OnceValues(func() (string, error) {
		var stderr bytes.Buffer
		cmd := r.command(arguments...)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("git %s: %s: %w", arguments[0], strings.TrimSpace(stderr.String()), err)
		}
		return strings.TrimSuffix(string(out), "\n"), nil
	}))
	return answer.(func() (string, error))()
}

func (r *Repo) records(arguments ...string) []string {
	out, _ := r.run(arguments...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// Resolve returns the commit that a revision names, or "".
func (r *Repo) Resolve(revision string) string {
	if revision == "" || strings.HasPrefix(revision, "-") {
		return ""
	}
	commit, _ := r.run("rev-parse", "--verify", "--quiet", revision+"^{commit}")
	return commit
}

// MergeBase returns where HEAD left a branch, looked for on origin first, or "".
func (r *Repo) MergeBase(branch string) string {
	for _, name := range []string{"refs/remotes/origin/" + branch, "refs/heads/" + branch} {
		if tip := r.Resolve(name); tip != "" {
			return r.ForkFrom(tip)
		}
	}
	return ""
}

// ForkFrom returns the newest ancestor that HEAD shares with a commit, or "".
func (r *Repo) ForkFrom(commit string) string {
	base, _ := r.run("merge-base", "HEAD", commit)
	return base
}

// Branch returns the current branch, or "" when HEAD is detached.
func (r *Repo) Branch() string {
	name, _ := r.run("symbolic-ref", "--quiet", "--short", "HEAD")
	return name
}

// DefaultBranch returns origin's default branch, or else a usual name that exists.
func (r *Repo) DefaultBranch() string {
	if name, _ := r.run("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"); name != "" {
		return strings.TrimPrefix(name, "origin/")
	}
	for _, name := range []string{"main", "master", "trunk"} {
		if r.Resolve("refs/heads/"+name) != "" || r.Resolve("refs/remotes/origin/"+name) != "" {
			return name
		}
	}
	return ""
}

// IsShallow reports whether the clone lacks older history.
func (r *Repo) IsShallow() bool {
	answer, _ := r.run("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// readIndex gives each tracked file's blob, and "" for the folders above them.
func (r *Repo) readIndex() map[string]string {
	index := map[string]string{}
	for _, record := range r.records("ls-files", "-z", "--stage") {
		details, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(details); len(fields) > 1 {
			index[name] = fields[1]
		}
		for dir := path.Dir(name); ; dir = path.Dir(dir) {
			if _, seen := index[dir]; seen {
				break
			}
			index[dir] = ""
		}
	}
	return index
}

// readModified lists what differs from HEAD; the value tells whether the work
// tree differs from the index too.
func (r *Repo) readModified() map[string]bool {
	modified := map[string]bool{}
	for _, record := range r.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty") {
		if len(record) > 3 {
			modified[record[3:]] = record[1] != ' '
		}
	}
	return modified
}

func (r *Repo) readIgnored() map[string]bool {
	ignored := map[string]bool{}
	for _, name := range r.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") {
		ignored[strings.TrimSuffix(name, "/")] = true
	}
	return ignored
}

// Tracks reports whether the index has that file, or a file below that folder.
func (r *Repo) Tracks(name string) bool {
	_, tracked := r.index()[name]
	return tracked
}

// Tracked yields the tracked files.
func (r *Repo) Tracked(yield func(string) bool) {
	for name, blob := range r.index() {
		if blob != "" && !yield(name) {
			return
		}
	}
}

// Modified yields the tracked files that differ from HEAD.
func (r *Repo) Modified(yield func(string) bool) {
	for name := range r.modified() {
		if !yield(name) {
			return
		}
	}
}

// Excludes reports whether the repository cannot have a history of that name:
// it is ignored, outside the work tree, or in a submodule.
func (r *Repo) Excludes(name string) bool {
	if name == ".." || strings.HasPrefix(name, "../") || path.IsAbs(name) {
		return true
	}
	if r.Tracks(name) {
		return false
	}
	for dir := name; dir != "."; dir = path.Dir(dir) {
		if r.ignored()[dir] || dir != name && r.index()[dir] != "" && !r.isLink(dir) {
			return true
		}
	}
	return false
}

func (r *Repo) isLink(name string) bool {
	info, err := os.Lstat(filepath.Join(r.Top, filepath.FromSlash(name)))
	return err == nil && info.Mode()&os.ModeSymlink != 0
}
