// Package git reads a repository through the git binary. It never writes to
// one, not even to refresh the index.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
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
	index    func() map[string]entry
	modified func() map[string]bool
	ignored  func() map[string]bool
	answers  sync.Map
	// submodules holds a func() *Repo for each that was asked for.
	submodules sync.Map
}

// Open returns the repository that holds dir. Its error has git's own words. Close it.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Top: dir, ctx: ctx}
	top, err := r.run("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r = &Repo{Top: filepath.Clean(top), ctx: ctx}
	r.objects = &objectReader{repo: r}
	r.index, r.modified, r.ignored = sync.OnceValue(r.readIndex), sync.OnceValue(r.readModified), sync.OnceValue(r.readIgnored)
	return r, nil
}

// Close ends the processes that read objects.
func (r *Repo) Close() {
	r.objects.close()
	for _, open := range r.submodules.Range {
		if submodule := open.(func() *Repo)(); submodule != nil {
			submodule.Close()
		}
	}
}

func (r *Repo) command(arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.Top, "-c", "core.fsmonitor=false", "--literal-pathspecs"}, arguments...)...)
	// The last three keep a partial clone and LFS from fetching, and from asking for a password.
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_LFS_SKIP_SMUDGE=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func (r *Repo) run(arguments ...string) (string, error) {
	out, err := r.output(arguments...)
	return strings.TrimSuffix(out, "\n"), err
}

// output remembers its answers, since many stacks ask the same.
func (r *Repo) output(arguments ...string) (string, error) {
	answer, _ := r.answers.LoadOrStore(strings.Join(arguments, "\x00"), sync.OnceValues(func() (string, error) {
		var stderr bytes.Buffer
		cmd := r.command(arguments...)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			return "", errors.New(cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
		}
		return string(out), nil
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

// Tip returns a branch's newest commit, looked for on origin first, or "".
func (r *Repo) Tip(branch string) string {
	return cmp.Or(r.Resolve("refs/remotes/origin/"+branch), r.Resolve("refs/heads/"+branch))
}

// MergeBase returns where HEAD left a branch, or "".
func (r *Repo) MergeBase(branch string) string { return r.ForkFrom(r.Tip(branch)) }

// ForkFrom returns the newest ancestor that HEAD shares with a commit, or "".
func (r *Repo) ForkFrom(commit string) string { return r.Shared("HEAD", commit) }

// Shared returns the newest ancestor of both commits, or "".
func (r *Repo) Shared(one, other string) string {
	base, _ := r.run("merge-base", one, other)
	return base
}

// Branch returns the current branch, or "" when HEAD is detached.
func (r *Repo) Branch() string {
	name, _ := r.run("symbolic-ref", "--quiet", "--short", "HEAD")
	return name
}

// DefaultBranch returns origin's default branch, or else a usual name that
// exists, or else the branch that HEAD left last.
func (r *Repo) DefaultBranch() string {
	name, _ := r.run("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	if name != "" {
		return strings.TrimPrefix(name, "origin/")
	}
	for _, name := range []string{"main", "master", "trunk", "develop"} {
		if r.Tip(name) != "" {
			return name
		}
	}
	merged, _ := r.run("for-each-ref", "--merged=HEAD", "--no-contains=HEAD", "--sort=-committerdate", "--count=1", "--format=%(refname:lstrip=2)", "refs/heads")
	return merged
}

// IsShallow reports whether the clone lacks older history.
func (r *Repo) IsShallow() bool {
	answer, _ := r.run("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// IsCut reports whether a shallow clone ends at the commit.
func (r *Repo) IsCut(commit string) bool { return r.IsShallow() && r.Resolve(commit+"^") == "" }
