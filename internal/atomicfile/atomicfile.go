// Package atomicfile writes files so that a reader, or a crash, sees the old
// content or the new and never a part.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/paths"
)

// ErrChanged means that a file is no longer as it was read.
var ErrChanged = errors.New("it changed meanwhile, so it was left alone; run the command again")

// Write makes content the file's. It keeps the mode, writes through a symbolic
// link, and creates the folders on the way.
func Write(path string, content []byte) error {
	return write(path, content, func() error { return nil })
}

// Replace is Write for files, named from dir, that must still hold what is
// expected; nil means that one must not exist. It writes none unless all do.
func Replace(dir string, expected, contents map[string][]byte) error {
	names := slices.Sorted(maps.Keys(contents))
	for _, name := range names {
		if err := check(paths.Resolve(dir, name), expected[name]); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := write(paths.Resolve(dir, name), contents[name], func() error { return check(paths.Resolve(dir, name), expected[name]) }); err != nil {
			return err
		}
	}
	return nil
}

func check(path string, expected []byte) error {
	found, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return err
	case missing != (expected == nil), !bytes.Equal(found, expected):
		return fmt.Errorf("%s: %w", path, ErrChanged)
	}
	return nil
}

func write(path string, content []byte, unchanged func() error) error {
	target, err := resolve(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(target); err == nil {
		if mode = info.Mode().Perm(); !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not a regular file", path)
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	// The engines skip a name that starts with a dot.
	temp, err := os.CreateTemp(filepath.Dir(target), ".planblame-*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = unchanged()
	}
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

const maxLinks = 40

// resolve follows links, also to a file that does not exist yet.
func resolve(path string) (string, error) {
	for range maxLinks {
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // not a link
		}
		if !filepath.IsAbs(link) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			link = filepath.Join(dir, link)
		}
		path = link
	}
	return "", fmt.Errorf("cannot write %s: its symbolic links form a loop", path)
}
