package toolchain

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Postgres starts an empty server of the machine's PostgreSQL on loopback and returns its URL. It ends with the test.
func Postgres(t testing.TB) string {
	t.Helper()
	bin := filepath.Dir(need(t, func() (string, error) {
		if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres"); len(debian) > 0 {
			return debian[0], nil
		}
		return exec.LookPath("initdb")
	}))
	data := shortTempDir(t)
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, program), args...)
		cmd.Dir, cmd.Env = data, []string{"LC_ALL=C"}
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGQUIT) }
		// PostgreSQL refuses to run as root.
		const nobody = 65534
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			if err := os.Chown(data, nobody, nobody); err != nil {
				t.Fatal(err)
			}
		}
		return cmd
	}
	if err := run(command("initdb", "--pgdata=.", "--username=test", "--auth=trust", "--no-sync")); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	_ = listener.Close()

	server := command("postgres", "-D", ".", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }() // A full pipe would stop the server.
			return "postgres://test@127.0.0.1:" + port + "/postgres?sslmode=disable"
		}
		fmt.Fprintln(&said, lines.Text())
	}
	t.Fatalf("PostgreSQL ended before it listened:\n%s", &said)
	return ""
}
