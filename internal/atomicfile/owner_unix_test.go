//go:build unix

package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/planblame/planblame/internal/atomicfile"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	const owner, group = 1234, 5678
	path := filepath.Join(t.TempDir(), "a")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chown(path, owner, group)); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	if err := atomicfile.Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != owner || stat.Gid != group {
		t.Errorf("it belongs to %d:%d", stat.Uid, stat.Gid)
	}
}
