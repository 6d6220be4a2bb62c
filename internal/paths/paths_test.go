package paths_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planblame/planblame/internal/paths"
)

func TestRealNameFollowsLinks(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"stack", "shared"} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"stack/modules": "../shared", "alias": "stack"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	for name, want := range map[string]string{"modules": "../shared", "modules/new/a.tf": "../shared/new/a.tf", "main.tf": "main.tf"} {
		if got := paths.RealName(filepath.Join(root, "alias"), name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
