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
	top := dir
	for ; ; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == filepath.Dir(top) {
			return nil
		}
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

// Scope is what belongs to a configuration.
type Scope struct {
	// Sources holds its own source files; Dirs the folders of its modules.
	Sources []*config.File
	Dirs    []string
	// Files holds the variable files in use and the data files that were read.
	Files []string
}

// holds reports whether an edit of that file is an edit of the configuration.
func (s Scope) holds(name string) bool {
	inModule := slices.Contains(s.Dirs, path.Dir(name))
	switch {
	case name == lockfile.Name, slices.ContainsFunc(s.Sources, func(file *config.File) bool { return file.Name == name }):
		return true
	case slices.ContainsFunc(s.Files, func(file string) bool { return name == file || file != "." && strings.HasPrefix(name, file+"/") }):
		return true
	case config.IsSource(name):
		return inModule
	case config.IsVarFile(name):
		return path.Dir(name) == "." && config.IsAutoVarFile(name)
	case path.Ext(name) == ".md", path.Ext(name) == ".hcl", strings.Contains(name, ".planblame/"):
		return false
	}
	return s.mentions(name)
}

// mentions reports whether a source names the file, or a folder around it that
// is not a module's.
func (s Scope) mentions(name string) bool {
	for ; name != "." && path.Base(name) != ".." && !slices.Contains(s.Dirs, name); name = path.Dir(name) {
		for _, file := range s.Sources {
			if source := string(file.Source); strings.Contains(source, path.Base(name)+`"`) {
				return true
			}
		}
	}
	return false
}

// IsDirty reports whether the configuration has uncommitted edits.
func (c *Checkout) IsDirty(scope Scope) bool {
	for name := range c.Repo.Modified {
		if scope.holds(c.fromDir(name)) {
			return true
		}
	}
	return slices.ContainsFunc(scope.Sources, func(file *config.File) bool {
		top := c.FromTop(file.Name)
		_, err := os.Stat(c.disk.Path(file.Name))
		return err == nil && !c.Repo.Tracks(top) && !c.Repo.Excludes(top)
	})
}

// maxHistory bounds how far back an older edit is looked for.
const maxHistory = 300

// touching lists the commits that edit the configuration, newest first.
func (c *Checkout) touching(scope Scope) []git.Commit {
	var paths []string
	for _, name := range slices.Concat(scope.Dirs, scope.Files) {
		if top := c.FromTop(name); top != ".." && !strings.HasPrefix(top, "../") && !path.IsAbs(top) && !isInstalled(top) {
			paths = append(paths, top)
		}
	}
	holds := map[string]bool{}
	commits := slices.DeleteFunc(c.Repo.Log(paths), func(commit git.Commit) bool {
		return !slices.ContainsFunc(commit.Files, func(name string) bool {
			if _, known := holds[name]; !known {
				holds[name] = scope.holds(c.fromDir(name))
			}
			return holds[name]
		})
	})
	return commits[:min(len(commits), maxHistory)]
}
