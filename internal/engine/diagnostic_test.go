package engine

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDiagnosticsLeaveOutSourceAndValues(t *testing.T) {
	const stderr = "\x1b[31m╷\x1b[0m\n\x1b[31m│\x1b[0m \x1b[1mError: \x1b[0mInvalid value\n" + `│ 
│   with a.b["k"],
│   on modules/my net/main.tf line 1200, in resource "a" "b":
│ 1200:   password = "S3CR3T"
│     ├────────────────
│     │ var.token is "S3CR3T"
│ 
│ The value is not
│ allowed:
│   - one reason
╵
2026-01-01T00:00:00.000Z [DEBUG] Authorization: S3CR3T

Error: Inconsistent lock file

To update it, run:
  tofu init -upgrade
  tofu S3CR3T

Error: The plugin crashed!

Stack trace from the plugin:
S3CR3T
`
	want := []Diagnostic{
		{Summary: "Invalid value", Detail: "The value is not allowed: - one reason", Address: `a.b["k"]`, File: "modules/my net/main.tf", Line: 1200},
		{Summary: "Inconsistent lock file", Detail: "To update it, run: `tofu init -upgrade`"},
		{Summary: "The plugin crashed!"},
	}
	if diff := cmp.Diff(want, newError("tofu plan", 1, stderr).Diagnostics); diff != "" {
		t.Error(diff)
	}
}

func TestShowNamesAnObjectOfAnotherSchemaVersion(t *testing.T) {
	const failed = "Failed to marshal plan to json: error marshaling prior state: "
	stale := newError("tofu show", 1, failed+"schema version 1 for a.b in state does not match version 2 from the provider\n").Error()
	if !strings.Contains(stale, "a.b") || !strings.Contains(stale, "without -target") {
		t.Errorf("got %q", stale)
	}
	if other := newError("tofu show", 1, failed+"bad value S3CR3T\n"); len(other.Diagnostics) > 0 {
		t.Errorf("another failure gave %q", other)
	}
}

func TestCompletions(t *testing.T) {
	const output = "\x1b[1ma.b: Modifications complete after 0s\n" +
		"a.c (local-exec): a.d: Creation complete after 1s\n" +
		"a.c (deposed object 1f2e): Destruction complete after 0s\n" +
		"data.a.e: Read complete after 0s\n"
	var progress completions
	for _, b := range []byte(output) {
		_, _ = progress.Write([]byte{b})
	}
	if diff := cmp.Diff([]Completion{{"a.b", "update", false}, {"a.c", "delete", true}}, progress.steps); diff != "" {
		t.Error(diff)
	}
}
