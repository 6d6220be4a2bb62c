package blame_test

import "testing"

func TestNormalized(t *testing.T) {
	tell(t,
		story{
			name: "duration", want: "unrequested normalized",
			base:    thing(`ttl = "12h"`),
			changes: []change{replace("ttl", `{"ttl":"12h0m0s"}`, `{"ttl":"12h"}`)},
		},
		story{
			name: "look-alike of another length", want: "unrequested api-overrode",
			base:    thing(`ttl = "12h"`),
			changes: []change{replace("ttl", `{"ttl":"11h0m0s"}`, `{"ttl":"12h"}`)},
		},
	)
}
