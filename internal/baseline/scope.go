package baseline

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// Scope is what belongs to a configuration.
type Scope struct {
	// Sources holds its own source files; Dirs the folders of its modules.
	Sources []*config.File
	Dirs    []string
	// Files holds the variable files in use and the data files that were read.
	Files []string
}

// reads reports whether name is one of Files, or lies in one that is a folder.
func (s Scope) reads(name string) bool {
	return slices.ContainsFunc(s.Files, func(file string) bool {
		inFolder := file != "." && strings.HasPrefix(name, file+"/")
		return name == file || inFolder
	})
}

// holds reports whether an edit of that file is an edit of the configuration.
func (s Scope) holds(name string) bool {
	inModule := slices.Contains(s.Dirs, path.Dir(name))
	switch {
	case name == lockfile.Name, slices.ContainsFunc(s.Sources, func(file *config.File) bool { return file.Name == name }):
		return true
	case s.reads(name):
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
			if bytes.Contains(file.Source, []byte(path.Base(name)+`"`)) {
				return true
			}
		}
	}
	return false
}

// withLinks adds the files and submodules through which git holds the scope.
func (c *Checkout) withLinks(scope Scope) Scope {
	names := slices.Clone(scope.Files)
	for _, file := range scope.Sources {
		names = append(names, file.Name)
	}
	scope.Files = slices.Clone(scope.Files)
	for _, name := range names {
		target := c.real(name)
		if _, submodule := c.Repo.Submodule(target); submodule != "" {
			target = submodule
		}
		if target != c.FromTop(name) {
			scope.Files = append(scope.Files, c.fromDir(target))
		}
	}
	return scope
}

// Uncommitted lists the configuration's files that have uncommitted edits.
func (c *Checkout) Uncommitted(scope Scope) (names []string) {
	scope = c.withLinks(scope)
	for name := range c.Repo.Modified {
		if scope.holds(c.fromDir(name)) {
			names = append(names, c.fromDir(name))
		}
	}
	for _, file := range scope.Sources {
		top := c.real(file.Name)
		isNew := c.holds(top) && !c.Repo.Tracks(top) && paths.Exists(c.disk.Path(file.Name))
		if isNew || slices.Contains(names, c.fromDir(top)) {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pathsOf returns the scope as git's log takes it.
func (c *Checkout) pathsOf(scope Scope) (tops []string) {
	for _, name := range slices.Concat(scope.Dirs, scope.Files) {
		if top := c.FromTop(name); filepath.IsLocal(top) && !folders.InCache(top) {
			tops = append(tops, top)
		}
	}
	return tops
}

// maxHistory bounds how far back an older edit is looked for.
const maxHistory = 300

// touching lists the main line's commits that edit the configuration, newest first.
func (c *Checkout) touching(scope Scope) []git.Commit {
	scope = c.withLinks(scope)
	holds := map[string]bool{}
	return slices.DeleteFunc(c.Repo.Log(c.pathsOf(scope)), func(commit git.Commit) bool {
		return !slices.ContainsFunc(commit.Files, func(name string) bool {
			if _, known := holds[name]; !known {
				holds[name] = scope.holds(c.fromDir(name))
			}
			return holds[name]
		})
	})
}

// Graph lists the commits of every merged branch that may edit the configuration,
// newest first.
func (c *Checkout) Graph(scope Scope) []git.Commit {
	return c.Repo.Graph(c.pathsOf(c.withLinks(scope)))
}

// Between returns the versions after one commit and up to another that may edit the configuration, newest first.
func (c *Checkout) Between(from, to string, scope Scope) (versions []Version) {
	commits := c.Repo.Between(from, to, c.pathsOf(c.withLinks(scope)))
	for _, commit := range commits[:min(len(commits), maxHistory)] {
		versions = append(versions, c.At(commit))
	}
	return versions
}
