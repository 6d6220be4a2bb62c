// Package private makes temporary folders for plans and state, which hold secrets.
package private

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/planblame/planblame/internal/engine/process"
)

// Prefix starts the name of every private folder.
const Prefix = "planblame-run-"

// ownerFile stays locked while the folder's owner lives.
const ownerFile = ".owner"

// Dir is a folder that only this user can enter. It is removed by Close, or
// when this process is killed, or failing both by the next run.
type Dir struct {
	// Path is absolute and free of links.
	Path  string
	close func() error
}

// New makes a folder in env's temporary folder.
func New(env process.Env) (*Dir, error) {
	sweep(env.TempDir())
	dir, err := create(env.TempDir())
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to a writable one", err)
	}
	return dir, nil
}

// Close removes the folder. It may be called again.
func (d *Dir) Close() error { return d.close() }

func create(parent string) (*Dir, error) {
	parent, err := filepath.Abs(parent)
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(parent, Prefix)
	if err != nil {
		return nil, err
	}
	owner, err := os.Create(filepath.Join(path, ownerFile))
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	// Content tells sweep that the lock was taken. Without it, the folder is never swept.
	if lock(owner) {
		fmt.Fprintln(owner, os.Getpid())
	}
	dismissJanitor := process.RemoveIfKilled(path)
	return &Dir{path, sync.OnceValue(func() error {
		defer dismissJanitor()
		owner.Close()
		return os.RemoveAll(path)
	})}, nil
}

// sweep removes the folders of runs that died with their janitor.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if matched, _ := filepath.Match(Prefix+"[0-9]*", entry.Name()); matched && entry.IsDir() && abandoned(path) {
			os.RemoveAll(path)
		}
	}
}

func abandoned(dir string) bool {
	owner, err := os.OpenFile(filepath.Join(dir, ownerFile), os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer owner.Close()
	info, err := owner.Stat()
	return err == nil && info.Size() > 0 && lock(owner)
}
