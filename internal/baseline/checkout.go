package baseline

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// Checkouts shares each repository among the stacks in it. The zero value is
// ready, and safe for concurrent use. Close it.
type Checkouts struct {
	mu    sync.Mutex
	repos map[string]*git.Repo
}

// Open returns the checkout of an absolute folder. It is nil outside git, and
// when git fails.
func (c *Checkouts) Open(ctx context.Context, dir string) (*Checkout, error) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	top := paths.Repository(dir)
	if top == "" {
		return nil, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.repos == nil {
		c.repos = map[string]*git.Repo{}
	}
	if c.repos[top] == nil {
		repo, err := git.Open(ctx, top)
		if err != nil {
			return nil, err
		}
		c.repos[top] = repo
	}
	return &Checkout{Repo: c.repos[top], Dir: paths.Name(top, dir), disk: config.Dir(dir)}, nil
}

// Close ends git's processes.
func (c *Checkouts) Close() {
	for _, repo := range c.repos {
		repo.Close()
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

// real returns a name as the repository spells it, past any links.
func (c *Checkout) real(name string) string {
	if resolved, err := filepath.EvalSymlinks(c.disk.Path(name)); err == nil {
		return paths.Name(c.Repo.Top, resolved)
	}
	return c.FromTop(name)
}

// Unheld reports whether a file has no author: git does not track it, and it is
// not new configuration. The downloaded ones have their version for a past.
func (c *Checkout) Unheld(name string) bool {
	return name != "" && !folders.InCache(name) && !c.holds(c.real(name))
}

// Ignores reports whether git would ignore a file of that name.
func (c *Checkout) Ignores(name string) bool { return c.Repo.Ignores(c.FromTop(name)) }

func (c *Checkout) holds(top string) bool {
	if c.Repo.Tracks(top) {
		return true
	}
	return isConfiguration(top) && !c.Repo.Excludes(top)
}

func isConfiguration(name string) bool {
	return config.IsSource(name) || path.Ext(strings.TrimSuffix(name, ".json")) == ".hcl"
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

// ChangedSince lists the repository's files that were added or edited after a commit.
func (c *Checkout) ChangedSince(commit string) (names []string) {
	for _, name := range c.Repo.ChangedSince(commit) {
		names = append(names, c.fromDir(name))
	}
	return names
}

// HoldsStack reports whether a folder, as seen from the top, has a configuration.
func (c *Checkout) HoldsStack(dir string) bool {
	listed, _ := git.Tree{Repo: c.Repo, Commit: "HEAD"}.ReadDir(dir)
	onDisk, _ := c.disk.ReadDir(c.fromDir(dir))
	// A sparse checkout leaves out what the index still has.
	tracked := slices.DeleteFunc(listed, func(name string) bool { return c.Repo.Staged(path.Join(dir, name)) == "" })
	return slices.ContainsFunc(slices.Concat(tracked, onDisk), isStackFile)
}

func isStackFile(name string) bool {
	return config.IsSource(name) || strings.HasPrefix(path.Base(name), "terragrunt.hcl")
}
