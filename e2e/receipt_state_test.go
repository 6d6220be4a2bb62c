package e2e_test

import (
	"crypto/sha1"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/report"
)

// sizedStack has two objects that only a receipt can tell a new -var for. more, if any, adds to its configuration.
func sizedStack(t *testing.T, engine string, more func(*stack) string) *stack {
	t.Helper()
	s := newStack(t, engine)
	s.write("main.tf", `variable "size" {}`+"\n"+dataBlock("sized", "triggers_replace = var.size")+dataBlock("other", `triggers_replace = "one"`))
	if more != nil {
		s.write("more.tf", more(s))
	}
	s.init()
	s.commit("Add the configuration")
	return s
}

func (s *stack) applyInState(args ...string) {
	s.t.Helper()
	r := s.run("planblame", append([]string{"apply", "--auto-approve", "--receipt-in-state"}, args...)...)
	if r.exit != 0 || !strings.Contains(r.stderr, "Wrote the receipt into the state") {
		s.t.Fatalf("exit %d\n%s%s", r.exit, r.stdout, r.stderr)
	}
}

// applyIntoFile asks for the receipt in the state, and wants it in the file for that reason.
func (s *stack) applyIntoFile(reason string, args ...string) {
	s.t.Helper()
	r := s.run("planblame", append([]string{"apply", "--auto-approve", "--receipt-in-state"}, args...)...)
	if _, why, _ := strings.Cut(r.stderr, "The receipt goes to a file"); r.exit != 0 || !strings.Contains(why, reason) {
		s.t.Fatalf("exit %d, want 0 and %q\n%s", r.exit, reason, r.stderr)
	}
	if text := s.read(receiptFile); strings.Contains(text, "in_state") {
		s.t.Errorf("the file has a receipt that was made for the state:\n%s", text)
	}
}

func (s *stack) pulled() *plan.State {
	s.t.Helper()
	state, err := planjson.ReadState([]byte(s.must(s.engine, "state", "pull")))
	s.check(err)
	return state
}

func (s *stack) serial() uint64 { return s.pulled().Serial }

func (s *stack) explained(flags ...string) report.Plan {
	s.t.Helper()
	s.plan(flags...)
	got, _ := s.report("explain", "tfplan")
	return got
}

func TestTheReceiptInTheStateChangesNoPlan(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{terraform, tofu} {
		s := sizedStack(t, engine, nil)
		s.env = append(s.env, "TF_VAR_size=small")
		s.apply()
		s.must(engine, "apply", "-auto-approve", "-replace=terraform_data.other")
		look := func() (seen []result) {
			for _, flag := range []string{"-refresh=true", "-refresh-only", "-destroy"} {
				r := s.run(engine, "plan", "-no-color", "-detailed-exitcode", flag)
				// Refreshes come in any order.
				_, r.stdout, _ = strings.Cut(r.stdout, "\n\n")
				if engine == terraform && flag == "-refresh-only" {
					// The manual names this exception: Terraform takes the dropped entry for something to apply.
					r.stdout, _, _ = strings.Cut(r.stdout, "no differences")
					r.exit = 0
				}
				seen = append(seen, r)
			}
			return append(seen, s.run("planblame", "audit", "--format", "json"))
		}
		before, backup := look(), s.read(stateFile+".backup")

		s.must("planblame", "record", "--receipt-in-state")

		if receipt.TakeFrom(s.pulled()) == "" || s.read(stateFile+".backup") != backup {
			t.Errorf("%s: the state has no receipt, or its backup was replaced", engine)
		}
		if diff := cmp.Diff(before, look(), cmp.AllowUnexported(result{})); diff != "" {
			t.Errorf("%s: %s", engine, diff)
		}
		if r := s.run("planblame", "apply", "--auto-approve", "--receipt-in-state", "--", "-destroy"); r.exit != 0 || len(s.pulled().Objects) > 0 {
			t.Errorf("%s: a destroy left something in the state\n%s", engine, r.stderr)
		}
	}
}

func TestTheReceiptInTheStateAmongOtherApplies(t *testing.T) {
	t.Parallel()
	s := sizedStack(t, terraform, nil)
	s.write(".planblame.hcl", `receipt = "state"`)
	s.commit("Keep the receipt in the state")
	s.must("planblame", "apply", "--auto-approve", "--", "-var=size=small")

	// A -target apply leaves the entry, which goes on speaking for the other objects only.
	s.must(terraform, "apply", "-auto-approve", "-var=size=small", "-replace=terraform_data.other", "-target=terraform_data.other")
	got := s.explained("-var=size=large", "-target=terraform_data.sized")
	wantVerdict(t, got, "terraform_data.sized", "requested")
	for _, args := range [][]string{{"explain", "plan.json"}, {"explain", "tfplan", "--format", "json"}, {"fix", "--", "-var=size=large"}} {
		if r := s.run("planblame", args...); strings.Contains(r.stdout, "planblame_receipt") || r.exit == 1 {
			t.Errorf("%s: exit %d\n%s%s", args, r.exit, r.stdout, r.stderr)
		}
	}
	s.must(terraform, "apply", "-auto-approve", "-var=size=medium", "-target=terraform_data.sized")
	wantVerdict(t, s.explained("-var=size=large"), "terraform_data.sized", "unknown")

	// A plain apply removes it.
	s.must(terraform, "apply", "tfplan")
	if got := s.explained("-var=size=huge"); got.Base.Kind == "receipt" {
		t.Errorf("the base is %+v", got.Base)
	}
	s.must("planblame", "record", "--", "-var=size=large")

	// What record finds in the saved plan speaks for the objects that its apply left out.
	s.plan("-var=size=large", "-replace=terraform_data.other", "-target=terraform_data.other")
	s.must(terraform, "apply", "tfplan")
	s.must(terraform, "state", "rm", string(receipt.EntryAddress))
	s.must("planblame", "record", "tfplan")
	wantVerdict(t, s.explained("-var=size=huge"), "terraform_data.sized", "requested")
	if _, err := os.Stat(s.path(receiptFile)); err == nil {
		t.Error("there is a receipt in a file")
	}
}

func TestTheLaterOfTwoReceiptsCounts(t *testing.T) {
	t.Parallel()
	s := sizedStack(t, terraform, nil)
	wantBase := func(where string) {
		t.Helper()
		if got := s.explained("-var=size=huge"); !strings.HasSuffix(got.Base.Description, fmt.Sprintf("serial %d)", s.serial())) {
			t.Errorf("the base is %+v, want the receipt in the %s", got.Base, where)
		}
	}
	s.must("planblame", "apply", "--auto-approve", "--", "-var=size=small")
	s.applyInState("--", "-var=size=medium")
	wantBase("state")
	s.must("planblame", "apply", "--auto-approve", "--", "-var=size=large", "-target=terraform_data.sized")
	wantBase("file")
	if text := s.read(receiptFile); strings.Contains(text, "in_state") {
		t.Errorf("the file carries a receipt from the state:\n%s", text)
	}
}

const encryption = `terraform {
  encryption {
    key_provider "pbkdf2" "main" {
      passphrase = "a passphrase for this test alone"
      iterations = 200000
      hash_function = "sha256" # The quickest that the engine allows.
    }
    method "aes_gcm" "main" { keys = key_provider.pbkdf2.main }
    state { method = method.aes_gcm.main }
    plan { method = method.aes_gcm.main }
  }
}
`

func TestAScratchCopySeesTheReceiptInTheState(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{"plain": "", "encrypted": encryption} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sizedStack(t, tofu, func(s *stack) string {
				toolchain.AddProviders(t, s.mirror, "random=3.9.0")
				return settings + petBlock("sized", "prefix = var.size")
			})
			s.applyInState("--", "-var=size=small")
			got, _ := s.report("upgrade", "random", "3.9.0", "--", "-var=size=large")
			wantVerdict(t, report.Plan{Changes: got.Upgrade.Existing}, "random_pet.sized", "requested")
		})
	}
}

func TestOnlySecretsThatTheStateHoldsNeedNoKey(t *testing.T) {
	t.Parallel()
	s := newStack(t, terraform)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	s.write("main.tf", `
variable "held"   { sensitive = true }
variable "hashed" { sensitive = true }
variable "unused" { sensitive = true }
`+petBlock("held", `keepers = { url = "db://${var.held}" }`)+petBlock("hashed", "keepers = { sum = sha256(var.hashed) }"))
	s.init()
	s.commit("Add the configuration")
	s.applyInState("--", "-var=held=111111", "-var=hashed=222222", "-var=unused=333333")

	r, err := receipt.TakeFrom(s.pulled()).Unpack("")
	s.check(err)
	for name, want := range map[string]bool{"held": true, "hashed": false, "unused": false} {
		if _, known := r.VariableChanged(name, plan.String("guess")); known != want {
			t.Errorf("a guess of var.%s can be tried: %t", name, known)
		}
	}
	wantVerdict(t, s.explained("-var=held=444444", "-var=hashed=222222", "-var=unused=333333"), "random_pet.held", "requested")
}

// Two applies that differ only in a secret, to states of one lineage, must leave the same
// receipt: then no guess can be tried against it. The same goes for the fingerprints.
func TestNothingInAReceiptOrFingerprintComesFromASecret(t *testing.T) {
	t.Parallel()
	s := newStack(t, terraform)
	toolchain.AddProviders(t, s.mirror, "local=2.9.0")
	s.write(".gitignore", s.read(".gitignore")+"*.txt\n.planblame/\n")
	s.write("main.tf", `
variable "pin" { sensitive = true }
resource "local_sensitive_file" "pin" {
  filename = "pin.txt"
  content  = var.pin
}
resource "local_file" "reader" {
  filename = "reader.txt"
  content  = "v-${substr(local_sensitive_file.pin.id, 0, 12)}"
}
resource "local_file" "second" {
  filename = "second.txt"
  content  = local_file.reader.content
}
resource "local_file" "third" {
  filename = "third.txt"
  content  = local_file.second.content_md5
}
`)
	s.init()
	s.commit("Add the configuration")
	var receipts, fingerprints []string
	for _, pin := range []string{"482913", "771204"} {
		s.write(stateFile, `{"version": 4, "serial": 1, "lineage": "one", "resources": []}`)
		s.check(os.RemoveAll(s.path(".planblame")))
		s.must("planblame", "apply", "--auto-approve", "--", "-var=pin="+pin)
		if id := fmt.Sprintf("%x", sha1.Sum([]byte(pin))); !strings.Contains(s.read(stateFile), id) {
			t.Fatal("the id is no longer the secret's SHA-1")
		}
		receipts = append(receipts, s.read(receiptFile))
		destroyed := s.explained("-var=pin="+pin, "-destroy")
		all := ""
		for _, change := range destroyed.Changes {
			all += change.Address + " " + change.Fingerprint + "\n"
		}
		fingerprints = append(fingerprints, all)
	}
	if diff := cmp.Diff(receipts[0], receipts[1]) + cmp.Diff(fingerprints[0], fingerprints[1]); diff != "" {
		t.Error(diff)
	}
}

func TestRecordReplacesAReceiptWithConflictMarks(t *testing.T) {
	t.Parallel()
	s := sizedStack(t, tofu, nil)
	s.must("planblame", "apply", "--auto-approve", "--", "-var=size=small")
	s.write(receiptFile, "<<<<<<< HEAD\n"+s.read(receiptFile)+"=======\n{}\n>>>>>>> other\n")
	s.plan("-var=size=large")
	if r := s.run("planblame", "check", "tfplan"); r.exit != 1 || !strings.Contains(r.stderr, "planblame record") {
		t.Errorf("exit %d\n%s", r.exit, r.stderr)
	}
	s.must("planblame", "record", "--", "-var=size=small")
	wantVerdict(t, s.explained("-var=size=large"), "terraform_data.sized", "requested")
}
