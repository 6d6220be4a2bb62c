package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/planblame/planblame/internal/engine/process"
)

const (
	// shortGrace is for commands that hold no lock, and so lose nothing by a kill.
	shortGrace = 3 * time.Second
	// lockGrace lets a provider call end, so that the engine can unlock the state.
	lockGrace = time.Minute
)

// quiet returns the environment for a command that the user did not ask for:
// their flags would break it, and their log is no place for it.
func (w *Workspace) quiet() process.Env {
	return w.env.Without("TF_CLI_ARGS", "TF_LOG")
}

// command runs the engine, through Terragrunt in a unit.
func (w *Workspace) command(env process.Env, args ...string) process.Command {
	env = env.With("TF_INPUT", "0").With("TF_IN_AUTOMATION", "1")
	command := process.Command{Path: w.binary, Args: args, Dir: w.Dir, Env: env, Grace: shortGrace}
	if w.IsTerragrunt() {
		command.Path, command.Proxy = w.terragrunt, true
		command.Args = slices.Concat([]string{"run", "--"}, args)
		command.Env = terragruntEnv(env, w.binary)
	}
	return command
}

// run runs a command and turns its failure into an *Error.
func (w *Workspace) run(ctx context.Context, verb string, command process.Command) error {
	var stderr tail
	command.Stderr = tee(&stderr, command.Stderr)
	err := command.Run(ctx)
	name := cmp.Or(w.Name, "the engine's") + " " + verb
	if w.IsTerragrunt() {
		name = terragruntName + " " + verb
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return newError(name, exit.ExitCode(), stderr.String())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Run runs a subcommand and returns its output. TF_CLI_ARGS and TF_LOG do not apply.
func (w *Workspace) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	command := w.command(w.quiet(), args...)
	command.Stdout = &stdout
	err := w.run(ctx, args[0], command)
	return stdout.Bytes(), err
}

// PullState returns the state in clear text, or nothing when there is none
// yet. It takes no lock. Of planFlags only the variables are used, which
// OpenTofu may need to reach and decrypt the state.
func (w *Workspace) PullState(ctx context.Context, planFlags ...string) ([]byte, error) {
	output, err := w.Run(ctx, slices.Concat([]string{"state", "pull"}, w.EarlyVariables("state", planFlags))...)
	if err != nil {
		return nil, err
	}
	return document(output, "lineage"), nil
}

// tail keeps the end of a stream, where the errors are.
type tail struct{ data []byte }

const tailSize = 1 << 20

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if len(t.data) > 2*tailSize {
		t.data = slices.Clone(t.data[len(t.data)-tailSize:])
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.data) }

// tee writes to keep, and to shown if there is one and for as long as it works.
func tee(keep, shown io.Writer) io.Writer {
	if shown == nil {
		return keep
	}
	return io.MultiWriter(keep, lenient{shown})
}

type lenient struct{ io.Writer }

func (l lenient) Write(p []byte) (int, error) {
	_, _ = l.Writer.Write(p)
	return len(p), nil
}
