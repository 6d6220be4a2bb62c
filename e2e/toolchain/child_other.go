//go:build !linux

package toolchain

import "syscall"

var endsWithParent *syscall.SysProcAttr
