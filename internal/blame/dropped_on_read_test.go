package blame_test

import "testing"

func TestDroppedOnRead(t *testing.T) {
	tell(t,
		story{
			name: "set and never returned", want: "unrequested dropped-on-read",
			base:    thing(`zone = "b"`),
			changes: []change{update(`{"zone":""}`, `{"zone":"b"}`)},
		},
		story{
			name: "look-alike that was just added", want: "requested config-edit",
			base:    thing(``),
			now:     thing(`zone = "b"`),
			changes: []change{update(`{"zone":""}`, `{"zone":"b"}`)},
		},
	)
}
