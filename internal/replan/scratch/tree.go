package scratch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/paths"
)

// A tree holds copies of files under their whole absolute paths, so that
// every relative path between them still works. Each experiment runs in the
// same place, since paths can end up in a plan.
type tree struct {
	dir      string
	pristine string
	// root refuses to write through a link that leads out of the tree.
	root *os.Root
	// settled is a time so long before the snapshot that a file written
	// afterwards has a later one, however coarse the file system's clock.
	settled time.Time
}

func newTree(parent string) (*tree, error) {
	t := &tree{dir: filepath.Join(parent, "copy"), pristine: filepath.Join(parent, "pristine")}
	if err := os.Mkdir(t.dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(t.dir)
	if err != nil {
		return nil, err
	}
	t.root = root
	return t, nil
}

// copyOf returns the place of an absolute path in the tree.
func (t *tree) copyOf(path string) string {
	if paths.Within(t.dir, path) {
		return path
	}
	volume := filepath.VolumeName(path)
	return filepath.Join(t.dir, strings.ReplaceAll(volume, ":", ""), filepath.Clean(path[len(volume):]))
}

// untouched returns the place in the snapshot of a path in the tree.
func (t *tree) untouched(path string) string {
	return filepath.Join(t.pristine, paths.Relative(t.dir, path))
}

func (t *tree) write(path string, content []byte) error {
	name := paths.Relative(t.dir, path)
	if err := t.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return t.root.WriteFile(name, content, 0o600)
}

func (t *tree) remove(targets ...string) error {
	var errs []error
	for _, path := range targets {
		errs = append(errs, t.root.RemoveAll(paths.Relative(t.dir, path)))
	}
	return errors.Join(errs...)
}

func (t *tree) snapshot() error {
	t.settled = time.Now().Add(-3 * time.Second)
	return t.sync(t.dir, t.pristine)
}

func (t *tree) reset() error { return t.sync(t.pristine, t.dir) }

// sync makes to the same as from. It follows no link.
func (t *tree) sync(from, to string) error {
	source, err := os.Lstat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(to)
	}
	if err != nil {
		return err
	}
	target, err := os.Lstat(to)
	switch {
	case err != nil:
	case source.IsDir() && target.IsDir():
		return t.syncEntries(from, to)
	case looksSame(source, target) && source.ModTime().Before(t.settled):
		return nil
	default:
		if err := os.RemoveAll(to); err != nil {
			return err
		}
	}
	switch {
	case source.IsDir():
		if err := os.MkdirAll(to, 0o700); err != nil {
			return err
		}
		return t.syncEntries(from, to)
	case source.Mode()&fs.ModeSymlink != 0:
		link, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(link, to)
	case source.Mode().IsRegular():
		return copyFile(from, to, source)
	}
	return nil
}

func (t *tree) syncEntries(from, to string) error {
	names := map[string]bool{}
	for _, dir := range []string{from, to} {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			names[entry.Name()] = true
		}
	}
	for name := range names {
		if err := t.sync(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// copyFile makes a new file with the mode and time of the original: both end
// up in archives, and so in plans.
func copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Chmod(info.Mode().Perm()|0o600), target.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// looksSame compares two regular files without reading them.
func looksSame(a, b fs.FileInfo) bool {
	sameKind := a.Mode().IsRegular() && a.Mode() == b.Mode()
	return sameKind && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
