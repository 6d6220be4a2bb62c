package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
)

func TestImportGap(t *testing.T) {
	tell(t,
		story{
			name: "another value that forces", want: "unrequested import-gap", base: "\n", now: thing(`type = "kv-v2"`),
			changes: []change{{address: "x_thing.a", action: "replace", forcing: "type", before: `{"type":"kv"}`, after: `{"type":"kv-v2"}`, importing: true}},
		},
		story{
			name: "a number that it did recover", want: "unrequested import-gap", says: "has another max", base: "\n", now: thing("max = 100"),
			changes: []change{{address: "x_thing.a", action: "replace", forcing: "max", before: `{"max":50}`, after: `{"max":100}`, importing: true}},
		},
		story{
			name: "import block", want: "unrequested import-gap", says: "did not recover seed",
			base:    `locals {}`,
			now:     thing(`seed = "s"`),
			changes: []change{{address: "x_thing.a", action: "replace", forcing: "seed", importing: true, before: `{"seed":null}`, after: `{"seed":"s"}`}},
		},
		story{
			name: "an import command or an apply by hand", want: "unrequested import-gap", says: "imported, or applied by hand",
			base: `locals {}`, history: []string{}, now: thing(`v = "b"`),
			changes: []change{replace("v", `{"v":"a"}`, `{"v":"b"}`)},
			also:    func(e *facts.Evidence) { e.Plan.Changes[0].Provider = "registry.terraform.io/hashicorp/null" },
		},
		story{
			name: "look-alike that was made by an apply", want: "unrequested dropped-on-read",
			base:    thing(`seed = "s"`),
			changes: []change{replace("seed", `{"seed":null}`, `{"seed":"s"}`)},
		},
	)
}
