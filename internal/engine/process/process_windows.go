package process

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// detach gives cmd its own process group, which Ctrl-C does not reach.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// interrupt reaches the whole group, so a proxy needs no special care.
func interrupt(pid int, _ bool) {
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(pid))
}

func killGroup(pid int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(pid)).Run()
}

// watch does nothing on Windows: an orphaned plan runs to its end.
func watch(int, time.Duration) (cancel func()) { return func() {} }

// RemoveIfKilled does nothing on Windows, where the next run sweeps up.
func RemoveIfKilled(string) (cancel func()) { return func() {} }
