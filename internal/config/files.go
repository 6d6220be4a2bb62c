// Package config loads a configuration, evaluates one argument of one instance
// at a time, and says what that argument reads and where it is written.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// Files is one version of a configuration's folder and its surroundings. Names
// use slashes, are relative to the folder, and may start with "../".
type Files interface {
	ReadFile(name string) ([]byte, error)
	// ReadDir lists a folder in name order; the names of folders end in a slash.
	ReadDir(name string) ([]string, error)
}

// Dir is the Files of a folder on disk.
type Dir string

// Path returns where name is on disk.
func (d Dir) Path(name string) string { return paths.Resolve(string(d), name) }

// maxFileBytes limits a source or data file.
const maxFileBytes = 1 << 30

// ReadFile reads regular files only, so that a device or pipe cannot stall it.
func (d Dir) ReadFile(name string) ([]byte, error) {
	info, err := os.Stat(d.Path(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errNotRegular}
	}
	if info.Size() > maxFileBytes {
		return nil, &fs.PathError{Op: "read", Path: name, Err: funcs.ErrTooLarge}
	}
	return os.ReadFile(d.Path(name))
}

var errNotRegular = errors.New("not a regular file")

// ReadDir implements Files.
func (d Dir) ReadDir(name string) ([]string, error) {
	entries, err := os.ReadDir(d.Path(name))
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	return names, err
}

// Overlay is Files held in memory, over other Files that may be nil. A nil
// content hides the file below.
type Overlay struct {
	Contents map[string][]byte
	Below    Files
}

// ReadFile implements Files.
func (o *Overlay) ReadFile(name string) ([]byte, error) {
	content, held := o.Contents[path.Clean(name)]
	switch {
	case content != nil:
		return content, nil
	case held || o.Below == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return o.Below.ReadFile(name)
}

// ReadDir implements Files.
func (o *Overlay) ReadDir(name string) (names []string, err error) {
	err = fs.ErrNotExist
	if o.Below != nil {
		names, err = o.Below.ReadDir(name)
	}
	dir := path.Clean(name)
	names = slices.Clone(names)
	for file, content := range o.Contents {
		if path.Dir(file) != dir {
			continue
		}
		names = slices.DeleteFunc(names, func(listed string) bool { return listed == path.Base(file) })
		if content != nil {
			names, err = append(names, path.Base(file)), nil
		}
	}
	slices.Sort(names)
	return names, err
}

// maxWalk is the most files that Walk lists in full. It stops at one more.
const maxWalk = 100_000

// Walk lists the files below dir, relative to it, without the folders that
// git and the engines keep.
func Walk(files Files, dir string) (found []string) {
	var visit func(sub string)
	visit = func(sub string) {
		names, _ := files.ReadDir(path.Join(dir, sub))
		for _, name := range names {
			switch {
			case len(found) > maxWalk, name == ".git/", folders.IsCache(strings.TrimSuffix(name, "/")):
			case strings.HasSuffix(name, "/"):
				visit(sub + name)
			default:
				found = append(found, sub+name)
			}
		}
	}
	visit("")
	return found
}
