package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
)

func TestDecide(t *testing.T) {
	const allow = "allow {\n address = \"module.app\"\n cause = \"drift\"\n reason = \"known\"\n expires = \"2031-06-30\"\n}\n"
	unasked := gate.Change{Addresses: []plan.Address{`module.app["eu"].db.main[0]`}, Action: plan.Replace, Cause: cause.Drift, Fingerprints: []string{"abc"}}
	with := func(edit func(*gate.Change)) gate.Change {
		c := unasked
		edit(&c)
		return c
	}
	asked, update := with(func(c *gate.Change) { c.Requested = true }), with(func(c *gate.Change) { c.Action = plan.Update })
	mixed := with(func(c *gate.Change) { c.Action, c.Requested, c.Mixed = plan.Update, true, true })
	for name, c := range map[string]struct {
		policy, approve, today string
		change                 gate.Change
		blocked                bool
	}{
		"unasked destruction":   {change: unasked, blocked: true},
		"asked destruction":     {change: asked},
		"unasked update":        {change: update},
		"routine type":          {change: with(func(c *gate.Change) { c.Routine = true })},
		"approved":              {change: unasked, approve: "abc"},
		"another is approved":   {change: unasked, approve: "abd", blocked: true},
		"fail on change":        {policy: `fail_on = "change"`, change: update, blocked: true},
		"mixed update":          {change: mixed},
		"mixed update counted":  {policy: `fail_on = "change"`, change: mixed, blocked: true},
		"protected":             {policy: `protect = ["module.app.db.main"]`, change: asked, blocked: true},
		"protected by wildcard": {policy: `protect = ["*.db.*"]` + "\n" + allow, change: unasked, blocked: true},
		"another is protected":  {policy: `protect = ["module.ap"]`, change: asked},
		"allowed to the last":   {policy: allow, today: "2031-06-30", change: unasked},
		"allow expired":         {policy: allow, today: "2031-07-01", change: unasked, blocked: true},
		"another cause allowed": {policy: allow, change: with(func(c *gate.Change) { c.Cause = cause.Normalized }), blocked: true},
	} {
		policy, err := gate.ParsePolicy("p.hcl", []byte(c.policy))
		if err != nil {
			t.Fatal(err)
		}
		today, _ := time.Parse(time.DateOnly, c.today)
		if got := (gate.Gate{Policy: policy, Approved: []string{c.approve}, Now: today.Add(23 * time.Hour)}).Decide(c.change); got.Blocked != c.blocked {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestPolicyErrorsNameTheLine(t *testing.T) {
	for source, want := range map[string]string{
		"\nfailon = 1":                 `p.hcl:2: unknown key "failon"`,
		`fail_on = "all"`:              "p.hcl:1: fail_on",
		"deny {}":                      `p.hcl:1: unknown block "deny"`,
		`allow { address = "a.b" }`:    "p.hcl:1: allow needs a reason",
		`allow { reason = "r" }`:       "p.hcl:1: allow needs one address",
		`protect = "a.b"`:              "p.hcl:1: ",
		"protect = [":                  "p.hcl:1: ",
		"allow \"a\" {\n until = 1\n}": `p.hcl:2: unknown key "until"`,
		"allow \"a\" {\n reason = \"r\"\n cause = \"x\"\n}":      `p.hcl:3: "x" is not a cause`,
		"allow \"a\" {\n reason = \"r\"\n expires = \"soon\"\n}": "p.hcl:3: expires",
	} {
		if _, err := gate.ParsePolicy("p.hcl", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzParsePolicy(f *testing.F) {
	f.Add("protect = [\"a.*\"]\nallow \"b\" {\n reason = \"r\"\n}\n")
	f.Fuzz(func(t *testing.T, source string) {
		if policy, err := gate.ParsePolicy("p.hcl", []byte(source)); err == nil && policy.FailOn != "" && gate.CheckFailOn(policy.FailOn) != nil {
			t.Errorf("fail_on = %q was accepted", policy.FailOn)
		}
	})
}

func TestFingerprintsTellChangesApart(t *testing.T) {
	of := func(address, id string, before, after plan.Value) string {
		c := &plan.Change{
			Address: plan.Address(address), Action: plan.Replace,
			Before: plan.Object(map[string]plan.Value{"id": plan.String(id), "v": before}), After: plan.Object(map[string]plan.Value{"id": plan.Unknown(), "v": after}),
		}
		return gate.Fingerprint(&blame.Judgement{Change: c, Differences: c.Differences()})
	}
	text, hidden := plan.String, func(s string) plan.Value { return plan.Sensitive(plan.String(s)) }
	seen := map[string]bool{}
	for _, fingerprint := range []string{
		of("a.b", "1", text("x"), text("y")), of("a.c", "1", text("x"), text("y")), of("a.b", "2", text("x"), text("y")),
		of("a.b", "1", text("x"), text("z")), of("a.b", "1", hidden("x"), hidden("y")), of("a.b", "1", hidden("x"), hidden("z")),
	} {
		if seen[fingerprint] {
			t.Errorf("two changes share %s", fingerprint)
		}
		seen[fingerprint] = true
	}
	if !seen[of("a.b", "1", hidden("x"), hidden("y"))] {
		t.Error("the same change has another fingerprint the second time")
	}
	if of("a.b", "1", plan.Value{}, hidden("y")) != of("a.b", "1", plan.Value{}, hidden("z")) {
		t.Error("a lone secret can be guessed from the fingerprint")
	}
}
