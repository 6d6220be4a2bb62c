package report

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func night(day int) time.Time { return time.Date(2031, 3, day, 3, 0, 0, 0, time.UTC) }

// stackOf has a drifted object for each "name=fingerprint".
func stackOf(name string, findings ...string) Plan {
	p := Plan{Name: name, Changes: []Change{}}
	for _, finding := range findings {
		address, fingerprint, _ := strings.Cut(finding, "=")
		p.Changes = append(p.Changes, Change{Address: "acme_thing." + address, Action: "update", Verdict: Unrequested, Cause: "drift", Basis: "base", Fingerprint: fingerprint})
	}
	return p
}

// nights compares each report with the one before, as it was stored, and returns the last.
func nights(t *testing.T, reports ...[]Plan) (r Report) {
	t.Helper()
	for i, plans := range reports {
		today := Report{FormatVersion: FormatVersion, Plans: plans}
		if i > 0 {
			today.Compare(r, night(i), night(i+1))
		}
		var err error
		if r, err = Read(strings.NewReader(render(t, today, "json", Options{}))); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func outcomeOf(r Report) string {
	var parts []string
	for _, it := range r.findings() {
		parts = append(parts, fmt.Sprintf("%s new=%t %s", it.Address, *it.New, it.FirstSeen[5:10]))
	}
	return strings.ReplaceAll(strings.Join(append(append(parts, r.gone()...), r.absent()...), "; "), "acme_thing.", "")
}

func TestCompare(t *testing.T) {
	type fleet = []Plan
	failed, partial, asked := stackOf("a"), stackOf("a"), stackOf("a", "x=1")
	failed.Error, partial.Partial, asked.Changes[0].Verdict = "no credentials", true, Requested
	in := func(dir string, p Plan) Plan { p.Dir = dir; return p }
	for name, c := range map[string]struct {
		reports []fleet
		want    string
	}{
		"the date is carried": {[]fleet{{stackOf("a", "x=1")}, {stackOf("a", "x=1", "y=2", "z=3")}, {stackOf("a", "x=1", "y=2", "w=4")}},
			"x new=false 03-01; y new=false 03-02; w new=true 03-03; z [drift]"},
		"another change of one object": {[]fleet{{stackOf("a", "x=1")}, {stackOf("a", "x=2")}}, "x new=true 03-02"},
		"it comes back":                {[]fleet{{stackOf("a", "x=1")}, {stackOf("a")}, {stackOf("a", "x=1")}}, "x new=true 03-03"},
		"it was asked for":             {[]fleet{{asked}, {stackOf("a", "x=1")}}, "x new=true 03-02"},
		"a failed night cures nothing": {[]fleet{{stackOf("a", "x=1")}, {failed}}, ""},
		"and forgets nothing":          {[]fleet{{stackOf("a", "x=1")}, {failed}, {partial}, {stackOf("a", "x=1")}}, "x new=false 03-01"},
		"a lone plan by another name":  {[]fleet{{stackOf("monday.json", "x=1")}, {stackOf("tuesday.json", "x=1")}}, "x new=false 03-01"},
		"the same in another stack": {[]fleet{{stackOf("a", "x=1"), stackOf("b")}, {stackOf("b", "x=1"), stackOf("a")}},
			"x new=true 03-02; a: x [drift]"},
		"a fleet in another folder": {[]fleet{{stackOf("mon/a/plan", "x=1"), stackOf("mon/b/plan", "y=2")}, {stackOf("tue/b/plan", "y=2"), stackOf("tue/c/plan", "x=1")}},
			"y new=false 03-01; x new=true 03-02; In the earlier report, and not in this one: mon/a/plan."},
		"one name in two folders": {[]fleet{{in("a", stackOf("tfplan", "x=1")), in("b", stackOf("tfplan", "y=2"))}, {in("b", stackOf("tfplan", "y=2")), in("a", stackOf("tfplan", "x=1"))}},
			"y new=false 03-01; x new=false 03-01"},
	} {
		if got := outcomeOf(nights(t, c.reports...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMarkdownLeadsWithWhatIsNew(t *testing.T) {
	today := stackOf("a", "old=1", "fresh=2")
	today.Changes[0].Action, today.Changes[0].Blocked = "replace", true
	text := render(t, nights(t, []Plan{stackOf("a", "old=1", "cured=3")}, []Plan{today}), "markdown", Options{})
	rest := text
	for _, part := range []string{"1 new finding, 1 remaining, 1 gone", "acme_thing.fresh", "| `drift` | 2 | 1 | 1 |", "| `a` | 2 | 1 | 1 |", "acme_thing.old", "2031-03-01", "acme_thing.cured"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order:\n%s", part, text)
		}
	}
}
