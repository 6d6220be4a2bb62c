package e2e_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/report"
)

// untouched returns a check that the repository and the cloud are as they are now.
func (s *stack) untouched() func() {
	tree, writes := s.snapshot(), s.cloud.Writes()
	return func() {
		s.t.Helper()
		if diff := cmp.Diff(tree, s.snapshot()); diff != "" {
			s.t.Errorf("the repository changed (-before +after):\n%s", diff)
		}
		if n := s.cloud.Writes() - writes; n != 0 {
			s.t.Errorf("the cloud received %d writes", n)
		}
	}
}

// offerBrokenGoogle puts a release in the mirror that installs and does not start.
func (s *stack) offerBrokenGoogle(version string) {
	s.t.Helper()
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		dir := filepath.Join(s.mirror, host, "hashicorp", "google", version, runtime.GOOS+"_"+runtime.GOARCH)
		s.check(os.MkdirAll(dir, 0o755))
		s.check(os.WriteFile(filepath.Join(dir, "terraform-provider-google_v"+version), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	}
}

func actionsOf(changes []report.Change) (actions []string) {
	for _, c := range changes {
		actions = append(actions, c.Action+" "+c.Address+" "+c.Verdict)
	}
	return actions
}

func TestUpgradeForeseesTheGatewayAndItsFix(t *testing.T) {
	t.Parallel()
	s := applied(t, vpnGateway, terraform)
	s.offerGoogle("4.61.0", "4.62.1")
	defer s.untouched()()

	got, exit := s.report("upgrade", "google", "4.61.0")
	wantJudged(t, vpnGateway, got, exit)
	for _, c := range got.Changes {
		if c.Basis != "replan" {
			t.Errorf("%s has the basis %s", c.Address, c.Basis)
		}
	}
	s.run("planblame", "upgrade", "hashicorp/google", "latest").says(t, 0, "from 4.60.2 to 4.62.1", "No changes")
}

func TestUpgradeKeepsPendingEditsApart(t *testing.T) {
	t.Parallel()
	s := applied(t, vpcConnector, tofu)
	s.edit("versions.tf", "~> 3.51", "3.51.0")
	editStorefront(s)
	s.offerGoogle("3.88.0")
	defer s.untouched()()

	got, exit := s.report("upgrade", "google", "3.88.0")
	wantJudged(t, &scenario{want: vpcConnector.want[:1]}, got, exit)
	want := []string{"replace google_cloud_run_service_iam_binding.support requested", "replace google_compute_global_address.edge requested"}
	if diff := cmp.Diff(want, actionsOf(got.Upgrade.Existing)); diff != "" {
		t.Errorf("existing (-want +got):\n%s", diff)
	}
	s.run("planblame", "upgrade", "google", "v3.88.0", "--approve", got.Changes[0].Fingerprint).says(t, 0, "default-changed")
}

func TestUpgradeCountsAnUpdateThatBecomesAReplacement(t *testing.T) {
	t.Parallel()
	s := applied(t, redisTwoCaches, tofu)
	s.edit("main.tf", "memory_size_gb = 2", "memory_size_gb = 4")
	s.offerGoogle("4.16.0")

	got, exit := s.report("upgrade", "google", "4.16.0")
	wantJudged(t, redisTwoCaches, got, exit)
	if len(got.Upgrade.Existing)+len(got.Upgrade.Cured) > 0 {
		t.Errorf("got %+v", got.Upgrade)
	}
}

func TestAuditAndUpgradeLeaveATerragruntUnitUntouched(t *testing.T) {
	t.Parallel()
	s := applied(t, valkeyTerragrunt, terragrunt)
	s.offerGoogle("7.13.0")
	defer s.untouched()()

	wantRisk(t, s.risks(), "google_memorystore_instance.this desired_auto_created_endpoints open-to-fill")
	got, exit := s.report("upgrade", "google", "7.13.0")
	if diff := cmp.Diff([]string{"replace google_memorystore_instance.this unrequested"}, actionsOf(got.Upgrade.Cured)); diff != "" || exit != 0 {
		t.Errorf("exit %d; cured (-want +got):\n%s", exit, diff)
	}
}

func TestUpgradeThatGivesNoPlan(t *testing.T) {
	t.Parallel()
	s := applied(t, vpcConnector, tofu)
	s.write("old.tf", "resource \"google_storage_bucket\" \"logs\" {\n  name     = \"logs\"\n  location = \"EU\"\n\n  bucket_policy_only = true\n}\n")
	s.offerGoogle("4.16.0")
	s.offerBrokenGoogle("3.52.0")

	got, exit := s.report("upgrade", "google", "4.16.0")
	if r := got.Upgrade.Rejections; exit != 2 || len(r) != 1 || r[0].Location.String() != "old.tf:5" || !strings.Contains(r[0].Message, "bucket_policy_only") {
		t.Errorf("exit %d, rejections %+v", exit, r)
	}
	if text := s.run("planblame", "upgrade", "google", "4.16.0").stdout; !strings.Contains(text, "old.tf:5") || strings.Contains(text, "No changes") {
		t.Errorf("a rejected version reads as harmless:\n%s", text)
	}
	s.run("planblame", "upgrade", "google", "3.52.0").says(t, 1, "google 3.52.0 gave no plan", "cannot be started")
	s.run("planblame", "upgrade", "aws", "5.0.0").says(t, 1, "does not use provider")
	s.run("planblame", "upgrade", "google", "4.16").says(t, 1, "write it in full")
	s.run("planblame", "upgrade", "google").says(t, 1, "a provider and a version")
}
