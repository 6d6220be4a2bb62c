//go:build !unix

package plugin

import "os/exec"

// Without process groups, cancelling kills the provider alone.
func killWithChildren(*exec.Cmd) {}
