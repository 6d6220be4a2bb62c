package e2e_test

import (
	"bufio"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

const receiptFile = ".planblame/default.receipt.json"

func changeAt(t *testing.T, p report.Plan, address string) report.Change {
	t.Helper()
	at := slices.IndexFunc(p.Changes, func(c report.Change) bool { return c.Address == address })
	if at < 0 {
		t.Fatalf("%s is not among the changes: %+v", address, p)
	}
	return p.Changes[at]
}

func wantVerdict(t *testing.T, p report.Plan, address, verdict string) report.Change {
	t.Helper()
	c := changeAt(t, p, address)
	if c.Verdict != verdict {
		t.Errorf("%s is %s, want %s\nevidence: %q\nnotes: %q", address, c.Verdict, verdict, c.Evidence, p.Notes)
	}
	return c
}

func TestApplyStopsTheConnectorUntilApproved(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnector, tofu)
	writes := s.cloud.Writes()

	got, exit := s.report("apply", "--auto-approve")

	if n := s.cloud.Writes() - writes; exit != 2 || n != 0 {
		t.Fatalf("exit %d with %d writes, want 2 with none", exit, n)
	}
	if !strings.Contains(got.Exclude, "-exclude="+connector) {
		t.Errorf("the way to apply the rest is %q", got.Exclude)
	}
	if _, err := os.Stat(s.path(receiptFile)); err == nil {
		t.Error("a blocked apply wrote a receipt")
	}
	s.must("planblame", "apply", "--auto-approve", "--approve", changeAt(t, got, connector).Fingerprint)
	if left := s.plan(); len(left) != 0 {
		t.Errorf("after the approved apply the plan still has %v", left)
	}
}

func TestApplyingTheRestDoesNotClearWhatWasLeftOut(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnector, tofu)
	s.must("planblame", "apply", "--auto-approve", "--", "-exclude="+connector)
	got, exit := s.report("check", "--run")
	if c := changeAt(t, got, connector); exit != 2 || c.Verdict == "requested" {
		t.Errorf("exit %d, verdict %s", exit, c.Verdict)
	}
}

func TestApplyPassesTheTwin(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnectorTwin, terraform)
	s.must("planblame", "apply", "-auto-approve")
	if left := s.plan(); len(left) != 0 {
		t.Errorf("the plan still has %v", left)
	}
}

func TestAChangeThatComesBackIsRecurring(t *testing.T) {
	t.Parallel()
	const instance = "google_alloydb_instance.reports"
	s := stage(t, alloyDBTwin, terraform)
	if out := s.must("planblame", "apply", "--auto-approve", "--verify"); !strings.Contains(out, "dropped-on-read") {
		t.Errorf("--verify did not report what came back:\n%s", out)
	}
	s.plan()
	for _, input := range []string{"tfplan", "plan.json"} {
		got, _ := s.report("explain", input)
		if c := wantVerdict(t, got, instance, "unrequested"); c.Cause != "dropped-on-read" || !c.Recurring {
			t.Errorf("%s: cause %s, recurring %t", input, c.Cause, c.Recurring)
		}
	}
}

const variablesConfig = `
variable "size"  { default = "small" }
variable "zone"  { default = "a" }
variable "extra" { default = "1" }
variable "pin" {
  sensitive = true
  default   = "none"
}
resource "terraform_data" "sized"  { triggers_replace = var.size }
resource "terraform_data" "zoned"  { triggers_replace = "${var.zone}-${uuid()}" }
resource "terraform_data" "secret" { triggers_replace = var.pin }
resource "terraform_data" "many"   { count = var.extra }
`

func TestTheReceiptKnowsVariables(t *testing.T) {
	t.Parallel()
	const canary = "S3CR3T-canary"
	s := newStack(t, tofu)
	s.write("main.tf", variablesConfig)
	s.commit("Add the configuration")
	s.init()
	applyWith := []string{"apply", "--auto-approve", "--", "-var=size=large", "-var=zone=b", "-var=extra=2", "-var=pin=" + canary}
	s.must("planblame", applyWith...)
	if text := s.read(receiptFile); strings.Contains(text, canary) || strings.Contains(text, "large") || strings.Contains(text, "k:") {
		t.Errorf("the receipt holds a value or a digest of the secret:\n%s", text)
	}
	explain := func(variables ...string) report.Plan {
		s.plan(variables...)
		got, _ := s.report("explain", "tfplan")
		return got
	}

	changed := explain("-var=size=huge", "-var=zone=b", "-var=extra=0", "-var=pin=other")
	wantVerdict(t, changed, "terraform_data.sized", "requested")
	wantVerdict(t, changed, "terraform_data.many[1]", "requested")
	wantVerdict(t, changed, "terraform_data.zoned", "unrequested")
	wantVerdict(t, changed, "terraform_data.secret", "unknown")

	forgotten := explain("-var=zone=b", "-var=pin="+canary)
	wantVerdict(t, forgotten, "terraform_data.sized", "unknown")
	wantVerdict(t, forgotten, "terraform_data.many[1]", "unknown")

	s.env = append(s.env, "PLANBLAME_KEY=a key from the CI system")
	s.must("planblame", applyWith...)
	wantVerdict(t, explain("-var=size=large", "-var=zone=b", "-var=extra=2", "-var=pin=other"), "terraform_data.secret", "requested")

	// An apply that is not recorded makes the receipt stale.
	s.must(s.engine, "apply", "-auto-approve", "-var=size=medium", "-var=zone=b")
	stale := explain("-var=size=huge", "-var=zone=b")
	wantVerdict(t, stale, "terraform_data.sized", "unknown")
	if !strings.Contains(strings.Join(stale.Notes, " "), "stale") {
		t.Errorf("the receipt is not called stale: %q", stale.Notes)
	}
	if fromJSON, _ := s.report("explain", "plan.json"); !strings.Contains(strings.Join(fromJSON.Notes, " "), "stale") {
		t.Errorf("with JSON alone the receipt is not called stale: %q", fromJSON.Notes)
	}
	s.must("planblame", "record", "--", "-var=size=medium", "-var=zone=b")
	wantVerdict(t, explain("-var=size=huge", "-var=zone=b"), "terraform_data.sized", "requested")
}

func TestAFailedApplyRecordsOnlyWhatWasApplied(t *testing.T) {
	t.Parallel()
	s := newStack(t, terraform)
	s.write("main.tf", `
variable "v" {}
resource "terraform_data" "first" { input = var.v }
resource "terraform_data" "gate" {
  triggers_replace = terraform_data.first.output
  provisioner "local-exec" { command = "test ${var.v} != bad" }
}
resource "terraform_data" "last" {
  input      = var.v
  depends_on = [terraform_data.gate]
}
`)
	s.commit("Add the configuration")
	s.init()
	s.must("planblame", "apply", "--auto-approve", "--", "-var=v=good")
	if _, exit := s.report("apply", "--auto-approve", "--", "-var=v=bad"); exit != 1 {
		t.Fatalf("a failed apply gave exit %d", exit)
	}
	s.plan("-var=v=bad")
	got, _ := s.report("explain", "tfplan")
	wantVerdict(t, got, "terraform_data.last", "requested")
	if got.Base == nil || got.Base.Kind != "receipt" {
		t.Errorf("the base is %+v; notes: %q", got.Base, got.Notes)
	}
}

func TestApplyUnderTerragrunt(t *testing.T) {
	t.Parallel()
	s := stage(t, valkeyTerragrunt, terragrunt)
	writes := s.cloud.Writes()
	got, exit := s.report("apply", "--auto-approve")
	if n := s.cloud.Writes() - writes; exit != 2 || n != 0 || len(got.Changes) != 1 {
		t.Fatalf("exit %d, %d writes, report %+v", exit, n, got)
	}
	s.must("planblame", "apply", "--auto-approve", "--approve", got.Changes[0].Fingerprint)
	again, _ := s.report("explain", "--run")
	if c := wantVerdict(t, again, got.Changes[0].Address, "unrequested"); !c.Recurring {
		t.Errorf("the replacement came back and is not recurring; notes: %q", again.Notes)
	}
}

func TestAFailedPlanDoesNotShowASecret(t *testing.T) {
	t.Parallel()
	const canary = "S3CR3T-canary"
	s := newStack(t, tofu)
	s.write("main.tf", "variable \"pin\" { sensitive = true }\nresource \"terraform_data\" \"a\" { input = tonumber(nonsensitive(var.pin)) }\n")
	s.init()
	for _, command := range [][]string{{"check", "--run"}, {"fix"}} {
		r := s.run("planblame", append(command, "--", "-var=pin="+canary)...)
		if said := r.stdout + r.stderr; r.exit != 1 || strings.Contains(said, canary) || !strings.Contains(said, "(sensitive value)") {
			t.Errorf("%s: exit %d\n%s", command[0], r.exit, said)
		}
	}
}

func TestApplyPassesAfterTheFixIsWritten(t *testing.T) {
	t.Parallel()
	s := stage(t, vpcConnector, tofu)
	s.must("planblame", "fix", "--write")
	got, exit := s.report("apply", "--auto-approve")
	if exit != 0 || len(got.Changes) != 2 {
		t.Errorf("exit %d with %+v", exit, got.Changes)
	}
}

func TestOneInterruptLetsTheEngineFinishAndUnlock(t *testing.T) {
	t.Parallel()
	const address = "google_compute_network.extra"
	s := applied(t, vpcConnector, tofu)
	backend := s.useHTTPBackend()
	s.write("extra.tf", "resource \"google_compute_network\" \"extra\" {\n  name = \"extra\"\n}\n")
	arrived, release := s.cloud.Hold("networks/extra")
	cmd := s.command("planblame", "apply", "--auto-approve")
	output, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	<-arrived
	s.check(cmd.Process.Signal(os.Interrupt))

	var text strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if text.WriteString(lines.Text() + "\n"); strings.Contains(lines.Text(), "Interrupt received") {
			release()
		}
	}
	_ = cmd.Wait()

	if strings.Count(text.String(), "Interrupt received") != 1 || strings.Contains(text.String(), "Two interrupts") || backend.Status().Locked {
		t.Errorf("locked: %t\n%s", backend.Status().Locked, &text)
	}
	if action := s.plan()[address]; action == "create" {
		t.Errorf("%s was made and is not in the state", address)
	}
}

func TestASecretThatGoesMissingIsNoRequest(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", hclBlock(`variable "logins"`, "type = map(string)")+hclBlock(`variable "pin"`, `default = ""`, "sensitive = true")+
		dataBlock("login", "triggers_replace = var.logins.a")+dataBlock("pin", "triggers_replace = var.pin"))
	s.commit("Add the configuration")
	s.init()
	s.must("planblame", "apply", "--auto-approve", "--", `-var=logins={a="one",b="two"}`, "-var=pin=S3CR3T-canary")
	s.plan(`-var=logins={a="",b="two"}`)
	got, _ := s.report("explain", "tfplan")
	wantVerdict(t, got, "terraform_data.login", "unknown")
	wantVerdict(t, got, "terraform_data.pin", "unknown")
}
