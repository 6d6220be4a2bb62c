package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/planblame/planblame/internal/atomicfile"
)

func TestWriteKeepsTheLinkAndTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink("target", link)); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)
	if err := atomicfile.Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	after, _ := os.Stat(target)
	if _, err := os.Readlink(link); err != nil || string(content) != "new" || after.Mode() != before.Mode() {
		t.Errorf("got %q with mode %v; link: %v", content, after.Mode(), err)
	}
}

func TestReplaceWritesNothingIfAFileHasChanged(t *testing.T) {
	type files = map[string][]byte
	dir := t.TempDir()
	if err := atomicfile.Replace(dir, files{"new/b": {}}, files{"new/b": []byte("x")}); !errors.Is(err, atomicfile.ErrChanged) {
		t.Errorf("a deleted file: got %v", err)
	}
	if err := atomicfile.Replace(dir, nil, files{"new/b": []byte("one")}); err != nil {
		t.Fatal(err)
	}
	for _, expected := range [][]byte{nil, []byte("other")} {
		if err := atomicfile.Replace(dir, files{"new/b": expected}, files{"new/a": []byte("two"), "new/b": []byte("two")}); !errors.Is(err, atomicfile.ErrChanged) {
			t.Errorf("expecting %q: got %v", expected, err)
		}
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "new"))
	if content, _ := os.ReadFile(filepath.Join(dir, "new", "b")); string(content) != "one" || len(entries) != 1 {
		t.Errorf("got %q among %d files", content, len(entries))
	}
}

func TestReplaceIsAllOrNothing(t *testing.T) {
	type files = map[string][]byte
	for name, c := range map[string]struct {
		last    string
		refusal error
	}{"the last file cannot be written": {last: "z/b"}, "the result is refused": {"y", errors.New("no")}} {
		dir := t.TempDir()
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "a"), []byte("old"), 0o600), os.Symlink("nowhere/at/all", filepath.Join(dir, "z"))); err != nil {
			t.Skip(err)
		}
		contents := files{"a": []byte("new"), "made/anew/b": []byte("new"), c.last: []byte("new")}
		err := atomicfile.ReplaceIf(dir, files{"a": []byte("old")}, contents, func() error { return c.refusal })
		entries, _ := os.ReadDir(dir)
		if content, _ := os.ReadFile(filepath.Join(dir, "a")); err == nil || string(content) != "old" || len(entries) != 2 {
			t.Errorf("%s: got %q among %v, and %v", name, content, entries, err)
		}
	}
}
