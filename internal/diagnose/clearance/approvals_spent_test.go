package clearance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

func TestAReceiptKnowsItsApprovalsWithoutItsCommit(t *testing.T) {
	dir := t.TempDir()
	commit := func(name string, content []byte) *diagnose.Case {
		if err := atomicfile.Write(filepath.Join(dir, name), content); err != nil {
			t.Fatal(err)
		}
		for _, arguments := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm edit"} {
			git := exec.CommandContext(t.Context(), "git", strings.Fields(arguments)...)
			git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
			if out, err := git.CombinedOutput(); err != nil {
				t.Fatal(err, string(out))
			}
		}
		session := &gather.Session{Options: gather.Options{Dir: dir}}
		t.Cleanup(session.Close)
		c, err := diagnose.Plan(t.Context(), session, &input.Input{Plan: &plan.Plan{}})
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	approve := func(written string) *diagnose.Case {
		a := gate.Approval{Fingerprint: "0123456789ab", Stack: ".", Workspace: "default", Reason: "r", Written: written, Expires: time.Now().AddDate(1, 0, 0)}
		return commit(gate.ApprovalFile(a.Fingerprint), gate.FormatApprovals([]gate.Approval{a}))
	}
	receiptOf := func(c *diagnose.Case) *receipt.Receipt {
		r := receipt.New(&plan.State{}, "")
		r.Commit = strings.Repeat("0", 40)
		AddApprovals(c, r)
		return r
	}
	before := receiptOf(commit("main.tf", []byte(`resource "a_b" "c" {}`)))
	first := approve("first")
	after := receiptOf(first)
	want := func(c *diagnose.Case, r *receipt.Receipt, spent bool) {
		t.Helper()
		if has, known := wasCommittedAt(c, r, keptApprovals(c)[0]); has != spent || !known {
			t.Errorf("used up: %t, known: %t", has, known)
		}
	}
	want(first, before, false)
	want(first, after, true)
	want(approve("again"), after, false)
}
