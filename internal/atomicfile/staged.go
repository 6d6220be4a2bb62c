package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/planblame/planblame/internal/paths"
)

// staged is a new content that is ready to take a file's place.
type staged struct {
	target, temp string
	content      []byte
	// inPlace is the open file, if it has an owner that a new one cannot be given.
	inPlace *os.File
	// made holds the folders that were created for it, innermost first.
	made []string
}

// stage does all that can fail short of the last step. Discard the result, even after an error.
func stage(path string, content []byte) (*staged, error) {
	s := &staged{content: content}
	if err := s.prepare(path); err != nil {
		return s, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return s, nil
}

func (s *staged) prepare(path string) (err error) {
	if s.target, err = resolve(path); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	info, missing := os.Stat(s.target)
	if missing == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return errors.New("it is not a regular file")
		}
	}
	for dir := filepath.Dir(s.target); !paths.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		s.made = append(s.made, dir)
	}
	if err := os.MkdirAll(filepath.Dir(s.target), 0o755); err != nil {
		return err
	}
	// The engines skip a name that starts with a dot.
	temp, err := os.CreateTemp(filepath.Dir(s.target), ".planblame-*.tmp")
	if err != nil {
		return err
	}
	s.temp = temp.Name()
	if missing == nil && ownLike(temp, info) != nil {
		s.inPlace, err = os.OpenFile(s.target, os.O_WRONLY, 0)
		return errors.Join(err, temp.Close())
	}
	_, err = temp.Write(s.content)
	return errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
}

func (s *staged) commit() error {
	if s.inPlace == nil {
		return os.Rename(s.temp, s.target)
	}
	_, err := s.inPlace.Write(s.content)
	return errors.Join(err, s.inPlace.Truncate(int64(len(s.content))), s.inPlace.Sync())
}

// restore takes a commit back. A nil content means that there was no file.
func (s *staged) restore(content []byte) error {
	if content == nil {
		return os.Remove(s.target)
	}
	return Write(s.target, content)
}

// discard removes what was made and is not in use: a folder that holds a file stays.
func (s *staged) discard() {
	if s.inPlace != nil {
		_ = s.inPlace.Close()
	}
	_ = os.Remove(s.temp)
	for _, dir := range s.made {
		_ = os.Remove(dir)
	}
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
	return "", errors.New("its symbolic links form a loop")
}
