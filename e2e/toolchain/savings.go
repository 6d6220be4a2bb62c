package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/words"
)

// shortLived suits a Go program that ends within seconds, while others keep the cores busy.
var shortLived = []string{"GOGC=off", "GOMEMLIMIT=1GiB", "GOMAXPROCS=1"}

// isBenchmark spots those who measure. They get engines and providers as users run them.
func isBenchmark(t testing.TB) bool {
	_, is := t.(*testing.B)
	return is
}

// savings are variables for engines and providers, which are short-lived and would
// spend half of that time on garbage and on keys for their socket.
func savings(t testing.TB) []string {
	if isBenchmark(t) {
		return nil
	}
	return slices.Concat(shortLived, []string{"TF_DISABLE_PLUGIN_TLS=1"})
}

// launcherSize is large enough that a scratch copy treats a launcher as it does any provider.
const launcherSize = 2 << 20

// Launcher returns a program that becomes a provider, and costs less than Provider's binary.
func Launcher(t testing.TB, name, version string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "terraform-provider-"+name+"_v"+version)
	writeLauncher(t, Provider(t, name, version), path)
	return path
}

// writeLauncher writes a script that becomes the provider. An engine takes the checksum of
// what a mirror offers at every command, and the binary itself has up to a gigabyte.
// A launcher that is already there stays as it is.
func writeLauncher(t testing.TB, binary, path string) {
	t.Helper()
	if isBenchmark(t) {
		link(t, binary, path)
		return
	}
	if _, err := os.Stat(path); err == nil {
		return
	}
	script := "#!/bin/sh\n" +
		"export " + strings.Join(shortLived, " ") + "\n" +
		// The SDK traces every call, whether or not the engine keeps a log.
		`[ -n "$TF_LOG$TF_LOG_PROVIDER" ] || export TF_LOG_SDK=off` + "\n" +
		"exec " + words.Shell(binary) + ` "$@"` + "\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(script), 0o755), os.Truncate(path, launcherSize)); err != nil {
		t.Fatal(err)
	}
}
