package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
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
	case !info.Mode().IsRegular() || isProvider(info) || paths.Exists(target):
		return nil
	}
	mayNameFiles := config.IsSource(filepath.Base(path)) || filepath.Ext(path) == ".hcl"
	if mayNameFiles && !paths.Within(c.dataDir, path) {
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
	needed := paths.Within(c.dir, path) || paths.Within(c.dataDir, path)
	if needed && !paths.Within(destination, c.dir) {
		err = c.add(ctx, destination)
	} else {
		err = c.addIfSmall(ctx, destination)
	}
	if err != nil || !paths.Exists(c.tree.copyOf(destination)) {
		return err
	}
	link := c.tree.copyOf(path)
	if paths.Exists(link) { // A folder, made for a path that leads through the link.
		return c.addEntries(ctx, path)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(link))
	if err != nil {
		return err
	}
	return os.Symlink(paths.Relative(parent, c.tree.copyOf(destination)), link)
}

func (c *copier) skips(path string) bool {
	name := filepath.Base(path)
	ofEngine := path == c.dataDir || folders.IsCache(name) || name == ".terraform.tfstate.lock.info"
	return ofEngine || name == ".git" || strings.HasPrefix(name, private.Prefix)
}

func isProvider(info fs.FileInfo) bool {
	return strings.HasPrefix(info.Name(), "terraform-provider-") && info.Size() > 1<<20
}

func (c *copier) addIfSmall(ctx context.Context, path string) error {
	files, size := 0, int64(0)
	small := true
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		addsNothing := c.seen[name] || c.skips(name)
		if entry.IsDir() && addsNothing {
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
	var found []string
	for _, base := range bases {
		path := filepath.Join(base, name)
		if !paths.Exists(path) { // It may be the start of a name.
			path = filepath.Dir(path)
		}
		if !paths.Within(path, c.dir) && !c.skips(path) {
			found = append(found, path)
		}
	}
	return found
}
