package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

// The files in testdata/v1 are as the first release stored them. Never change them.
func TestStoredFilesStillOpen(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)

	p := run(t, "", "check", "plan.json", "--saved-plan", "tfplan", "--policy", "policy.hcl", "--format", "json").report(t).Plans[0]
	if p.Base == nil || p.Base.Kind != "receipt" || p.Changes[0].Verdict != "requested" {
		t.Errorf("the receipt does not tell the changed variable: %+v", p)
	}

	if again := run(t, "", "check", "report.json", "--format", "json"); again.exit != 2 || again.stdout != read(t, "report.json") {
		t.Errorf("the report does not come back whole: exit %d\n%s", again.exit, again.stdout)
	}

	write(t, ".terraform/modules/modules.json", `{"Modules":[{"Key":"cache","Source":"acme/cache/x","Dir":".terraform/modules/cache"}]}`)
	write(t, ".terraform/modules/cache/main.tf", `resource "terraform_data" "this" {}`)
	out := run(t, "", "patch")
	if installed, _ := filepath.Glob(".terraform/modules/cache/*_override.tf"); len(installed) != 1 || !strings.Contains(read(t, installed[0]), "ignore_changes") {
		t.Errorf("the kept override is not installed: %+v", out)
	}
}

func TestReleasedFingerprintsStillApprove(t *testing.T) {
	for _, c := range []struct {
		name, plan, address, released string
		// shown means that reports still give it.
		shown bool
	}{
		{"vpc-connector", "plan.json", "google_vpc_access_connector.egress", "26d7305c29c2", true},
		{"edge-firewall-and-address", "plan.txt", "google_compute_firewall.ssh", "ef7c2979f0b5", true},
		{"local-smtp-credentials", "plan.json", "local_sensitive_file.smtp", "faf16388d6f5", false},
	} {
		arguments := []string{"explain", casePath(c.name, c.plan), "--format", "json", "--fail-on", "change", "--approve", c.released}
		changes := run(t, "", arguments...).report(t).Plans[0].Changes
		got := changes[slices.IndexFunc(changes, func(change report.Change) bool { return change.Address == c.address })]
		if got.Blocked || (got.Fingerprint == c.released) != c.shown {
			t.Errorf("%s: blocked %t, with the fingerprint %s", c.name, got.Blocked, got.Fingerprint)
		}
	}
}

func TestANewerOrDamagedReceiptIsRefused(t *testing.T) {
	for content, says := range map[string]string{`{"receipt_version":3}`: "upgrade planblame", `{"receipt_version":1,`: "damaged"} {
		receipt := write(t, filepath.Join(t.TempDir(), "r.json"), content)
		if out := run(t, "", "check", "testdata/v1/plan.json", "--receipt", receipt); out.exit != 1 || !strings.Contains(out.stderr, says) {
			t.Errorf("%s: %+v", content, out)
		}
	}
}
