package e2e_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestProveStatesBothDefaults(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnector, terraform)
	tree, writes := s.snapshot(), s.cloud.Writes()

	got, exit := s.report("check", "--run", "--prove")

	wantJudged(t, vpcConnector, got, exit)
	c := changeAt(t, got, connector)
	if evidence := strings.Join(c.Evidence, " "); c.Basis != "replan" || !strings.Contains(evidence, "to 1000 and the new one to 300") {
		t.Errorf("basis %s, evidence %q, notes %q", c.Basis, evidence, got.Notes)
	}
	if diff := cmp.Diff(tree, s.snapshot()); diff != "" || s.cloud.Writes() != writes {
		t.Errorf("the cloud or the repository changed (-before +after):\n%s", diff)
	}
}

func TestProveTellsASpelledOutDefaultFromARequest(t *testing.T) {
	t.Parallel()
	const gateway = "google_compute_ha_vpn_gateway.warehouse"
	for value, verdict := range map[string]string{"IPV4_ONLY": "unrequested", "IPV4_IPV6": "requested"} {
		t.Run(value, func(t *testing.T) {
			t.Parallel()
			s := stage(t, vpnGateway, tofu)
			s.edit("main.tf", `"to-warehouse"`, `"to-warehouse"`+"\n  stack_type = \""+value+`"`)
			s.plan()
			unproved, _ := s.report("explain", "tfplan")
			wantVerdict(t, unproved, gateway, "unknown")
			proved, _ := s.report("explain", "tfplan", "--prove")
			wantVerdict(t, proved, gateway, verdict)
		})
	}
}

func TestProveDoesNotClearASideEffect(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", `resource "terraform_data" "old" { input = "ledger" }`+"\n")
	s.commit("Add the configuration")
	s.init()
	s.apply()
	s.edit("main.tf", `"old"`, `"new"`)
	got, _ := s.report("explain", "--run", "--prove", "--base", "HEAD")
	if c := wantVerdict(t, got, "terraform_data.old", "unrequested"); c.Cause != "address-changed" {
		t.Errorf("the cause is %s", c.Cause)
	}
}

func TestProveDoesNotClearWhatTheBaseChangesToo(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", hclBlock(`variable "size"`, `default = "small"`)+dataBlock("vm", "triggers_replace = var.size"))
	s.commit("Add the configuration")
	s.init()
	s.must(tofu, "apply", "-auto-approve", "-var=size=large")
	s.edit("main.tf", "small", "tiny")
	got, _ := s.report("explain", "--run", "--prove", "--base", "HEAD")
	if c := wantVerdict(t, got, "terraform_data.vm", "unknown"); strings.Contains(c.NextStep, "--prove") {
		t.Errorf("the next step is %q", c.NextStep)
	}
}
