package e2e_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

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

// One release serves every way to install it.
func TestInstallFromARelease(t *testing.T) {
	clone, goreleaser := cloneOfHead(t), toolchain.Tool(t, "goreleaser")
	mustRun(t, clone, nil, "git", "tag", "v9.8.7")
	mustRun(t, clone, offline, goreleaser, "release", "--snapshot", "--config", configForThisPlatform(t, clone))
	dist := release(filepath.Join(clone, "dist"))

	t.Run("archive", dist.unpackArchive)
	t.Run("script", dist.installFromURL)
	if runtime.GOOS == "linux" {
		t.Run("deb", dist.installDeb)
		t.Run("rpm", dist.inspectRPM)
		t.Run("Dockerfile", dist.matchDockerfile)
	}
}

// release is the folder that GoReleaser fills.
type release string

// file returns the path of this platform's file with that ending, which checksums.txt must list.
func (r release) file(t *testing.T, ending string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(string(r), "planblame_*_"+runtime.GOOS+"_"+runtime.GOARCH+ending))
	if len(files) != 1 {
		t.Fatalf("want one %s, got %v", ending, files)
	}
	want := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(contentOf(t, files[0])), filepath.Base(files[0]))
	if sums := contentOf(t, string(r), "checksums.txt"); !bytes.Contains(sums, want) {
		t.Errorf("checksums.txt holds %q, want %q", sums, want)
	}
	return files[0]
}

func contentOf(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// The script is alone in its folder, so it cannot build instead.
func (r release) installFromURL(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(r)))
	defer server.Close()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "install"), contentOf(t, string(r), "../scripts/install"), 0o600); err != nil {
		t.Fatal(err)
	}
	env := []string{
		"PLANBLAME_URL=" + server.URL + "/" + filepath.Base(r.file(t, ".tar.gz")),
		"PLANBLAME_CHECKSUM=" + server.URL + "/checksums.txt", "no_proxy=127.0.0.1",
	}
	mustRun(t, home, env, "sh", "install", "bin")
	checkInstalled(t, filepath.Join(home, "bin", "planblame"))
}

// packagedBinary is where the packages put the program.
const packagedBinary = "/usr/bin/planblame"

func (r release) installDeb(t *testing.T) {
	if _, err := exec.LookPath("dpkg"); err != nil {
		t.Skip("needs dpkg")
	}
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"var/lib/dpkg/status": {}, "var/lib/dpkg/updates": {Mode: fs.ModeDir}}); err != nil {
		t.Fatal(err)
	}
	// A slim system tells dpkg to leave manual pages out.
	dpkg := []string{"--root=" + root, "--log=" + filepath.Join(root, "log"), "--path-include=*", "--force-not-root", "--force-bad-path"}
	mustRun(t, root, nil, "dpkg", append(dpkg, "--install", r.file(t, ".deb"))...)
	checkInstalled(t, root+packagedBinary)
	for _, name := range []string{"man/man1/planblame-check.1", "bash-completion/completions/planblame", "zsh/vendor-completions/_planblame", "doc/planblame/copyright"} {
		if len(contentOf(t, root, "usr/share", name)) == 0 {
			t.Errorf("%s is empty", name)
		}
	}
	mustRun(t, root, nil, "dpkg", append(dpkg, "--remove", "planblame")...)
	if _, err := os.Stat(root + packagedBinary); err == nil {
		t.Error("removing the package leaves the program")
	}
}

// Few machines have rpm, so this reads the payload: a gzipped cpio archive after the headers.
func (r release) inspectRPM(t *testing.T) {
	const gzipStart = "\x1f\x8b\x08\x00"
	rpm := contentOf(t, r.file(t, ".rpm"))
	reader, err := gzip.NewReader(bytes.NewReader(rpm[max(0, bytes.Index(rpm, []byte(gzipStart))):]))
	if err != nil {
		t.Fatal(err)
	}
	payload, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{packagedBinary + "\x00", "\x7fELF", "/man1/planblame-check.1\x00", "/zsh/site-functions/_planblame\x00"} {
		if !bytes.Contains(payload, []byte(want)) {
			t.Errorf("the payload lacks %q", want)
		}
	}
}

// No image is built. This only keeps the file in step with the package.
func (r release) matchDockerfile(t *testing.T) {
	dockerfile := strings.ReplaceAll(string(contentOf(t, string(r), "../Dockerfile")), "${TARGETARCH}", runtime.GOARCH)
	_, copied, _ := strings.Cut(dockerfile, "\nCOPY ")
	pattern, _, _ := strings.Cut(copied, " ")
	if files, _ := filepath.Glob(filepath.Join(string(r), pattern)); !slices.Equal(files, []string{r.file(t, ".deb")}) {
		t.Errorf("COPY %s takes %v, not the package", pattern, files)
	}
	if !strings.Contains(dockerfile, fmt.Sprintf("\nENTRYPOINT [%q]", packagedBinary)) {
		t.Errorf("the entry point is not %s", packagedBinary)
	}
}

func (r release) unpackArchive(t *testing.T) {
	home := t.TempDir()
	mustRun(t, home, nil, "tar", "-xf", r.file(t, ".tar.gz"))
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
