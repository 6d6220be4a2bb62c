package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
)

func TestWhatFollowsALostInstance(t *testing.T) {
	roots := func(names string) string {
		return "locals { names = " + names + " }\nresource \"x_root\" \"r\" {\ncount = length(local.names)\nname = local.names[count.index]\n}\n"
	}
	const ids = `join(",", x_root.r[*].id)`
	reader, asking := thing("v = "+ids), "data \"x_doc\" \"d\" { of = "+ids+" }\n"+thing("v = data.x_doc.d.json")
	pending := replace("v", `{"v":"1,2"}`, `{"v":"?"}`)
	tell(t,
		story{
			name: "a shift", want: "unrequested cascade", base: roots(`["p", "q"]`) + reader, now: roots(`["q"]`) + reader,
			changes: []change{
				replace("name", `{"id":"1","name":"p"}`, `{"id":"?","name":"q"}`).at("x_root.r[0]"), destroy("x_root.r[1]", `{"id":"2","name":"q"}`), pending,
			},
		},
		story{
			name: "look-alike that removes the last", want: "requested config-edit", base: roots(`["p", "q"]`) + reader, now: roots(`["p"]`) + reader,
			state:   map[string]string{"x_root.r[0]": `{"id":"1","name":"p"}`},
			changes: []change{destroy("x_root.r[1]", `{"id":"2","name":"q"}`), replace("v", `{"v":"1,2"}`, `{"v":"1"}`)},
		},
		story{
			name: "through a deferred read", want: "requested cascade", base: roots(`["p"]`) + asking, now: roots(`[]`) + asking,
			changes: []change{
				destroy("x_root.r[0]", `{"id":"1","name":"p"}`), {address: "data.x_doc.d", action: "read", after: `{"of":"","json":"?"}`}, pending,
			},
		},
	)
}

func TestAMistypedBlockWhenTheAppliedCommitIsMissing(t *testing.T) {
	tell(t, story{
		name: "near miss", want: "unrequested address-changed", receipt: &applied{},
		base: thing(`title = "q"`), now: "removed {\nfrom = x_thing.b\nlifecycle { destroy = false }\n}",
		changes: []change{destroy("x_thing.a", `{"title":"q"}`)},
		also:    func(e *facts.Evidence) { e.Base.Revisions, e.Base.Diverged = nil, true },
	})
}
