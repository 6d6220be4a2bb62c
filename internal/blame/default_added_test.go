package blame_test

import "testing"

func TestDefaultAdded(t *testing.T) {
	tell(t,
		story{
			name: "after an upgrade", want: "unrequested default-added",
			base:     thing(``),
			versions: upgraded,
			changes:  []change{replace("mode", `{"mode":""}`, `{"mode":"V4"}`).storedAs(`{"mode":null}`)},
		},
		story{
			name: "spelled out", want: "unknown default-added",
			base:     thing(``),
			now:      thing(`mode = "V4"`),
			versions: upgraded,
			changes:  []change{replace("mode", `{"mode":""}`, `{"mode":"V4"}`).storedAs(`{"mode":null}`)},
		},
		story{
			name: "look-alike that adds an old argument", want: "requested config-edit",
			base:     thing(``),
			now:      thing(`note = "the edge"`),
			versions: upgraded,
			changes:  []change{replace("note", `{"note":""}`, `{"note":"the edge"}`)},
		},
	)
}
