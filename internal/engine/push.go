package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/folders"
)

// CheckPush says why the state cannot be pushed under a lock, or returns nil.
func (w *Workspace) CheckPush(planFlags []string) error {
	forPlan, _ := w.EnvFlags("plan") // Planning reports flags that cannot be read.
	forApply, _ := w.EnvFlags("apply")
	given, _ := ParseFlags(planFlags)
	for _, flag := range slices.Concat(forPlan, forApply, given) {
		if locks, _ := strconv.ParseBool(cmp.Or(flag.Value, "true")); flag.Name == "lock" && !locks {
			return errors.New("-lock=false turns locking off")
		}
		if flag.Name == "state" || flag.Name == "state-out" {
			return fmt.Errorf("-%s names a state that is not the backend's", flag.Name)
		}
	}
	if backend := w.backend(); !w.locks(backend) {
		return fmt.Errorf("the %s backend is not set up to lock the state", backend.Type)
	}
	return nil
}

// locks is false for a backend that it does not know.
func (w *Workspace) locks(b backend) bool {
	switch b.Type {
	case "local", "azurerm", "cloud", "cos", "gcs", "kubernetes", "oci", "pg", "remote":
		return true
	case "s3":
		return b.Config["use_lockfile"] == true || b.text("dynamodb_table") != ""
	case "http":
		return cmp.Or(b.text("lock_address"), w.env.Get("TF_HTTP_LOCK_ADDRESS")) != ""
	case "consul":
		return b.Config["lock"] != false
	case "oss":
		return b.text("tablestore_table") != ""
	}
	return false
}

// PushState stores a state file, which reaches the engine through a pipe. The
// engine takes the lock, and refuses a serial that is not higher than the stored
// one. It does not wait for the lock, since it would write over a state that
// the holder has emptied, whatever the serial. It is never killed.
func (w *Workspace) PushState(ctx context.Context, stateFile []byte, planFlags []string) error {
	if backend := w.backend(); backend.Type == "local" {
		// The backup is the state from before the apply, and a push would replace it.
		path := w.localStatePath(backend) + ".backup"
		if backup, err := os.ReadFile(path); err == nil {
			defer func() { _ = atomicfile.Write(path, backup) }()
		}
	}
	args := slices.Concat([]string{"state", "push", "-lock=true", "-lock-timeout=0s"}, w.EarlyVariables("state", planFlags), []string{"-"})
	command := w.command(w.quiet(), args...)
	command.Stdin, command.Grace = bytes.NewReader(stateFile), 0
	return w.run(ctx, "state push", command)
}

func (w *Workspace) localStatePath(b backend) string {
	path := cmp.Or(b.text("path"), "terraform.tfstate")
	if name := w.WorkspaceName(); name != "default" {
		path = filepath.Join(cmp.Or(b.text("workspace_dir"), folders.Workspaces), name, "terraform.tfstate")
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.WorkDir(), path)
}
