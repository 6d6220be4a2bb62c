package blame_test

import "testing"

func TestAPIOverrode(t *testing.T) {
	tell(t,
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
