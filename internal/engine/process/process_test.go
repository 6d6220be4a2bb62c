//go:build unix

package process

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestChildWithNoGraceOutlivesThisProcess(t *testing.T) {
	if dir := os.Getenv("RUN_UNTIL_KILLED"); dir != "" {
		const script = `: >started; while [ ! -e orphaned ] && [ -e started ]; do sleep 0.1; done; echo "still writing" && : >finished`
		t.Fatal(Command{Path: "/bin/sh", Args: []string{"-c", script}, Dir: dir, Env: os.Environ(), Stdout: io.Discard}.Run(t.Context()))
	}
	dir := t.TempDir()
	await := func(name string) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return
			}
		}
		t.Fatalf("the child never %s", name)
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = Env{"PATH=" + os.Getenv("PATH"), "RUN_UNTIL_KILLED=" + dir}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	await("started")
	_ = parent.Process.Kill()
	_ = parent.Wait()
	if err := os.WriteFile(filepath.Join(dir, "orphaned"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	await("finished")
}
