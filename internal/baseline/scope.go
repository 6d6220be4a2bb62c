package baseline

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/lockfile"
)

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
			if bytes.Contains(file.Source, []byte(path.Base(name)+`"`)) {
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
