// Package toolchain gives tests real engines, providers and tools at pinned
// versions, and an environment in which they reach nothing but loopback.
//
// Programs are installed on first use into the user's cache folder. A test
// whose program cannot be had is skipped, or fails when CI is "true". With
// -short, every test that asks for a program is skipped.
package toolchain

import (
	"os"
	"testing"
)

// The engine versions that tests use unless they are about another one.
const (
	Terraform  = "1.15.5"
	OpenTofu   = "1.11.5"
	Terragrunt = "1.0.6"
)

// DefaultVersion returns the pinned version of an engine or tool, or "" for
// any other name.
func DefaultVersion(name string) string {
	return map[string]string{
		"terraform":     Terraform,
		"tofu":          OpenTofu,
		"terragrunt":    Terragrunt,
		"golangci-lint": "2.12.2",
		"actionlint":    "1.7.12",
		"goreleaser":    "2.11.2",
		"gitea":         "1.25.5",
	}[name]
}

// Engine returns the path of terraform, tofu or terragrunt. Where the default
// version cannot be installed, whichever version is on PATH stands in for it.
func Engine(t testing.TB, name, version string) string {
	t.Helper()
	return need(t, func() (string, error) { return InstallProgram(name, version) })
}

// Provider returns the path of the binary of a hashicorp provider, such as "google".
func Provider(t testing.TB, name, version string) string {
	t.Helper()
	return need(t, func() (string, error) { return InstallProvider(name, version) })
}

// Tool returns the path of golangci-lint, actionlint, goreleaser or gitea.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return Engine(t, name, DefaultVersion(name))
}

func need(t testing.TB, install func() (string, error)) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs real tools: run without -short")
	}
	path, err := install()
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
	return path
}
