package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// emptyMachine gives the test an empty cache and nothing on PATH.
func emptyMachine(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "PATH"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestInstallHappensOnceAndOnlyWhole(t *testing.T) {
	emptyMachine(t)
	pkg := condaPackage{name: "demo", version: "1.0.0", binary: "demo"}
	fill := func(dir, content string) error {
		return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "demo.exe"), []byte(content), 0o755))
	}

	interrupted := errors.New("interrupted")
	if _, err := pkg.install(func(dir string) error { return errors.Join(fill(dir, "half"), interrupted) }); !errors.Is(err, interrupted) {
		t.Fatalf("got %v from an interrupted install", err)
	}

	var fills atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			path, err := pkg.install(func(dir string) error {
				fills.Add(1)
				return fill(dir, "whole")
			})
			if content, _ := os.ReadFile(path); string(content) != "whole" {
				t.Errorf("installed %q (%v)", content, err)
			}
		})
	}
	group.Wait()
	if n := fills.Load(); n != 1 {
		t.Errorf("installed %d times", n)
	}
}

func TestNothingToBeHadSaysWhatToInstall(t *testing.T) {
	emptyMachine(t)
	if _, err := InstallProgram("tofu", OpenTofu); err == nil || !strings.Contains(err.Error(), "install micromamba, or put tofu on PATH") {
		t.Errorf("engine: %v", err)
	}
	if _, err := InstallProvider("random", "3.9.0"); err == nil || !strings.Contains(err.Error(), "put terraform or tofu on PATH") {
		t.Errorf("provider: %v", err)
	}
}

func TestEngineOnPathStandsInForMicromamba(t *testing.T) {
	env := Env(t, Mirror(t, "random=3.9.0"), Engine(t, "tofu", OpenTofu))
	emptyMachine(t)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}

	if path, err := InstallProgram("tofu", OpenTofu); err != nil || filepath.Dir(path) != os.Getenv("PATH") {
		t.Errorf("got %s (%v), want the one on PATH", path, err)
	}
	if path, err := InstallProgram("tofu", "1.0.0"); err == nil {
		t.Errorf("%s stands in for a version that it is not", path)
	}
	path, err := InstallProvider("random", "3.9.0")
	if err != nil {
		t.Fatal(err)
	}
	if out, _ := exec.Command(path).CombinedOutput(); !strings.Contains(string(out), "This binary is a plugin") {
		t.Errorf("%s is no provider: %s", path, out)
	}
}
