package gate_test

import (
	"testing"

	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
)

func gateOf(t *testing.T, own string, enforced ...string) (g gate.Gate) {
	t.Helper()
	for i, source := range append(enforced, own) {
		policy, err := gate.ParsePolicy("p.hcl", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		if g.Policy = policy; i < len(enforced) {
			g.Enforced = append(g.Enforced, policy)
		}
	}
	return g
}

func TestTheRepositoryOnlyTightens(t *testing.T) {
	const (
		allowAll, protect, onChange = "allow \"*\" { reason = \"r\" }\n", "protect = [\"db.main\"]\n", "fail_on = \"change\"\n"
		refuseAll, refuseProtected  = "refuse_approvals = \"all\"\n", "refuse_approvals = \"protected\"\n"
	)
	unasked, asked := gate.Change{Action: plan.Delete}, gate.Change{Action: plan.Delete, Requested: true}
	update, emptied := gate.Change{Action: plan.Update}, gate.Change{Action: plan.Create, Emptied: true}
	committed, flagged := gate.Change{Action: plan.Delete, Approval: "approved"}, gate.Change{Action: plan.Delete, Fingerprints: []string{"abc"}}
	for name, c := range map[string]struct {
		enforced, own  string
		change         gate.Change
		blocked, final bool
	}{
		"own allow":                       {own: allowAll, change: unasked, blocked: true},
		"enforced allow":                  {enforced: allowAll, change: unasked},
		"own protect over enforced allow": {enforced: allowAll, own: protect, change: unasked, blocked: true},
		"enforced protect":                {enforced: protect, change: asked, blocked: true},
		"nothing protected":               {change: asked},
		"own fail_on loosens":             {enforced: onChange, own: `fail_on = "destroy"`, change: update, blocked: true},
		"own fail_on tightens":            {own: onChange, change: update, blocked: true},
		"own allow lifts own fail_on":     {own: onChange + allowAll, change: update},
		"approved":                        {enforced: protect, change: committed},
		"approvals refused":               {enforced: refuseAll, change: committed, blocked: true, final: true},
		"the flag refused":                {enforced: refuseAll, own: refuseProtected, change: flagged, blocked: true, final: true},
		"refused for the protected":       {enforced: refuseProtected + protect, change: flagged, blocked: true, final: true},
		"refused for the own protected":   {enforced: refuseProtected, own: protect, change: committed, blocked: true, final: true},
		"not refused for the rest":        {enforced: refuseProtected, change: committed},
		"no approval needed":              {enforced: refuseAll, change: asked},
		"protected and emptied":           {enforced: protect + allowAll, change: emptied, blocked: true},
		"only emptied":                    {change: emptied},
		"protected and created":           {enforced: protect, change: gate.Change{Action: plan.Create}},
	} {
		g := gateOf(t, c.own, c.enforced)
		g.Approved, c.change.Addresses = []string{"abc"}, []plan.Address{"db.main"}
		if got := g.Decide(c.change); got.Blocked != c.blocked || got.Final != c.final {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestOnlyEnforcedPoliciesMakeRequests(t *testing.T) {
	const grant = "own_modules = [\"acme/*\"]\nbuild_outputs = [\"dist\"]\n"
	for name, c := range map[string]struct {
		gate gate.Gate
		want bool
	}{
		"nothing enforced":    {gateOf(t, grant), true},
		"the repository's":    {gateOf(t, grant, ""), false},
		"enforced":            {gateOf(t, "", grant), true},
		"one of two enforced": {gateOf(t, grant, grant, ""), false},
	} {
		if c.gate.OwnsModule("acme/vpc") != c.want || c.gate.IsBuildOutput("dist/a.zip") != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestTheDigestTellsEnforcedPoliciesApart(t *testing.T) {
	seen := map[string]bool{gateOf(t, "").EnforcedDigest(): true}
	for _, source := range []string{"", `protect = ["a.b"]`, `protect = ["a.c"]`, `refuse_committed_receipts = true`, `allow "a.b" { reason = "r" }`} {
		digest := gateOf(t, "", source).EnforcedDigest()
		if seen[digest] || digest != gateOf(t, `fail_on = "change"`, source).EnforcedDigest() {
			t.Errorf("%q has the digest %q", source, digest)
		}
		seen[digest] = true
	}
}
