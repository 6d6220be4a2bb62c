package blame_test

import "testing"

func TestNormalized(t *testing.T) {
	tell(t,
		story{
			name: "a map of nulls", want: "unrequested normalized",
			base: thing("keepers = { key = null }"), changes: []change{replace("keepers", `{"keepers":null}`, `{"keepers":{"key":null}}`)},
		},
		story{
			name: "a placeholder for not set", want: "unrequested normalized",
			base: thing(""), changes: []change{update(`{"mode":"MODE_UNSPECIFIED"}`, `{"mode":null}`)},
		},
		story{
			name: "look-alike that is a real constant", want: "unrequested filled-on-read",
			base: thing(""), changes: []change{update(`{"mode":"MODE_FAST"}`, `{"mode":null}`)},
		},
		story{
			name: "a zone's apex", want: "unrequested normalized",
			base: thing(`name = "@"`), changes: []change{update(`{"name":"example.com"}`, `{"name":"@"}`)},
		},
		story{
			name: "a name that the first read qualifies", want: "unrequested normalized",
			base:    thing(`tables = ["orders"]`),
			changes: []change{update(`{"tables":["public.orders"]}`, `{"tables":["orders"]}`).storedAs(`{"tables":["orders"]}`)},
		},
		story{
			name: "look-alike that somebody typed", want: "requested config-edit",
			base: thing(`tables = ["public.orders"]`), now: thing(`tables = ["orders"]`),
			changes: []change{update(`{"tables":["public.orders"]}`, `{"tables":["orders"]}`)},
		},
		story{
			name: "one digest in hex and base64", want: "unrequested normalized", says: "hex",
			base:    thing(`md5 = "900150983cd24fb0d6963f7d28e17f72"`),
			changes: []change{update(`{"md5":"kAFQmDzST7DWlj99KOF/cg=="}`, `{"md5":"900150983cd24fb0d6963f7d28e17f72"}`)},
		},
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
