package diagnose

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

func TestAReceiptKnowsItsApprovalsWithoutItsCommit(t *testing.T) {
	dir := t.TempDir()
	commit := func(name string, content []byte) *Case {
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
		session := &Session{Options: Options{Dir: dir}}
		t.Cleanup(session.Close)
		c, err := session.Diagnose(t.Context(), &input.Input{Plan: &plan.Plan{}})
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	approve := func(written string) *Case {
		a := gate.Approval{Fingerprint: "0123456789ab", Stack: ".", Workspace: "default", Reason: "r", Written: written, Expires: time.Now().AddDate(1, 0, 0)}
		return commit(gate.ApprovalFile(a.Fingerprint), gate.FormatApprovals([]gate.Approval{a}))
	}
	receiptOf := func(c *Case) *receipt.Receipt {
		r := receipt.New(&plan.State{}, "")
		r.Commit = strings.Repeat("0", 40)
		c.AddApprovals(r)
		return r
	}
	before := receiptOf(commit("main.tf", []byte(`resource "a_b" "c" {}`)))
	first := approve("first")
	after := receiptOf(first)
	want := func(c *Case, r *receipt.Receipt, spent bool) {
		t.Helper()
		if has, known := c.wasCommittedAt(r, c.keptApprovals()[0]); has != spent || !known {
			t.Errorf("used up: %t, known: %t", has, known)
		}
	}
	want(first, before, false)
	want(first, after, true)
	want(approve("again"), after, false)
}
