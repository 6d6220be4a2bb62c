package blame_test

import "testing"

func TestOperatorRequest(t *testing.T) {
	tell(t,
		story{
			name: "tainted", want: "requested operator-request",
			base:    thing(``),
			changes: []change{replace("", `{"id":"1"}`, `{"id":"?"}`).because("replace_because_tainted")},
		},
		story{
			name: "look-alike with no reason", want: "unknown operator-request",
			base:    thing(``),
			changes: []change{replace("", `{"id":"1"}`, `{"id":"?"}`)},
		},
	)
}
