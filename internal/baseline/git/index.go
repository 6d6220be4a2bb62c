package git

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// entry is one name in the index. A folder above a tracked file has the zero entry.
type entry struct {
	id        string
	submodule bool
}

const submoduleMode = "160000"

func (r *Repo) readIndex() map[string]entry {
	index := map[string]entry{}
	for _, record := range r.records("ls-files", "-z", "--stage") {
		details, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(details); len(fields) > 1 {
			index[name] = entry{id: fields[1], submodule: fields[0] == submoduleMode}
		}
		for dir := path.Dir(name); ; dir = path.Dir(dir) {
			if _, seen := index[dir]; seen {
				break
			}
			index[dir] = entry{}
		}
	}
	return index
}

// readModified lists what differs from HEAD; the value tells whether the work
// tree differs from the index too.
func (r *Repo) readModified() map[string]bool {
	modified := map[string]bool{}
	for _, record := range r.records("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty") {
		if len(record) > 3 {
			modified[record[3:]] = record[1] != ' '
		}
	}
	return modified
}

func (r *Repo) readIgnored() map[string]bool {
	ignored := map[string]bool{}
	for _, name := range r.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") {
		ignored[strings.TrimSuffix(name, "/")] = true
	}
	return ignored
}

// Tracks reports whether the index has that file, or a file below that folder.
func (r *Repo) Tracks(name string) bool {
	_, tracked := r.index()[name]
	return tracked
}

// Staged returns the blob that a file in the work tree is a checkout of. It is ""
// if the file is untracked, or was edited since.
func (r *Repo) Staged(name string) string {
	if r.modified()[name] {
		return ""
	}
	return r.index()[name].id
}

// Tracked yields the tracked files.
func (r *Repo) Tracked(yield func(string) bool) {
	for name, entry := range r.index() {
		if entry.id != "" && !yield(name) {
			return
		}
	}
}

// Modified yields the tracked files that differ from HEAD.
func (r *Repo) Modified(yield func(string) bool) {
	for name := range r.modified() {
		if !yield(name) {
			return
		}
	}
}

// ChangedSince lists the files that were added or edited after a commit,
// committed or not, less the ignored ones.
func (r *Repo) ChangedSince(commit string) []string {
	// Unlike diff, diff-index never refreshes the index. It may list too much.
	edited := r.records("diff-index", "-z", "--name-only", "--no-renames", "--diff-filter=d", commit, "--")
	return slices.Concat(edited, r.records("ls-files", "-z", "--others", "--exclude-standard"))
}

// Excludes reports whether the repository cannot have a history of that name:
// it is ignored, outside the work tree, or in a submodule.
func (r *Repo) Excludes(name string) bool {
	if !filepath.IsLocal(name) {
		return true
	}
	if r.Tracks(name) {
		return false
	}
	for dir := name; dir != "."; dir = path.Dir(dir) {
		if r.ignored()[dir] || r.index()[dir].submodule {
			return true
		}
	}
	return false
}

// Ignores reports whether an ignore rule matches a name, whether or not there is such a file.
func (r *Repo) Ignores(name string) bool {
	// This command refuses the literal pathspecs that all others get.
	_, err := r.run("--no-literal-pathspecs", "check-ignore", "--quiet", "--", "./"+name)
	return err == nil
}

// Submodule returns the submodule around a name and its folder, or "". The
// repository is nil unless it is checked out at the commit that the index names.
func (r *Repo) Submodule(name string) (submodule *Repo, dir string) {
	for dir = name; !r.index()[dir].submodule; dir = path.Dir(dir) {
		if dir == path.Dir(dir) {
			return nil, ""
		}
	}
	open, _ := r.submodules.LoadOrStore(dir, sync.OnceValue(func() *Repo {
		opened, err := Open(r.ctx, filepath.Join(r.Top, filepath.FromSlash(dir)))
		if err != nil || opened.Resolve("HEAD") != r.index()[dir].id {
			return nil
		}
		return opened
	}))
	return open.(func() *Repo)(), dir
}
