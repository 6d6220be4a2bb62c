package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/private"
)

// A repository within these limits is copied whole, since no scan finds every
// file that a configuration reads. They also bound each folder that is only guessed at.
const (
	smallFiles = 3000
	smallBytes = 64 << 20
)

// copier copies files into the tree, with the targets of their links.
type copier struct {
	tree *tree
	// dir is the configuration's folder, and top that of its repository.
	dir, top string
	dataDir  string
	seen     map[string]bool
	// unscanned holds the configuration files whose paths are yet to be followed.
	unscanned []string
}

func (l *Lab) copyConfiguration(ctx context.Context) error {
	dir := l.user.Dir
	top, isGit := topOf(dir)
	c := &copier{tree: l.tree, dir: dir, top: top, dataDir: l.user.DataDir(), seen: map[string]bool{}}
	for _, path := range l.needed(top) {
		if err := c.add(ctx, resolve(dir, path)); err != nil {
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
	paths := slices.Concat([]string{"."}, l.options.Include, []string{filepath.Join(l.user.DataDir(), "modules")})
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
	return slices.Contains([]string{".hcl", ".json", ".yaml", ".yml", ".tfvars"}, filepath.Ext(name)) ||
		strings.HasSuffix(name, "-version") || name == ".tool-versions"
}

// topOf returns the root of dir's git repository, or else the highest folder
// above it with a file that Terragrunt might include.
func topOf(dir string) (top string, isGit bool) {
	top = dir
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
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

// add copies a file or folder. What is missing or unreadable is left for the
// engine to report, should it need it.
func (c *copier) add(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil || c.seen[path] {
		return err
	}
	c.seen[path] = true
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	target := c.tree.copyOf(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return c.addEntries(ctx, path)
	case info.Mode()&fs.ModeSymlink != 0:
		return c.addLink(ctx, path)
	case !info.Mode().IsRegular() || isProvider(info) || exists(target):
		return nil
	}
	if (isConfiguration(path) || filepath.Ext(path) == ".hcl") && !within(c.dataDir, path) {
		c.unscanned = append(c.unscanned, path)
	}
	if err := copyFile(path, target, info); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (c *copier) addEntries(ctx context.Context, dir string) error {
	if err := os.MkdirAll(c.tree.copyOf(dir), 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !c.skips(path) {
			if err := c.add(ctx, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// addLink points the link at a copy of its target, so nothing written to it
// reaches the user's file.
func (c *copier) addLink(ctx context.Context, path string) error {
	destination, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	if needed := within(c.dir, path) || within(c.dataDir, path); needed && !within(destination, c.dir) {
		err = c.add(ctx, destination)
	} else {
		err = c.addIfSmall(ctx, destination)
	}
	if err != nil || !exists(c.tree.copyOf(destination)) {
		return err
	}
	link := c.tree.copyOf(path)
	if exists(link) { // A folder, made for a path that leads through the link.
		return c.addEntries(ctx, path)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(link))
	if err != nil {
		return err
	}
	return os.Symlink(relative(parent, c.tree.copyOf(destination)), link)
}

func (c *copier) skips(path string) bool {
	name := filepath.Base(path)
	return path == c.dataDir || strings.HasPrefix(name, private.Prefix) ||
		slices.Contains([]string{".git", ".terraform", engine.TerragruntCache, ".terraform.tfstate.lock.info"}, name)
}

func isProvider(info fs.FileInfo) bool {
	return strings.HasPrefix(info.Name(), "terraform-provider-") && info.Size() > 1<<20
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c *copier) addIfSmall(ctx context.Context, path string) error {
	files, size := 0, int64(0)
	small := true
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if entry.IsDir() && (c.seen[name] || c.skips(name)) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !isProvider(info) {
			files, size = files+1, size+info.Size()
		}
		if small = files <= smallFiles && size <= smallBytes; !small {
			return fs.SkipAll
		}
		return nil
	})
	if !small {
		return nil
	}
	return c.add(ctx, path)
}

// mention matches the literal part of a path that climbs out of its folder or
// follows an interpolation, as in "${get_repo_root()}/modules/net".
var mention = regexp.MustCompile(`(?:"(\.\./)|\}/)([^"$*?{}\n]*)`)

// addMentioned copies what the configuration's files name, and what that
// names in turn: modules, templates, dependencies, other stacks' state.
func (c *copier) addMentioned(ctx context.Context) error {
	for len(c.unscanned) > 0 {
		file := c.unscanned[0]
		c.unscanned = c.unscanned[1:]
		text, _ := os.ReadFile(file)
		for _, match := range mention.FindAllSubmatch(text, -1) {
			for _, path := range c.places(file, string(match[1])+string(match[2])) {
				if err := c.addIfSmall(ctx, path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// places returns what a path in a file may stand for, short of a folder above the configuration.
func (c *copier) places(file, name string) []string {
	bases := []string{filepath.Dir(file), c.dir}
	if filepath.IsLocal(name) {
		bases = append(bases, c.top)
	}
	var paths []string
	for _, base := range bases {
		path := filepath.Join(base, name)
		if !exists(path) { // It may be the start of a name.
			path = filepath.Dir(path)
		}
		if !within(path, c.dir) && !c.skips(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
