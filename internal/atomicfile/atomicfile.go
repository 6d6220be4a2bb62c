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
	"slices"

	"github.com/planblame/planblame/internal/paths"
)

// ErrChanged means that a file is no longer as it was read.
var ErrChanged = errors.New("it changed meanwhile, so it was left alone; run the command again")

// Write makes content the file's. It keeps the mode and the owner, writes through
// a symbolic link, and creates the folders on the way.
func Write(path string, content []byte) error {
	s, err := stage(path, content)
	if err == nil {
		err = s.commit()
	}
	s.discard()
	return err
}

// Replace is Write for files, named from dir, that must still hold what is
// expected; nil means that one must not exist. It writes all or none.
func Replace(dir string, expected, contents map[string][]byte) error {
	return ReplaceIf(dir, expected, contents, func() error { return nil })
}

// ReplaceIf is Replace that puts everything back unless accept, which is called
// with the new files in place, returns nil.
func ReplaceIf(dir string, expected, contents map[string][]byte, accept func() error) (err error) {
	names := slices.Sorted(maps.Keys(contents))
	var all []*staged
	written := 0
	defer func() {
		for i, s := range slices.Backward(all) {
			if err != nil && i < written {
				err = errors.Join(err, s.restore(expected[names[i]]))
			}
			s.discard()
		}
	}()
	for _, name := range names {
		s, err := stage(paths.Resolve(dir, name), contents[name])
		if all = append(all, s); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := check(paths.Resolve(dir, name), expected[name]); err != nil {
			return err
		}
	}
	for _, s := range all {
		if err := s.commit(); err != nil {
			return err
		}
		written++
	}
	return accept()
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
