package report

import (
	"strings"
	"testing"
)

func blockedMove(action, address, fingerprint, finding string) Change {
	return Change{
		Address: address, Action: action, Verdict: Unrequested, Cause: addressChanged, Evidence: []string{"It moved " + fingerprint},
		Fingerprint: fingerprint, Finding: finding, Blocked: action == "delete",
	}
}

func TestABlockedReportEndsWithTheCommandThatApproves(t *testing.T) {
	refused := blockedMove("delete", "t.refused", "f5", "")
	refused.Unapprovable = true
	r := reportOf(
		blockedMove("delete", "module.a.t.x", "f1", "f1"), blockedMove("delete", "module.a.u.y", "f2", "f1"), blockedMove("create", "module.b.t.x", "f3", "f1"),
		blockedMove("delete", "t.other", "f4", "f4"), refused,
	)
	r.Plans[0].Dir, r.Plans[0].Workspace, r.Plans[0].Exclude = "live/my prod", "eu", "planblame apply"
	out := render(t, r, "text", Options{Enforcing: true})
	if want := "planblame approve f1 f4 --stack 'live/my prod' --workspace eu --reason TEXT\n"; !strings.HasSuffix(out, want) {
		t.Errorf("it does not end with %s\n%s", want, out)
	}
	if strings.Count(out, "[address-changed]") != 3 {
		t.Errorf("the module's rename is not one finding:\n%s", out)
	}
	if out := render(t, reportOf(refused), "text", Options{Enforcing: true}); strings.Contains(out, "approve") {
		t.Errorf("an approval is offered that the policy refuses:\n%s", out)
	}
}

func TestALoosenedPolicyComesFirst(t *testing.T) {
	for _, c := range []Change{connectorChange(), askedReplacement("a.b", "name", 1)} {
		r := reportOf(c)
		r.Plans[0].Loosened = &Loosening{File: ".planblame.hcl", Addresses: []string{"a.b"}}
		for _, format := range []string{"text", "markdown", "github"} {
			out := render(t, r, format, Options{Enforcing: true})
			if first, _, _ := strings.Cut(out, "\n"); !strings.Contains(first, "loosens the policy") || r.Quiet() {
				t.Errorf("%s:\n%s", format, out)
			}
		}
	}
}

func TestEveryApprovalIsShown(t *testing.T) {
	root, follower := askedReplacement("a.b", "name", 1), askedReplacement("a.c", "name", 2)
	root.Gate, root.Approval = "approved by one", &Approval{}
	follower.Gate, follower.Approval, follower.Root = "approved by another", &Approval{}, "a.b"
	for _, format := range []string{"text", "markdown", "github"} {
		if out := render(t, reportOf(root, follower), format, Options{}); !strings.Contains(out, root.Gate) || !strings.Contains(out, follower.Gate) {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}
