package ci_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// released stands in for the program, since only the route is tested here.
const released = "#!/bin/sh\necho released\n"

func tarOf(t *testing.T, program string) []byte {
	t.Helper()
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	check(t, archive.WriteHeader(&tar.Header{Name: "planblame", Mode: 0o755, Size: int64(len(program))}))
	_, err := io.WriteString(archive, program)
	check(t, err)
	check(t, archive.Close())
	check(t, compressed.Close())
	return out.Bytes()
}

func zipOf(t *testing.T, program string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive, header := zip.NewWriter(&out), &zip.FileHeader{Name: "planblame.exe"}
	header.SetMode(0o755)
	file, err := archive.CreateHeader(header)
	check(t, err)
	_, err = io.WriteString(file, program)
	check(t, err)
	check(t, archive.Close())
	return out.Bytes()
}

// host serves a release on loopback.
type host struct {
	url   string
	files map[string][]byte
}

func (h host) sum(name string) string { return fmt.Sprintf("%x", sha256.Sum256(h.files[name])) }

func newHost(t *testing.T) host {
	h := host{files: map[string][]byte{
		"/good.tar.gz":    tarOf(t, released),
		"/good.zip":       zipOf(t, released),
		"/foreign.tar.gz": tarOf(t, "#!/no/such/loader\n"),
		"/login.html":     []byte("<html>Sign in</html>"),
	}}
	h.files["/checksums.txt"] = fmt.Appendf(nil, "%s  good.tar.gz.sig\r\n%s  good.tar.gz\r\n", h.sum("/login.html"), h.sum("/good.tar.gz"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved.tar.gz" {
			http.Redirect(w, r, "/good.tar.gz", http.StatusFound)
			return
		}
		if h.files[r.URL.Path] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(h.files[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	return h
}

// installStep runs the action's step, and returns what it left in the folder for PATH.
func installStep(t *testing.T, url, checksum string) (log string, status int, programs []string) {
	t.Helper()
	top, err := filepath.Abs(repositoryTop)
	check(t, err)
	temp := t.TempDir()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + temp, "RUNNER_TEMP=" + temp, "GITHUB_ACTION_PATH=" + top, "GITHUB_PATH=" + filepath.Join(temp, "path")}
	log, status = runStep(t, "build", temp, env, map[string]string{"inputs.archive-url": url, "inputs.archive-checksum": checksum})
	files, _ := filepath.Glob(filepath.Join(temp, "planblame-bin", "*"))
	for _, file := range files {
		programs = append(programs, read(t, file))
	}
	return log, status, programs
}

func TestActionTakesAnArchive(t *testing.T) {
	h := newHost(t)
	for name, c := range map[string]struct{ file, checksum string }{
		"digest":           {"/good.tar.gz", h.sum("/good.tar.gz")},
		"digest as pasted": {"/good.tar.gz", "sha256:" + strings.ToUpper(h.sum("/good.tar.gz")) + "\r\n"},
		"list":             {"/good.tar.gz?token=a/b", h.url + "/checksums.txt"},
		"zip":              {"/good.zip", h.sum("/good.zip")},
	} {
		log, status, programs := installStep(t, h.url+c.file, c.checksum)
		if status != 0 || !slices.Equal(programs, []string{released}) {
			t.Errorf("%s: exit %d with %d programs\n%s", name, status, len(programs), log)
		}
	}
}

func TestActionInstallsNothingUnchecked(t *testing.T) {
	h := newHost(t)
	good := h.url + "/good.tar.gz?token=S3CR3T"
	for want, c := range map[string]struct{ url, checksum string }{
		"has no checksum":                   {good, ""},
		"a checksum and no URL":             {"", h.sum("/good.tar.gz")},
		"is no SHA-256":                     {good, h.sum("/good.tar.gz")[:63]},
		"not " + h.sum("/login.html"):       {good, h.sum("/login.html")},
		"checksums could not be downloaded": {good, h.url + "/missing.txt?token=S3CR3T"},
		"do not list the archive":           {h.url + "/foreign.tar.gz", h.url + "/checksums.txt"},
		"archive could not be downloaded":   {h.url + "/missing.tar.gz?token=S3CR3T", h.sum("/missing.tar.gz")},
		"Check its URL":                     {h.url + "/moved.tar.gz", h.sum("/good.tar.gz")}, // A redirect to plain HTTP.
		"is no release archive":             {h.url + "/login.html", h.sum("/login.html")},
		"does not run here":                 {h.url + "/foreign.tar.gz", h.sum("/foreign.tar.gz")},
	} {
		log, status, programs := installStep(t, c.url, c.checksum)
		if status != 1 || len(programs) > 0 || !strings.Contains(log, want) || strings.Contains(log, "S3CR3T") {
			t.Errorf("want exit 1 and %q, got exit %d with %d programs\n%s", want, status, len(programs), log)
		}
	}
}

func TestEveryWorkflowPassesTheArchiveOn(t *testing.T) {
	for _, file := range append(workflows(t), "gitea.yml") {
		var workflow struct{ Jobs map[string]workflowJob }
		readYAML(t, file, &workflow)
		for name, job := range workflow.Jobs {
			for _, s := range job.Steps {
				passed := s.With["archive-url"] == "${{ vars.PLANBLAME_URL }}" && s.With["archive-checksum"] == "${{ vars.PLANBLAME_CHECKSUM }}"
				if s.Uses == "./tools/planblame" && !passed {
					t.Errorf("%s: the job %s always builds from source", file, name)
				}
			}
		}
	}
}

func TestPipelinesTakeAnArchive(t *testing.T) {
	h := newHost(t)
	var gitLab struct{ Build gitLabJob }
	readYAML(t, "gitlab-ci.yml", &gitLab)
	var azure struct{ Steps []azureStep }
	readYAML(t, "azure-pipelines.yml", &azure)
	build := azure.Steps[slices.IndexFunc(azure.Steps, func(s azureStep) bool { return s.Name == "build" })]
	for _, script := range []string{strings.Join(gitLab.Build.Script, "\n"), build.Bash} {
		dir := withSubmodule(t)
		env := []string{"PATH=" + os.Getenv("PATH"), "CI_PROJECT_DIR=" + dir, "AGENT_TEMPDIRECTORY=" + dir, "PLANBLAME_URL=" + h.url + "/good.tar.gz"}
		if log, status := run(t, dir, env, "bash", "-c", script); status == 0 {
			t.Errorf("with no checksum, this passes:\n%s\n%s", script, log)
		}
		mustRun(t, dir, append(env, "PLANBLAME_CHECKSUM="+h.sum("/good.tar.gz")), "bash", "-c", script)
		if read(t, filepath.Join(dir, "bin", "planblame")) != released {
			t.Errorf("this does not take the archive:\n%s", script)
		}
	}
}
