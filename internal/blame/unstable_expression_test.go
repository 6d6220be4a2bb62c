package blame_test

import "testing"

func TestUnstableExpression(t *testing.T) {
	tell(t,
		story{
			name: "timestamp", want: "unrequested unstable-expression",
			base:    thing(`keep = { at = timestamp(), team = "a" }`),
			changes: []change{replace("keep", `{"keep":{"at":"t","team":"a"}}`, `{"keep":{"at":"?","team":"a"}}`)},
		},
		story{
			name: "look-alike that is ignored", want: "unrequested api-overrode",
			base:    thing(`keep = { at = timestamp(), team = "a" }`),
			changes: []change{replace("keep", `{"keep":{"at":"t","team":"b"}}`, `{"keep":{"at":"t","team":"a"}}`)},
		},
	)
}
