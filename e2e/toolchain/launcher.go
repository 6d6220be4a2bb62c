package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/planblame/planblame/internal/words"
)

const rareCollections = "GOGC=800"

// launcherSize is large enough that a scratch copy treats a launcher as it does any provider.
const launcherSize = 2 << 20

// writeLauncher writes a script that becomes the provider. An engine takes the checksum of
// what a mirror offers at every command, and the binary itself has up to a gigabyte.
// A launcher that is already there stays as it is.
func writeLauncher(t testing.TB, binary, path string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		return
	}
	script := "#!/bin/sh\n" +
		"export " + rareCollections + "\n" +
		// The SDK traces every call, whether or not the engine keeps a log.
		`[ -n "$TF_LOG$TF_LOG_PROVIDER" ] || export TF_LOG_SDK=off` + "\n" +
		"exec " + words.Shell(binary) + ` "$@"` + "\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(script), 0o755), os.Truncate(path, launcherSize)); err != nil {
		t.Fatal(err)
	}
}
