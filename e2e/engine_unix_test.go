//go:build unix

package e2e_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAnInterruptedApplyKeepsItsReceiptWhenThePipeCloses(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", `
resource "terraform_data" "first" {}
resource "terraform_data" "slow" {
  depends_on = [terraform_data.first]
  provisioner "local-exec" { command = "read -r line < hold" }
}`)
	s.commit("Add the configuration")
	s.init()
	s.check(syscall.Mkfifo(s.path("hold"), 0o600))
	tee, output, err := os.Pipe()
	s.check(err)
	cmd := s.command("planblame", "apply", "--auto-approve")
	cmd.Stdout, cmd.Stderr = output, output
	s.check(cmd.Start())
	s.check(output.Close())
	for lines := bufio.NewScanner(tee); lines.Scan(); {
		if strings.Contains(lines.Text(), "Executing:") {
			break
		}
	}

	s.check(tee.Close())
	s.check(cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("planblame ended with %s", cmd.ProcessState)
	}
	if !json.Valid([]byte(s.read(receiptFile))) || s.plan()["terraform_data.first"] != "" {
		t.Errorf("what was applied is not recorded:\n%s", s.read(receiptFile))
	}
}

func TestLockFlagsForApplyReachItsPlan(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", dataBlock("a", "input = 1"))
	s.init()
	s.apply()
	backend := s.useHTTPBackend()
	send := func(method string) {
		request, err := http.NewRequestWithContext(t.Context(), method, backend.URL(), strings.NewReader(`{"ID":"another job"}`))
		s.check(err)
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		s.check(response.Body.Close())
	}
	send("LOCK")
	s.run("planblame", "apply", "--auto-approve").says(t, 1, "state lock")

	s.env = append(s.env, "TF_CLI_ARGS_apply=-lock=false")
	s.must("planblame", "apply", "--auto-approve")

	s.env = append(s.env, "TF_CLI_ARGS_apply=-lock-timeout 2m")
	tried := backend.Status().Locks
	cmd := s.command("planblame", "apply", "--auto-approve")
	s.check(cmd.Start())
	for backend.Status().Locks == tried {
		time.Sleep(10 * time.Millisecond)
	}
	send("UNLOCK")
	if err := cmd.Wait(); err != nil {
		t.Errorf("the plan did not wait for the lock: %v", err)
	}
}

func TestAnEncryptedPlanIsCheckedInEveryWay(t *testing.T) {
	t.Parallel()
	s := newStack(t, tofu)
	s.write("main.tf", dataBlock("a", "input = 1")+`
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase    = "sixteen-characters-or-more"
      iterations    = 200000
      hash_function = "sha256"
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}`)
	s.init()
	s.plan()
	s.write("plans/tfplan", s.read("tfplan"))
	s.write("plans/tfplan.json", s.read("plan.json"))
	for _, args := range [][]string{{"plan.json", "--saved-plan", "tfplan"}, {"tfplan"}, {"plans"}} {
		if got, exit := s.report("check", args...); exit != 0 || len(got.Changes) != 1 {
			t.Errorf("%v: exit %d with %+v", args, exit, got)
		}
	}
}
