package e2e_test

import (
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// offline is the Go environment of an install that has only the module cache.
var offline = []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local", "GOWORK=off"}

func mustRun(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// cloneOfHead holds what is committed, so a file that was never added is missed.
func cloneOfHead(t *testing.T) string {
	t.Helper()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(checkout, ".git")); err != nil || testing.Short() {
		t.Skip("needs a git checkout, and a run without -short")
	}
	clone := t.TempDir()
	mustRun(t, clone, nil, "git", "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(checkout), ".")
	return clone
}

// checkInstalled runs the main job in a folder of its own, with no environment.
func checkInstalled(t *testing.T, binary string) {
	t.Helper()
	for name, want := range map[string]int{"vpc-connector": 2, "vpc-connector-twin": 0} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("..", "testdata", "cases", name))); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), binary, "check", "plan.json", "--dir", "now", "--base-dir", "base")
		cmd.Dir, cmd.Env = dir, []string{}
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != want || !strings.Contains(string(out), "max_throughput") {
			t.Errorf("%s: want exit %d and the argument named, got %v\n%s", name, want, err, out)
		}
	}
	if page := mustRun(t, t.TempDir(), nil, binary, "causes", "drift"); !strings.HasPrefix(page, "# drift\n") {
		t.Errorf("the pages are not built in:\n%s", page)
	}
}

func TestInstallFromAGitURL(t *testing.T) {
	clone, bin := cloneOfHead(t), t.TempDir()
	// With the release's flags, so that the two tests compile each package once.
	mustRun(t, clone, append(slices.Clone(offline), "GOBIN="+bin, "CGO_ENABLED=0"), "go", "install", "-trimpath", "./cmd/planblame")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	checkInstalled(t, filepath.Join(bin, "planblame"))
}

func TestInstallFromTheArchive(t *testing.T) {
	clone, goreleaser := cloneOfHead(t), toolchain.Tool(t, "goreleaser")
	mustRun(t, clone, nil, "git", "tag", "v9.8.7")
	mustRun(t, clone, offline, goreleaser, "release", "--snapshot", "--config", configForThisPlatform(t, clone))

	archives, _ := filepath.Glob(filepath.Join(clone, "dist", "planblame_*_"+runtime.GOOS+"_"+runtime.GOARCH+".*"))
	if len(archives) != 1 {
		t.Fatalf("want one archive, got %v", archives)
	}
	archive, readErr := os.ReadFile(archives[0])
	sums, err := os.ReadFile(filepath.Join(clone, "dist", "checksums.txt"))
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), filepath.Base(archives[0])); string(sums) != want {
		t.Errorf("checksums.txt holds %q, want %q (%v)", sums, want, errors.Join(readErr, err))
	}

	home := t.TempDir()
	mustRun(t, home, nil, "tar", "-xf", archives[0])
	for name, want := range map[string]string{
		"man/planblame.1": "planblame-check", "man/planblame-check.1": "base-dir", "docs/causes/drift.md": "# drift", "LICENSE": "",
		"completions/planblame.bash": "__complete", "completions/_planblame": "#compdef", "completions/planblame.fish": "__complete", "completions/planblame.ps1": "__complete",
	} {
		if content, err := os.ReadFile(filepath.Join(home, name)); err != nil || !strings.Contains(string(content), want) {
			t.Errorf("want %s in the archive, with %q in it (%v)", name, want, err)
		}
	}
	binary := filepath.Join(home, "planblame")
	if version := mustRun(t, home, nil, binary, "--version"); !strings.Contains(version, " 9.8.7-SNAPSHOT-") {
		t.Errorf("the release's version is not built in: %s", version)
	}
	if runtime.GOOS == "linux" {
		checkStatic(t, binary)
	}
	checkInstalled(t, binary)
}

// configForThisPlatform is the release's configuration with one target of the six.
func configForThisPlatform(t *testing.T, clone string) string {
	t.Helper()
	config, err := os.ReadFile(filepath.Join(clone, ".goreleaser.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"goos": runtime.GOOS, "goarch": runtime.GOARCH} {
		list := regexp.MustCompile(key + `: \[.*\b` + value + `\b.*\]`)
		if !list.Match(config) {
			t.Fatalf("the release has no %s %s", key, value)
		}
		config = list.ReplaceAll(config, []byte(key+": ["+value+"]"))
	}
	name := filepath.Join(t.TempDir(), "goreleaser.yaml")
	if err := os.WriteFile(name, config, 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func checkStatic(t *testing.T, binary string) {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if libraries, err := file.ImportedLibraries(); err != nil || len(libraries) > 0 {
		t.Errorf("want a static binary, but it needs %v (%v)", libraries, err)
	}
}
