package private

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planblame/planblame/internal/engine/process"
)

func TestNewSweepsOnlyDeadRuns(t *testing.T) {
	env := process.Env{"TMPDIR=" + t.TempDir()}
	live, err := New(env)
	if err != nil {
		t.Fatal(err)
	}
	defer live.Close()
	plant := func(name, owner string) string {
		dir := filepath.Join(env.TempDir(), name)
		if os.Mkdir(dir, 0o700) != nil || os.WriteFile(filepath.Join(dir, ownerFile), []byte(owner), 0o600) != nil {
			t.Fatal("cannot make", dir)
		}
		return dir
	}
	stays := map[string]bool{live.Path: true, plant(Prefix+"1", "1"): false, plant(Prefix+"2", ""): true, plant("other", "1"): true}
	next, err := New(env)
	if err != nil {
		t.Fatal(err)
	}
	defer next.Close()
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
