package toolchain

import "syscall"

// endsWithParent keeps a server from outliving a test process that panics or is killed.
var endsWithParent = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
