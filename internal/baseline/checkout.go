package baseline

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// Checkouts shares each repository among the stacks in it. The zero value is
// ready, and safe for concurrent use. Close it.
type Checkouts struct {
	mu    sync.Mutex
	repos map[string]*git.Repo
}

// Open returns the checkout of an absolute folder, or nil outside git.
func (c *Checkouts) Open(ctx context.Context, dir string) *Checkout {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	top := paths.Repository(dir)
	if top == "" {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.repos == nil {
		c.repos = map[string]*git.Repo{}
	}
	if c.repos[top] == nil {
		c.repos[top] = git.Open(ctx, top)
	}
	relative, err := filepath.Rel(top, dir)
	if c.repos[top] == nil || err != nil {
		return nil
	}
	return &Checkout{Repo: c.repos[top], Dir: filepath.ToSlash(relative), disk: config.Dir(dir)}
}

// Close ends git's processes.
func (c *Checkouts) Close() {
	for _, repo := range c.repos {
		if repo != nil {
			repo.Close()
		}
	}
}

// Checkout is a configuration's folder in a repository. Names are relative to it.
type Checkout struct {
	Repo *git.Repo
	// Dir is the folder as seen from the repository's top.
	Dir  string
	disk config.Dir
}

// FromTop returns a name as the repository spells it.
func (c *Checkout) FromTop(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(c.Dir, name)
}

func (c *Checkout) fromDir(name string) string {
	relative, _ := filepath.Rel(filepath.FromSlash(c.Dir), filepath.FromSlash(name))
	return filepath.ToSlash(relative)
}

// Untracked reports whether git knows nothing of a file's past. A new source
// file that is not ignored has one: it is an uncommitted edit.
func (c *Checkout) Untracked(name string) bool {
	if name == "" || c.Repo.Tracks(c.FromTop(name)) || isInstalled(name) {
		return false
	}
	if _, err := os.Stat(c.disk.Path(name)); err != nil {
		return false
	}
	return c.Repo.Excludes(c.FromTop(name)) || !config.IsSource(name) && path.Ext(name) != ".hcl"
}

// isInstalled spots a downloaded module's file, whose past its version tells.
func isInstalled(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == ".terraform" || part == ".terragrunt-cache" })
}

// VarFiles lists the tracked variable files.
func (c *Checkout) VarFiles() (names []string) {
	for name := range c.Repo.Tracked {
		if config.IsVarFile(name) {
			names = append(names, c.fromDir(name))
		}
	}
	slices.Sort(names)
	return names
}

// At returns the folder as a commit has it; "" is the time before the first.
func (c *Checkout) At(commit string) Version {
	if commit == "" {
		return Version{Files: &config.Overlay{}}
	}
	return Version{Commit: commit, Files: revision{c, git.Tree{Repo: c.Repo, Commit: commit, Dir: c.Dir}}}
}

// revision is a commit's files, with those that git does not keep taken as they
// are today, so that they cannot pass for edits.
type revision struct {
	*Checkout
	tree git.Tree
}

func (r revision) held(name string) bool {
	top := r.FromTop(name)
	return path.Base(name) != lockfile.Name && !r.Repo.Tracks(top) && (config.IsVarFile(name) || r.Repo.Excludes(top))
}

func (r revision) ReadFile(name string) ([]byte, error) {
	if !path.IsAbs(name) {
		if content, err := r.tree.ReadFile(name); err == nil || !r.held(name) {
			return content, err
		}
	}
	return r.disk.ReadFile(name)
}

func (r revision) ReadDir(name string) ([]string, error) {
	names, err := r.tree.ReadDir(name)
	today, _ := r.disk.ReadDir(name)
	for _, entry := range today {
		if !slices.Contains(names, entry) && entry != ".git/" && !isInstalled(entry) && r.held(path.Join(name, entry)) {
			names, err = append(names, entry), nil
		}
	}
	slices.Sort(names)
	return names, err
}
