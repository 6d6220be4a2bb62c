package blame_test

import (
	"strings"
	"testing"
)

func TestDefaultChanged(t *testing.T) {
	tell(t,
		story{
			name: "after an upgrade", want: "unrequested default-changed",
			base:     thing(``),
			versions: upgraded,
			changes:  []change{replace("size", `{"size":1000}`, `{"size":300}`)},
		},
		story{
			name: "look-alike that the refresh moved", want: "unrequested drift",
			base:     thing(``),
			versions: upgraded,
			changes:  []change{update(`{"size":1000}`, `{"size":300}`).storedAs(`{"size":300}`)},
		},
	)
}

func TestAnUpgradeIsMentionedOnce(t *testing.T) {
	for want, stories := range [][]story{
		{{base: thing("size = 1"), now: thing("size = 2"), changes: []change{update(`{"size":1}`, `{"size":2}`)}}},
		{
			{base: thing(""), changes: []change{replace("size", `{"size":1000}`, `{"size":300}`)}},
			{base: thing(""), changes: []change{create("x_thing.a", `{}`).storedAs(`{"id":"1"}`)}},
			{base: thing("size = 1"), now: thing(""), changes: []change{replace("size", `{"size":1}`, `{"size":300}`)}},
		},
	} {
		for _, s := range stories {
			s.versions = upgraded
			if said := strings.Join(s.judged(t).Evidence, " "); strings.Count(said, "x moved from 1.0.0 to 2.0.0") != want {
				t.Errorf("want the upgrade %d times in: %s", want, said)
			}
		}
	}
}
