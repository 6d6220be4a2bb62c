//go:build unix && !linux

package plugin

import "syscall"

// Only Linux can signal a child when its parent dies.
func dieWithParent(*syscall.SysProcAttr) {}
