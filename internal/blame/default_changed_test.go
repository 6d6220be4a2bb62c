package blame_test

import "testing"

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
