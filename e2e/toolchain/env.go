package toolchain

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Mirror returns a fresh filesystem_mirror folder that offers the providers,
// each given as "google=4.61.0", to both engines.
func Mirror(t testing.TB, providers ...string) string {
	t.Helper()
	mirror := t.TempDir()
	AddProviders(t, mirror, providers...)
	return mirror
}

// AddProviders makes a mirror offer more providers, as a release would.
func AddProviders(t testing.TB, mirror string, providers ...string) {
	t.Helper()
	for _, provider := range providers {
		name, version, ok := strings.Cut(provider, "=")
		if !ok {
			t.Fatalf("provider %q: want NAME=VERSION", provider)
		}
		AddProviderAs(t, mirror, name, version, version)
	}
}

// AddProviderAs makes a mirror offer one release of a provider under any version number.
func AddProviderAs(t testing.TB, mirror, name, release, version string) {
	t.Helper()
	binary := Provider(t, name, release)
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		dir := filepath.Join(mirror, host, "hashicorp", name, version, runtime.GOOS+"_"+runtime.GOARCH)
		writeLauncher(t, binary, filepath.Join(dir, "terraform-provider-"+name+"_v"+version))
	}
}

// shellTools are what git's scripts call, as when an engine clones a module or Gitea runs its hooks.
var shellTools = []string{"sh", "bash", "basename", "cat", "dirname", "expr", "grep", "sed", "tr", "uname", "wc"}

// Env returns a complete environment that inherits nothing: a fresh HOME and
// TMPDIR, providers from the mirror alone, a PATH of the given binaries, git
// and sh, and a git identity. Requests for any address but loopback, and for
// the metadata server, go to a listener that refuses them.
func Env(t testing.TB, mirror string, binaries ...string) []string {
	t.Helper()
	home := t.TempDir()
	cliConfig := filepath.Join(home, ".terraformrc")
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", filepath.ToSlash(mirror))
	if err := os.WriteFile(cliConfig, []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}

	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[maintenance]\nauto = false\n[core]\nfsync = none\n"), 0o644); err != nil {
		t.Fatal(err)
	}

	deadEnd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "tests reach only loopback", http.StatusForbidden)
	}))
	t.Cleanup(deadEnd.Close)

	return append(savings(t),
		"HOME="+home,
		"TMPDIR="+shortTempDir(t),
		"PATH="+binDir(t, binaries),
		"TF_CLI_CONFIG_FILE="+cliConfig,
		"CHECKPOINT_DISABLE=1",
		// Terragrunt's units share a provider cache, where one's init takes away the link that another is using.
		"TG_PARALLELISM=1",

		"HTTP_PROXY="+deadEnd.URL,
		"HTTPS_PROXY="+deadEnd.URL,
		"http_proxy="+deadEnd.URL, // git reads only this spelling
		"NO_PROXY=127.0.0.1,localhost",
		"GCE_METADATA_HOST="+deadEnd.Listener.Addr().String(),
		"GOOGLE_OAUTH_ACCESS_TOKEN=fake",
		"AWS_EC2_METADATA_DISABLED=true",

		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=planblame tests",
		"GIT_AUTHOR_EMAIL=tests@example.com",
		"GIT_COMMITTER_NAME=planblame tests",
		"GIT_COMMITTER_EMAIL=tests@example.com",
	)
}

// shortTempDir leaves the test's name out of the path: providers put sockets
// there, and a socket's path may have only about 100 bytes.
func shortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "pb")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
	})
	return dir
}

func binDir(t testing.TB, binaries []string) string {
	t.Helper()
	dir := t.TempDir()
	for _, binary := range binaries {
		link(t, binary, filepath.Join(dir, filepath.Base(binary)))
	}
	for _, name := range append([]string{"git"}, shellTools...) {
		if path, err := exec.LookPath(name); err == nil {
			link(t, path, filepath.Join(dir, filepath.Base(path)))
		}
	}
	return dir
}

// link leaves a link that is already there as it is.
func link(t testing.TB, target, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, path); err != nil && !os.IsExist(err) {
		t.Fatal(err)
	}
}
