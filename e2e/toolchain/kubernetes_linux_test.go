package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// socketsOf returns the local and the remote address of each IP socket of the
// processes that run in a folder, as the kernel spells them.
func socketsOf(dir string) (addresses []string) {
	var inodes []string
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if cwd, _ := os.Readlink(filepath.Join(descriptor, "../../cwd")); cwd == dir {
			target, _ := os.Readlink(descriptor)
			inodes = append(inodes, target)
		}
	}
	for _, table := range []string{"tcp", "tcp6", "udp", "udp6"} {
		text, _ := os.ReadFile("/proc/net/" + table)
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); slices.Contains(inodes, fmt.Sprintf("socket:[%s]", fields[9])) {
				addresses = append(addresses, fields[1], fields[2])
			}
		}
	}
	return addresses
}

func TestTheClusterKeepsToLoopback(t *testing.T) {
	t.Cleanup(StopKubernetes)
	cluster := Kubernetes(t)
	cluster.Patch(t, "/api/v1/namespaces/default", `{"metadata": {"labels": {"team": "shop"}}}`)

	const loopback, noPeer = "0100007F:", "00000000:0000"
	addresses := socketsOf(cluster.dir)
	if len(addresses) == 0 {
		t.Fatal("the servers have no sockets")
	}
	for _, address := range addresses {
		if !strings.HasPrefix(address, loopback) && address != noPeer {
			t.Errorf("a socket has the address %s", address)
		}
	}
}
