package toolchain

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// The account and region in which moto keeps what a test makes.
const (
	AWSAccount = "123456789012"
	AWSRegion  = "eu-west-1"
)

// AWSProvider configures the aws provider, from version 5, for the environment of AWSEnv.
const AWSProvider = `provider "aws" {
  s3_use_path_style       = true
  skip_metadata_api_check = true
}
`

// AWSCLI returns the path of the aws command.
func AWSCLI(t testing.TB) string {
	t.Helper()
	return need(t, func() (string, error) { return installPython("aws", "awscli==2.36.47") })
}

// AWSEnv is what to add to Env so that the aws provider, the s3 backend and
// the aws command send every request to a stand-in at that URL.
func AWSEnv(endpoint string) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + endpoint,
		"AWS_REGION=" + AWSRegion,
		"AWS_ACCESS_KEY_ID=testing",
		"AWS_SECRET_ACCESS_KEY=testing",
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_PAGER=",
	}
}

var motoListens = regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`)

// Moto starts an empty stand-in for AWS on loopback and returns its URL. It ends with the test.
func Moto(t testing.TB) string {
	t.Helper()
	binary := need(t, func() (string, error) { return installPython("moto_server", "moto==5.1.22", "flask", "flask-cors") })
	server := exec.CommandContext(t.Context(), binary, "--host", "127.0.0.1", "--port", "0")
	server.Env = append(Env(t, t.TempDir()), "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	log, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := motoListens.FindStringSubmatch(lines.Text()); url != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }() // A full pipe would stop the server.
			return url[1]
		}
		fmt.Fprintln(&said, lines.Text())
	}
	t.Fatalf("moto ended before it listened:\n%s", &said)
	return ""
}

// installPython returns a program from packages that need their dependencies.
// Their scripts hold the folder's path, so it is filled in place and then marked as whole.
func installPython(binary string, packages ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "planblame-e2e", "envs", strings.ReplaceAll(packages[0], "==", "-"))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()

	program, whole := filepath.Join(dir, "bin", binary), filepath.Join(dir, "whole")
	if _, err := os.Stat(whole); err == nil {
		return program, nil
	}
	create := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge")
	create.Args = append(create.Args, packages...)
	if err := errors.Join(os.RemoveAll(dir), run(create)); err != nil {
		return "", fmt.Errorf("needs %s: install micromamba (%w)", packages[0], err)
	}
	return program, os.WriteFile(whole, nil, 0o644)
}
