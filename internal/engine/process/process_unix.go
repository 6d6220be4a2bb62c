//go:build unix

package process

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// detach gives cmd its own session: Ctrl-C does not reach it, and it cannot
// prompt on the terminal.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

func interrupt(pid int, proxy bool) {
	targets := []int{pid}
	if proxy {
		if found := children(pid); len(found) > 0 {
			targets = found
		}
	}
	for _, target := range targets {
		_ = syscall.Kill(target, syscall.SIGINT) // It may have just exited.
	}
}

func killGroup(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL) // The group may be empty.
}

func children(parent int) []int {
	var pids []string
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			pids = append(pids, filepath.Base(filepath.Dir(path)))
		}
	}
	if len(stats) == 0 {
		listed, _ := exec.Command("pgrep", "-P", strconv.Itoa(parent)).Output()
		pids = strings.Fields(string(listed))
	}
	var found []int
	for _, text := range pids {
		if pid, err := strconv.Atoi(text); err == nil {
			found = append(found, pid)
		}
	}
	return found
}

const stopGroup = `kill -s INT -- "-$1" || exit
ticks=$2
while [ "$ticks" -gt 0 ] && kill -0 "$1"; do sleep 0.1; ticks=$((ticks - 1)); done
kill -s KILL -- "-$1"`

// janitors holds the pipes that keep RemoveIfKilled's shells waiting. Each
// watcher inherits them, so a folder goes only after the engines that write to it.
var janitors = struct {
	sync.Mutex
	pipes map[*os.File]bool
}{pipes: map[*os.File]bool{}}

// watch stops a process group if this process is killed.
func watch(pid int, grace time.Duration) (cancel func()) {
	janitors.Lock()
	defer janitors.Unlock()
	ticks := strconv.Itoa(int(grace / (100 * time.Millisecond)))
	_, cancel = afterDeath(slices.Collect(maps.Keys(janitors.pipes)), stopGroup, strconv.Itoa(pid), ticks)
	return cancel
}

// RemoveIfKilled has dir removed if this process dies before cancel is called.
func RemoveIfKilled(dir string) (cancel func()) {
	pipe, stop := afterDeath(nil, `rm -rf -- "$1"`, dir)
	if pipe == nil {
		return stop
	}
	janitors.Lock()
	defer janitors.Unlock()
	janitors.pipes[pipe] = true
	return func() {
		janitors.Lock()
		defer janitors.Unlock()
		delete(janitors.pipes, pipe)
		stop()
	}
}

// afterDeath starts a shell that runs script once the returned pipe has no
// writer left. On a system with no shell, the pipe is nil and nothing runs.
func afterDeath(inherit []*os.File, script string, args ...string) (pipe *os.File, cancel func()) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, func() {}
	}
	defer reader.Close()
	cmd := exec.Command("/bin/sh", append([]string{"-c", "read -r _\n" + script, "planblame-janitor"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.ExtraFiles = "/", reader, inherit
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	detach(cmd)
	if err := cmd.Start(); err != nil {
		writer.Close()
		return nil, func() {}
	}
	return writer, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		writer.Close()
	}
}
