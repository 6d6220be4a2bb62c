package blame_test

import "testing"

func TestReordered(t *testing.T) {
	tell(t,
		story{
			name: "by the API", want: "unrequested reordered",
			base:    thing(`zones = ["b", "a"]`),
			changes: []change{update(`{"zones":["a","b"]}`, `{"zones":["b","a"]}`)},
		},
		story{
			name: "look-alike that was typed", want: "requested config-edit",
			base:    thing(`zones = ["a", "b"]`),
			now:     thing(`zones = ["b", "a"]`),
			changes: []change{update(`{"zones":["a","b"]}`, `{"zones":["b","a"]}`)},
		},
	)
}
