package blame_test

import "testing"

func TestAPIOverrode(t *testing.T) {
	tell(t,
		story{
			name: "with no log, nothing was seen sent", want: "unrequested api-overrode", says: "probably",
			base: thing("size = 1"), changes: []change{replace("size", `{"size":2}`, `{"size":1}`)},
		},
		story{
			name: "beside an upgrade", want: "unrequested api-overrode", says: "x moved from 1.0.0 to 2.0.0", versions: upgraded,
			base: thing("size = 1"), changes: []change{replace("size", `{"size":2}`, `{"size":1}`)},
		},
		story{
			name: "kept since the apply", want: "unrequested api-overrode",
			base:    thing(`wait = 900`),
			changes: []change{update(`{"wait":600}`, `{"wait":900}`)},
		},
		story{
			name: "look-alike that was edited", want: "requested config-edit",
			base:    thing(`wait = 600`),
			now:     thing(`wait = 900`),
			changes: []change{update(`{"wait":600}`, `{"wait":900}`)},
		},
	)
}
