package gate_test

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
)

func moved(action plan.Action, address, other plan.Address) *blame.Judgement {
	finding := blame.Finding{Ruling: verdict.Ruling{Verdict: verdict.Unrequested}, Cause: cause.AddressChanged, Other: other}
	return &blame.Judgement{Change: &plan.Change{Address: address, Action: action}, Finding: finding}
}

// renames takes the old and the new address of each.
func renames(addresses ...plan.Address) (judgements []*blame.Judgement) {
	for i := 0; i < len(addresses); i += 2 {
		judgements = append(judgements, moved(plan.Create, addresses[i+1], addresses[i]), moved(plan.Delete, addresses[i], addresses[i+1]))
	}
	return judgements
}

// follower has a forcing attribute for each root, which is "" for another cause.
func follower(roots ...plan.Address) *blame.Judgement {
	j := moved(plan.Replace, "t.user", "")
	j.Cause, j.Root = cause.Cascade, roots[0]
	for _, root := range roots {
		j.Attributes = append(j.Attributes, blame.Attribute{Decides: true, Finding: blame.Finding{Ruling: j.Ruling, Root: root}})
	}
	return j
}

func TestFindings(t *testing.T) {
	rival := moved(plan.Delete, "t.c", "t.b")
	rival.Cause, rival.Candidates = cause.Unknown, []*cause.Cause{cause.AddressChanged}
	for name, c := range map[string]struct {
		judgements []*blame.Judgement
		// want gives each change its finding's letter, or - for none.
		want string
	}{
		"two renames":             {renames("t.a", "t.b", "t.c", "t.d"), "aabb"},
		"a block's instances":     {renames("t.a[0]", "t.b[0]", "t.a[1]", "t.b[1]"), "aaaa"},
		"numbers to keys":         {renames("t.a[0]", `t.a["x"]`, "t.a[1]", `t.a["y"]`), "aaaa"},
		"two keys":                {renames(`t.a["p"]`, `t.a["x"]`, `t.a["q"]`, `t.a["y"]`), "aabb"},
		"a module":                {renames("module.a.t.x", "module.b.t.x", "module.a.u.y[0]", "module.b.u.y[0]"), "aaaa"},
		"two modules":             {renames("module.a.t.x", "module.b.t.x", "module.c.t.x", "module.d.t.x"), "aabb"},
		"two inside one module":   {renames("module.m[0].t.a", "module.m[0].t.b", "module.m[0].t.c", "module.m[0].t.d"), "aabb"},
		"a rival":                 {append(renames("t.a", "t.b"), rival), "aab"},
		"a follower":              {append(renames("t.a", "t.b"), follower("t.b")), "aaa"},
		"with another reason":     {append(renames("t.a", "t.b"), follower("t.b", "")), "aa-"},
		"a follower of two":       {append(renames("t.a", "t.b", "t.c", "t.d"), follower("t.b", "t.d")), "aabb-"},
		"a follower of some else": {append(renames("t.a", "t.b"), follower("t.z")), "aa-"},
		"two shifts": {[]*blame.Judgement{
			moved(plan.Update, "t.a[0]", "t.a[1]"), moved(plan.Replace, "t.a[1]", ""), moved(plan.Delete, "t.a[2]", ""), moved(plan.Delete, "t.b[2]", ""),
		}, "aaab"},
		"a shift of modules": {[]*blame.Judgement{
			moved(plan.Replace, "module.m[0].t.a", "module.m[1].t.a"), moved(plan.Delete, "module.m[1].t.a", ""), moved(plan.Delete, "module.m[1].u.b[0]", ""),
		}, "aaa"},
		"shifts inside two modules": {[]*blame.Judgement{
			moved(plan.Replace, "module.m[0].t.a[0]", "module.m[0].t.a[1]"), moved(plan.Delete, "module.m[0].t.a[1]", ""), moved(plan.Delete, "module.m[1].t.a[1]", ""),
		}, "aab"},
	} {
		findings, letters := gate.Findings(c.judgements), map[*gate.Finding]byte{nil: '-'}
		var got strings.Builder
		for _, j := range c.judgements {
			f := findings[j]
			if letters[f] == 0 {
				letters[f] = byte('a' + len(letters) - 1)
			}
			got.WriteByte(letters[f])
			if f != nil && !f.Members[0].Change.Action.Destroys() {
				t.Errorf("%s: the finding is led by %s", name, f.Members[0].Change.Address)
			}
		}
		if got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, got.String(), c.want)
		}
	}
}
