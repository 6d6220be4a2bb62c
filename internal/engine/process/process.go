// Package process runs a child in its own process group, so that it gets
// exactly one interrupt and leaves nothing running.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// Command is a program to run. It gets no terminal.
type Command struct {
	Path string
	Args []string
	Dir  string
	Env  Env
	// Stdin may be nil. It arrives through a pipe.
	Stdin io.Reader
	// Stdout and Stderr may be nil. They are written from one goroutine.
	Stdout, Stderr io.Writer
	// Grace is the time from the interrupt until the group is killed. With
	// none, the child is never killed and outlives this process.
	Grace time.Duration
	// Proxy sends the interrupt to the program's children instead. Terragrunt
	// would hold it back for 15 seconds.
	Proxy bool
}

const pollInterval = 50 * time.Millisecond

// Run waits for the command, also when ctx is cancelled. A failure after a
// cancellation is reported as the context's error.
func (c Command) Run(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdin = c.Dir, c.Env.With("PWD", c.Dir), c.Stdin
	detach(cmd)

	var out spools
	defer out.close()
	var stdoutErr, stderrErr error
	cmd.Stdout, stdoutErr = out.add(c.Env.TempDir(), c.Stdout)
	cmd.Stderr, stderrErr = out.add(c.Env.TempDir(), c.Stderr)
	if err := errors.Join(stdoutErr, stderrErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if c.Grace > 0 {
		defer watch(cmd.Process.Pid, c.Grace)()
	}

	done := make(chan error, 1)
	go func() { done <- c.wait(ctx, cmd) }()
	for {
		select {
		case err := <-done:
			out.drain()
			return err
		case <-time.After(pollInterval):
			out.drain()
		}
	}
}

func (c Command) wait(ctx context.Context, cmd *exec.Cmd) error {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case <-cancelled:
			cancelled = nil
			interrupt(cmd.Process.Pid, c.Proxy)
			if c.Grace > 0 {
				overdue = time.After(c.Grace)
			}
		case <-overdue:
			killGroup(cmd.Process.Pid)
		case err := <-exited:
			cutShort := err != nil || ctx.Err() != nil
			if c.Grace > 0 && cutShort {
				killGroup(cmd.Process.Pid) // An engine that dies leaves its providers running.
			}
			if err != nil && ctx.Err() != nil {
				return ctx.Err()
			}
			return err
		}
	}
}

// A spool carries a child's output through a file. A pipe would end the child
// with SIGPIPE, in mid-apply and holding the lock, if this process died.
type spool struct {
	writer, reader *os.File
	to             io.Writer
}

type spools []spool

func (s *spools) add(dir string, to io.Writer) (io.Writer, error) {
	if to == nil {
		return nil, nil
	}
	writer, err := os.CreateTemp(dir, "planblame-output-")
	if err != nil {
		return nil, err
	}
	reader, err := os.Open(writer.Name())
	_ = os.Remove(writer.Name()) // Windows refuses; close tries again.
	*s = append(*s, spool{writer, reader, to})
	return writer, err
}

// drain ignores write errors: a closed terminal must not disturb the child.
func (s *spools) drain() {
	for _, spool := range *s {
		_, _ = io.Copy(spool.to, spool.reader)
	}
}

func (s *spools) close() {
	for _, spool := range *s {
		spool.writer.Close()
		spool.reader.Close()
		os.Remove(spool.writer.Name())
	}
}
