package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/report"
)

// fix runs `planblame fix` against HEAD~1, and returns its report and exit code.
func (s *stack) fix(args ...string) (report.FixReport, int) {
	s.t.Helper()
	r := s.run("planblame", append([]string{"fix", "--base", "HEAD~1", "--format", "json"}, args...)...)
	var decoded report.FixReport
	if err := json.Unmarshal([]byte(r.stdout), &decoded); err != nil {
		s.t.Fatalf("planblame fix: exit %d (%v)\n%s%s", r.exit, err, r.stdout, r.stderr)
	}
	s.t.Logf("%d engine plans\n%s", decoded.Plans, r.stdout)
	return decoded, r.exit
}

// wantFixed writes the fixes, and holds the engine's own plan against what should be left.
func (s *stack) wantFixed(left map[string]string, maxPlans int, args ...string) report.FixReport {
	s.t.Helper()
	writes := s.cloud.Writes()
	got, exit := s.fix(append(args, "--write")...)
	if exit != 0 || !got.Written || got.Plans > maxPlans {
		s.t.Errorf("exit %d, written %t, %d plans; want 0, true, at most %d", exit, got.Written, got.Plans, maxPlans)
	}
	if n := s.cloud.Writes() - writes; n != 0 {
		s.t.Errorf("the cloud received %d writes", n)
	}
	s.wantPlan(left)
	return got
}

func (s *stack) wantPlan(want map[string]string) {
	s.t.Helper()
	if want == nil {
		want = map[string]string{}
	}
	if diff := cmp.Diff(want, s.actions()); diff != "" {
		s.t.Errorf("the engine's plan (-want +got):\n%s", diff)
	}
}

func (s *stack) wantText(name, text string) {
	s.t.Helper()
	if content := s.read(name); !strings.Contains(content, text) {
		s.t.Errorf("%s lacks %q:\n%s", name, text, content)
	}
}

// wantUntouched runs fix, and requires that no file changes.
func (s *stack) wantUntouched(wantExit int, args ...string) report.FixReport {
	s.t.Helper()
	tree := s.snapshot()
	got, exit := s.fix(args...)
	if exit != wantExit {
		s.t.Errorf("exit %d, want %d", exit, wantExit)
	}
	if diff := cmp.Diff(tree, s.snapshot()); diff != "" {
		s.t.Errorf("the repository changed (-before +after):\n%s", diff)
	}
	return got
}

func (sc *scenario) requestedActions() map[string]string {
	actions := map[string]string{}
	for _, j := range sc.want {
		if j.Verdict == "requested" {
			actions[j.Address] = j.Action
		}
	}
	return actions
}

func TestFixClearsScenarios(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		*scenario
		engine, file, text string
		args               []string
	}{
		{vpcConnector, terraform, "main.tf", "max_throughput = 1000", nil},
		{notebooks, terraform, "main.tf", `disk_encryption = "GMEK"`, nil},
		{alloyDB, tofu, "main.tf", "ignore_changes = [availability_type, gce_zone]", nil},
		{valkey, tofu, cacheModule, "desired_auto_created_endpoints {", nil},
		{valkeyTerragrunt, terragrunt, "planblame_override.tf", "desired_auto_created_endpoints {", nil},
		{bucketAutoclass, tofu, "main.tf", "ignore_changes = [autoclass]", nil},
		{gpuNetworkModules, tofu, "main.tf", "https://", nil},
		{topicStorageRegions, tofu, "main.tf", "its own order", nil},
		{datasetReaderEmail, tofu, "main.tf", "its own way", nil},
		{runnerBootDisk, tofu, "main.tf", "ignore_changes = [image]", []string{"google_compute_disk.runner"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := stage(t, c.scenario, c.engine)
			s.wantFixed(c.requestedActions(), 3, c.args...)
			s.wantText(c.file, c.text)
		})
	}
}

func TestFixRejectsTheNewDefaultAndSurvivesTheMendedProvider(t *testing.T) {
	t.Parallel()
	s := stage(t, vpnGateway, tofu)
	got := s.wantFixed(nil, 3)
	want := []report.FixRejection{{Summary: `set stack_type = "IPV4_ONLY"`, Why: gateway + " is still replaced, for stack_type"}}
	if len(got.Fixes) != 1 || !slices.Equal(got.Fixes[0].Rejected, want) {
		t.Errorf("fixes = %+v, want one that rejects %+v", got.Fixes, want)
	}
	s.useGoogle("4.62.1")
	s.wantPlan(nil)
}

// A pin would write a secret, and ignore_changes would drop the edit of the other instance.
func TestFixGoesBackToTheBasesProviderWhenNoEditHelps(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.copyBase(vpcConnector)
	s.write("main.tf", `resource "google_vpc_access_connector" "egress" {
  for_each       = { apps = null, batch = 800 }
  name           = each.key
  region         = "europe-west4"
  network        = "default"
  ip_cidr_range  = "10.64.0.0/28"
  max_throughput = sensitive(each.value)
}
`)
	s.useGoogle("3.51.0")
	s.apply()
	s.commit("Build the stack")
	s.edit("main.tf", "800", "900")
	s.edit("versions.tf", "3.51", "3.88")
	s.useGoogle("3.88.0")
	s.commit("Carry on")

	got, exit := s.fix("--write")
	if exit != 0 || len(got.Fixes) != 1 || got.Fixes[0].Summary != "go back to google 3.51.0" {
		t.Fatalf("exit %d, fixes %+v", exit, got.Fixes)
	}
	s.init()
	s.wantPlan(map[string]string{`google_vpc_access_connector.egress["batch"]`: "replace"})
}

func TestFixUncoversARequestedUpdate(t *testing.T) {
	t.Parallel()
	stage(t, redisTwoCaches, tofu).wantFixed(map[string]string{"google_redis_instance.search": "update"}, 4)
}

func TestFixKeepsAnOverrideThatPatchInstalls(t *testing.T) {
	t.Parallel()
	const kept = ".planblame/overrides/basket_cache_override.tf"
	s := stage(t, valkeyDownloaded, tofu)
	s.wantFixed(nil, 4)
	s.wantText(kept, "desired_auto_created_endpoints {")

	s.check(os.RemoveAll(s.path(".terraform/modules")))
	s.init()
	s.wantPlan(valkey.actions())
	s.must("planblame", "patch")
	s.wantPlan(nil)
	s.wantUntouched(0, "--write")

	s.edit(".terraform/modules/basket_cache/main.tf", `"google_memorystore_instance" "this"`, `"google_memorystore_instance" "main"`)
	if r := s.run("planblame", "patch"); r.exit != 1 || !strings.Contains(r.stderr, "google_memorystore_instance.this, which module.basket_cache no longer has") {
		t.Errorf("patch: exit %d\n%s", r.exit, r.stderr)
	}
}

func TestFixWritesNothingForTwins(t *testing.T) {
	t.Parallel()
	for _, sc := range []*scenario{vpcConnectorTwin, vpnGatewayTwin, notebooksTwin, alloyDBTwin, valkeyTwin} {
		t.Run(sc.name, func(t *testing.T) {
			t.Parallel()
			if got := stage(t, sc, tofu).wantUntouched(0, "--write"); len(got.Fixes) != 0 || got.Plans != 1 {
				t.Errorf("%d fixes in %d plans, want none in one", len(got.Fixes), got.Plans)
			}
		})
	}
}

func TestFixAdoptsDriftOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	const firewall = "google_compute_firewall.ssh"
	s := stage(t, edgeFirewallAndAddress, tofu)
	got := s.wantUntouched(2, "--write")
	if !slices.ContainsFunc(got.Fixes, func(f report.FixOutcome) bool {
		return f.Changes[0].Address == firewall && f.Status == report.FixChoice && strings.Contains(f.Diff, "0.0.0.0/0")
	}) {
		t.Errorf("adopting the firewall is not shown as a choice: %+v", got.Fixes)
	}
	if _, exit := s.fix("--write", firewall); exit != 2 {
		t.Errorf("exit %d, want 2 for the address that is still missing", exit)
	}
	left := edgeFirewallAndAddress.actions()
	delete(left, firewall)
	s.wantPlan(left)
}

func TestFixChangesNothingWithoutWrite(t *testing.T) {
	t.Parallel()
	s := applied(t, vpcConnector, tofu)
	backend := s.useHTTPBackend()
	s.advance(vpcConnector)
	tree, writes, before := s.snapshot(), s.cloud.Writes(), backend.Status()

	text := s.must("planblame", "fix", "--base", "HEAD~1")
	for _, want := range []string{"Proved: set max_throughput = 1000", "+  max_throughput = 1000", "Run again with --write"} {
		if !strings.Contains(text, want) {
			t.Errorf("the output lacks %q:\n%s", want, text)
		}
	}

	arrived, _ := s.cloud.Hold("connectors")
	cmd := s.command("planblame", "fix", "--base", "HEAD~1", "--write")
	s.check(cmd.Start())
	<-arrived
	copies := filepath.Join(process.Env(s.env).TempDir(), private.Prefix+"*")
	if found, _ := filepath.Glob(copies); len(found) == 0 {
		t.Error("there is no scratch copy in mid-plan")
	}
	s.check(cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); err == nil {
		t.Error("an interrupted fix succeeded")
	}
	if left, _ := filepath.Glob(copies); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}

	if diff := cmp.Diff(tree, s.snapshot()); diff != "" {
		t.Errorf("the repository changed (-before +after):\n%s", diff)
	}
	if after := backend.Status(); s.cloud.Writes() != writes || after.Writes != before.Writes || after.Locked {
		t.Errorf("%d writes to the cloud, %d to the backend; locked: %t", s.cloud.Writes()-writes, after.Writes-before.Writes, after.Locked)
	}
}
