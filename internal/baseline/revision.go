package baseline

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/baseline/git"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// At returns the folder with every edit after a commit taken back; "" is the time
// before the first. A folder that was renamed since is followed.
func (c *Checkout) At(commit string) Version {
	if commit == "" {
		return Version{Files: &config.Overlay{}}
	}
	return Version{Commit: commit, Files: &revision{Checkout: c, commit: commit}}
}

// revision differs from the disk only in what has an author. All else is as it is
// today: ignored and outside files, checkout filters, a sparse checkout's gaps
// and submodules' working trees.
type revision struct {
	*Checkout
	commit string
	// then is the folder's name at the commit, once it is known.
	then string
}

func (r *revision) tree() git.Tree {
	if r.then == "" {
		r.then = r.nameAt(r.commit)
	}
	return git.Tree{Repo: r.Repo, Commit: r.commit, Dir: r.then}
}

func (c *Checkout) nameAt(commit string) string {
	listed, _ := git.Tree{Repo: c.Repo, Commit: commit}.ReadDir(c.Dir)
	if slices.ContainsFunc(listed, isStackFile) || c.Repo.Excludes(c.Dir) {
		return c.Dir
	}
	if from := c.Repo.RenamedFrom(commit, c.Dir, isStackFile); from != "" && !c.HoldsStack(from) {
		return from
	}
	return c.Dir
}

func (r *revision) ReadFile(name string) ([]byte, error) {
	if path.IsAbs(name) {
		return r.disk.ReadFile(name)
	}
	top := r.real(name)
	if was, now, moved := r.submoduleTrees(top); moved {
		return r.readInSubmodule(name, was, now)
	}
	id, content, err := r.tree().Blob(name)
	switch {
	case path.Base(name) == lockfile.Name:
		// Not even an ignored one tells which versions were applied.
		return content, err
	case r.isUnedited(name, id):
		return r.disk.ReadFile(name)
	case err != nil, isConfiguration(name):
		return content, err
	}
	if filtered, err := r.Repo.Filtered(id, top); err == nil {
		return filtered, nil
	}
	return content, nil
}

// isUnedited reports whether nobody has touched a file since it was that blob,
// which is "" if the commit lacks the file.
func (r *revision) isUnedited(name, blob string) bool {
	top, onDisk := r.real(name), paths.Exists(r.disk.Path(name))
	switch staged := r.Repo.Staged(top); {
	case staged != "":
		return staged == blob || !onDisk
	case r.holds(top):
		return false
	}
	return onDisk || blob == ""
}

// submoduleTrees returns the place of a name in its submodule at the commit and
// today, if somebody moved the pointer and both can be read.
func (r *revision) submoduleTrees(top string) (was, now git.Tree, moved bool) {
	submodule, dir := r.Repo.Submodule(top)
	if submodule == nil {
		return was, now, false
	}
	inside := path.Clean("." + strings.TrimPrefix(top, dir))
	was = git.Tree{Repo: submodule, Commit: submodule.Resolve(r.tree().Pointer(r.fromDir(dir))), Dir: inside}
	now = git.Tree{Repo: submodule, Commit: submodule.Resolve("HEAD"), Dir: inside}
	return was, now, was.Commit != "" && was.Commit != now.Commit
}

func (r *revision) readInSubmodule(name string, was, now git.Tree) ([]byte, error) {
	then, content, err := was.Blob(".")
	if today, _, _ := now.Blob("."); today == then {
		return r.disk.ReadFile(name)
	}
	return content, err
}

func (r *revision) ReadDir(name string) ([]string, error) {
	today, err := r.disk.ReadDir(name)
	if path.IsAbs(name) {
		return today, err
	}
	tree, dir := r.tree(), name
	was, _, inSubmodule := r.submoduleTrees(r.real(name))
	if inSubmodule {
		tree, dir = was, "."
	}
	then, _ := tree.ReadDir(dir)
	sorted := slices.Sorted(slices.Values(today))
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(then, today))))
	names = slices.DeleteFunc(names, func(entry string) bool {
		_, inThen := slices.BinarySearch(then, entry)
		_, inToday := slices.BinarySearch(sorted, entry)
		switch {
		case entry == ".git/", folders.InCache(entry):
			return true
		case inThen && inToday, strings.HasSuffix(entry, "/"):
			return false
		}
		_, err := r.ReadFile(path.Join(name, entry))
		return err != nil
	})
	if len(names) == 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return names, nil
}
