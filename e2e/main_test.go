package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "planblame-e2e"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(buildDir)
	defer toolchain.StopKubernetes()
	m.Run()
}

// planblameBinary builds the command once, when a test first runs it. Go's test
// cache does not see this dependency, so run these tests with -count=1.
var planblameBinary = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(buildDir, "planblame")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := exec.Command("go", "build", "-race="+raceSetting(), "-ldflags=-w", "-o", binary, "../cmd/planblame").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building planblame: %w\n%s", err, out)
	}
	return binary, nil
})

// raceSetting lets `go test -race` reach the binary too. A race ends it with exit code 66.
func raceSetting() string {
	info, _ := debug.ReadBuildInfo()
	return strconv.FormatBool(slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}
