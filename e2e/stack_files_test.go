package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func (s *stack) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	s.check(err)
	return string(data)
}

func (s *stack) write(name, content string) {
	s.t.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.check(os.WriteFile(s.path(name), []byte(content), 0o644))
}

// edit replaces text that must occur exactly once.
func (s *stack) edit(name, from, to string) {
	s.t.Helper()
	content := s.read(name)
	if n := strings.Count(content, from); n != 1 {
		s.t.Fatalf("%s holds %q %d times, want once", name, from, n)
	}
	s.write(name, strings.Replace(content, from, to, 1))
}

// snapshot describes every entry of the repository, with .git and ignored
// files, so that comparing two snapshots shows any change.
func (s *stack) snapshot() map[string]string {
	s.t.Helper()
	tree := map[string]string{}
	s.check(filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			tree[filepath.ToSlash(strings.TrimPrefix(path, s.root))], err = describe(path, entry)
		}
		return err
	}))
	return tree
}

func describe(path string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	switch {
	case err != nil:
		return "", err
	case info.Mode().IsRegular():
		data, err := os.ReadFile(path)
		return fmt.Sprintf("%v %x", info.Mode(), sha256.Sum256(data)), err
	case info.Mode()&fs.ModeSymlink != 0:
		return os.Readlink(path)
	}
	return info.Mode().String(), nil
}

// publishModule moves a folder out of the stack into a git repository of its
// own, tagged v1.0.0, and returns a module source for it. Git maps the source's
// URL to that repository, so the source is the same in every run.
func (s *stack) publishModule(folder string) string {
	s.t.Helper()
	repo := filepath.Join(s.t.TempDir(), "module")
	s.check(os.Rename(s.path(folder), repo))
	s.must("git", "-C", repo, "init", "--quiet", "--initial-branch=main")
	s.must("git", "-C", repo, "add", "--all")
	s.must("git", "-C", repo, "commit", "--quiet", "--message", "Release 1.0.0")
	s.must("git", "-C", repo, "tag", "v1.0.0")

	url := "file:///published/" + filepath.Base(folder)
	s.must("git", "config", "--global", "url.file://"+filepath.ToSlash(repo)+".insteadOf", url)
	return "git::" + url + "?ref=v1.0.0"
}
