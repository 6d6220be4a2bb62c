//go:build unix

package scratch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/enginetest"
)

// stuckProject has a provider read a named pipe, so that its plan never ends.
// The function returns once the provider has opened the pipe.
func stuckProject(t *testing.T) (*enginetest.Project, func()) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	p := enginetest.New(t, envFor(t, "tofu", "local=2.9.0"), ".", map[string]string{
		"main.tf": `data "local_file" "stuck" { filename = "` + pipe + `" }`,
	})
	p.Run("tofu", "init")
	return p, func() {
		enginetest.Eventually(t, func() string {
			writer, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
			if err != nil {
				return "the provider has not opened the pipe"
			}
			t.Cleanup(func() { writer.Close() })
			return ""
		})
	}
}

func TestCancelInMidPlan(t *testing.T) {
	t.Parallel()
	p, awaitProvider := stuckProject(t)
	leftNoTrace := p.Guard()
	lab, err := New(t.Context(), p.Open(), Options{})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := lab.Plan(ctx, Experiment{})
		done <- err
	}()
	awaitProvider()
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	check(t, lab.Close())
	leftNoTrace()
}

func TestKillInMidPlan(t *testing.T) {
	if dir := os.Getenv("PLAN_UNTIL_KILLED"); dir != "" {
		workspace, err := engine.Open(t.Context(), engine.Options{Dir: dir})
		check(t, err)
		lab, err := New(t.Context(), workspace, Options{})
		check(t, err)
		run(t, lab, Experiment{})
		return
	}
	t.Parallel()
	p, awaitProvider := stuckProject(t)
	leftNoTrace := p.Guard()
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKillInMidPlan$")
	victim.Env = p.Env.With("PLAN_UNTIL_KILLED", p.Dir)
	check(t, victim.Start())
	awaitProvider()
	check(t, victim.Process.Kill())
	_ = victim.Wait()
	leftNoTrace()
}
