package plugin

import "syscall"

// dieWithParent covers the ends that no cleanup sees, such as a closed pipe or a kill.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
