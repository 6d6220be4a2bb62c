package scratch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// MoveInState runs `state mv` on the copy of the state, for each pair of addresses.
// It lasts until restore is called, which is due even after an error.
func (l *Lab) MoveInState(ctx context.Context, moves [][2]string) (restore func() error, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	s := l.control
	path := filepath.Join(l.stateDir(), s.WorkspaceName(), "terraform.tfstate")
	stored, err := os.ReadFile(path)
	if err != nil {
		return func() error { return nil }, err
	}
	restore = func() error { return os.WriteFile(path, stored, 0o600) }
	if err := l.tree.reset(); err != nil {
		return restore, err
	}
	// The engine would put its backup in a workspace's usual folder, which the copy lacks.
	command := []string{"state", "mv", "-backup=" + filepath.Join(l.dir.Path, "moved.backup")}
	for _, move := range moves {
		if _, err := s.Run(ctx, slices.Concat(command, s.variableFlags("state"), move[:])...); err != nil {
			return restore, l.explain(ctx, s, failed(Rejected, err))
		}
	}
	return restore, nil
}
