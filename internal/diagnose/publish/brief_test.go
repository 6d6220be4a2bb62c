package publish

import (
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func TestBriefBlocks(t *testing.T) {
	for _, test := range []struct{ before, after, wantBefore, wantAfter string }{
		{`[{"a":1,"b":""},{"a":2,"b":""}]`, `[{"a":3,"b":""},{"a":1,"b":null}]`, `[{ a = 2 }, ...]`, `[{ a = 3 }, ...]`},
		{`[{"a":1}]`, `[{"a":1},{"a":0,"b":[{"c":[]}]}]`, `[...]`, `[{ a = 0, b = [{}] }, ...]`},
		{`[]`, `[{"a":false}]`, `[]`, `[{ a = false }]`},
		{`[{"a":1},{"a":2}]`, `[{"a":2},{"a":1}]`, "", ""},
		{`["x","y"]`, `["x"]`, "", ""},
	} {
		before, _ := planjson.ParseValue([]byte(test.before))
		after, _ := planjson.ParseValue([]byte(test.after))
		if was, now := briefBlocks(before, after); was != test.wantBefore || now != test.wantAfter {
			t.Errorf("%s to %s: got %q and %q", test.before, test.after, was, now)
		}
	}
	secret := plan.List(plan.Object(map[string]plan.Value{"key": plan.Sensitive(plan.String("hidden"))}))
	if _, now := briefBlocks(plan.List(), secret); now != "[{ key = (sensitive value) }]" {
		t.Errorf("got %q", now)
	}
}
