package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// copyConfiguration fills the tree with all that a plan may read.
func (l *Lab) copyConfiguration(ctx context.Context) error {
	dir := l.user.Dir
	top, isGit := topOf(dir)
	c := &copier{tree: l.tree, dir: dir, top: top, dataDir: l.user.DataDir(), seen: map[string]bool{}}
	for _, path := range l.needed(top) {
		if err := c.add(ctx, paths.Resolve(dir, path)); err != nil {
			return err
		}
	}
	if err := c.addMentioned(ctx); err != nil {
		return err
	}
	if isGit {
		if err := c.addIfSmall(ctx, top); err != nil {
			return err
		}
	}
	if l.user.IsTerragrunt() {
		if err := l.copyCachedStates(c.seen); err != nil {
			return err
		}
	}
	if isGit && l.user.IsTerragrunt() {
		if err := l.markRepository(top); err != nil {
			return err
		}
	}
	return l.confineManifest()
}

// copyCachedStates keeps the outputs of dependencies that have no backend, and
// so hold their state in a cache. Terragrunt takes it from the unit's folder.
func (l *Lab) copyCachedStates(copied map[string]bool) error {
	for path := range copied {
		unit := filepath.Dir(path)
		if filepath.Base(path) != "terragrunt.hcl" || unit == l.user.Dir {
			continue
		}
		cache := engine.CachedWorkDir(unit, l.user.Env())
		if cache == "" {
			continue
		}
		if state, err := os.ReadFile(filepath.Join(cache, "terraform.tfstate")); err == nil {
			if err := l.tree.write(filepath.Join(l.tree.copyOf(unit), "terraform.tfstate"), state); err != nil {
				return err
			}
		}
	}
	return nil
}

// needed lists what must be copied whatever its size.
func (l *Lab) needed(top string) []string {
	paths := slices.Concat([]string{"."}, l.options.Include, []string{filepath.Join(l.user.DataDir(), folders.Modules)})
	for _, flag := range l.flags {
		if namesFile(flag) {
			paths = append(paths, flag.Value)
		}
	}
	if !l.user.IsTerragrunt() {
		for _, module := range readManifest(manifestPath(l.user)) {
			paths = append(paths, module.Dir)
		}
		return paths
	}
	for dir := l.user.Dir; dir != top; { // What find_in_parent_folders can find.
		dir = filepath.Dir(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() && isSetting(entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

func isSetting(name string) bool {
	pinsTool := strings.HasSuffix(name, "-version") || name == ".tool-versions"
	return pinsTool || slices.Contains([]string{".hcl", ".json", ".yaml", ".yml", ".tfvars"}, filepath.Ext(name))
}

// topOf returns the root of dir's git repository, or else the highest folder
// above it with a file that Terragrunt might include.
func topOf(dir string) (top string, isGit bool) {
	top = dir
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if paths.Exists(filepath.Join(dir, ".git")) {
			return dir, true
		}
		entries, _ := os.ReadDir(dir)
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".hcl" }) {
			top = dir
		}
	}
	return top, false
}

// markRepository makes an empty repository, for Terragrunt's get_repo_root.
func (l *Lab) markRepository(top string) error {
	git := filepath.Join(l.tree.copyOf(top), ".git")
	return errors.Join(
		l.tree.write(filepath.Join(git, "HEAD"), []byte("ref: refs/heads/main\n")),
		os.MkdirAll(filepath.Join(git, "objects"), 0o700),
		os.MkdirAll(filepath.Join(git, "refs"), 0o700),
	)
}
