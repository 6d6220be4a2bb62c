package blame_test

import "testing"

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
			name: "look-alike that was made by an apply", want: "unrequested dropped-on-read",
			base:    thing(`seed = "s"`),
			changes: []change{replace("seed", `{"seed":null}`, `{"seed":"s"}`)},
		},
	)
}
