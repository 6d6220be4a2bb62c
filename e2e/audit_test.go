package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/report"
)

// risks returns the audit's risks in order, each as "address argument kind".
func (s *stack) risks(args ...string) (risks []string) {
	s.t.Helper()
	var got report.Audit
	s.decode(&got, 0, slices.Concat([]string{"audit"}, args)...)
	for _, risk := range got.Risks {
		risks = append(risks, risk.Address+" "+risk.Argument+" "+string(risk.Kind))
	}
	return risks
}

func wantRisk(t *testing.T, risks []string, want string) {
	t.Helper()
	if !slices.Contains(risks, want) {
		t.Errorf("want %q among:\n%s", want, strings.Join(risks, "\n"))
	}
}

func TestAuditForeseesTheNotebooks(t *testing.T) {
	t.Parallel()
	s := applied(t, notebooks, tofu)
	s.useHTTPBackend()
	defer s.untouched()()
	// A plan would fail now.
	s.env = append(s.env, "TF_CLI_ARGS_plan=-no-such-flag")

	risks := s.risks()

	wantRisk(t, risks, `google_notebooks_instance.analyst["fraud"] disk_encryption open-to-fill`)
	if !strings.HasPrefix(risks[0], "google_notebooks_instance.") {
		t.Errorf("%s comes before what holds data", risks[0])
	}
	s.run("planblame", "audit", "--all").says(t, 0, "google_notebooks_instance.analyst (3 instances)", "disk_encryption", "What to do")
}

func TestAuditWriteAvertsTheConnectorIncident(t *testing.T) {
	t.Parallel()
	const held = connector + " max_throughput provider-default"
	s := applied(t, vpcConnector, terraform)
	wantRisk(t, s.risks(), held)
	editStorefront(s)
	// Pinning min_throughput, at this variable, would change the network too.
	s.write("floor.tf", "variable \"floor\" {\n  default = null\n}\n")
	s.edit("main.tf", connectorRange, connectorRange+"  min_throughput = var.floor\n")
	s.edit("main.tf", "auto_create_subnetworks = false", "auto_create_subnetworks = false\n  description = var.floor")
	state, writes := s.read(stateFile), s.cloud.Writes()
	const floor = connector + " min_throughput provider-default"
	if !slices.Contains(s.risks(), floor) || slices.Contains(s.risks("--", "-var=floor=200"), floor) {
		t.Error("min_throughput should be a risk unless -var sets it")
	}

	s.run("planblame", "audit", "--write").says(t, 0, "+ max_throughput = 1000", "min_throughput of "+connector+" with it, the plan is not as it was")

	if slices.Contains(s.risks(), held) || state != s.read(stateFile) || writes != s.cloud.Writes() {
		t.Error("the default is still a risk, or the state or the cloud was written")
	}
	s.useGoogle("3.88.0")
	want := vpcConnector.actions()
	delete(want, connector)
	if diff := cmp.Diff(want, s.plan()); diff != "" {
		t.Errorf("the plan after the upgrade (-want +got):\n%s", diff)
	}
}

func TestAuditWriteLeavesAChangingDefaultAlone(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnector, tofu)
	s.run("planblame", "audit", "--write", "--engine", tofu).says(t, 0,
		"max_throughput of "+connector+" today's plan changes it", "the default is 300 already; see `planblame fix --engine tofu`")
	if strings.Contains(s.read("main.tf"), "max_throughput") {
		t.Error("max_throughput was written")
	}
}

func TestAuditNamesLookupsAndAnUncommittedLockFile(t *testing.T) {
	t.Parallel()
	s := applied(t, runnerBootDisk, tofu)
	const unlocked = "registry.opentofu.org/hashicorp/google  unlocked-provider"
	risks := s.risks()
	if risks[0] != "google_compute_disk.runner image moving-lookup" || slices.Contains(risks, unlocked) {
		t.Errorf("got:\n%s", strings.Join(risks, "\n"))
	}
	s.must("git", "rm", "--quiet", "--cached", lockFile)
	wantRisk(t, s.risks()[:1], unlocked)
	s.run("planblame", "audit").says(t, 0, "commit .terraform.lock.hcl", "from data.google_compute_image.")
	s.run("planblame", "audit", "--dir", t.TempDir()).says(t, 1, "no configuration")
}
