package blame_test

import (
	"cmp"
	"strings"
	"testing"
)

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

func TestASpellingThatOnlyThisRefreshFoundMayBeDrift(t *testing.T) {
	const written, lower, spaced = `{"v":{"k":"Admins"}}`, `{"v":{"k":"admins"}}`, `{"v":{"k":"Admins\n"}}`
	later := update(lower, written).storedAs(written)
	for name, c := range map[string]struct {
		story
		want bool
	}{
		"after the apply":        {story{changes: []change{later}}, true},
		"from the first read":    {story{changes: []change{update(lower, written)}}, false},
		"with an upgrade":        {story{changes: []change{later}, versions: upgraded}, false},
		"only white space":       {story{changes: []change{update(spaced, written).storedAs(written)}}, false},
		"in the API's own field": {story{base: thing(`v = "Admins"`), changes: []change{update(`{"v":"admins"}`, `{"v":"Admins"}`).storedAs(`{"v":"Admins"}`)}}, false},
		"fixed at creation":      {story{changes: []change{replace("v", lower, written).storedAs(written)}}, false},
	} {
		c.base = cmp.Or(c.base, thing(`v = { k = "Admins" }`))
		j := c.judged(t)
		if hedges := strings.Contains(j.Evidence[0], "changed outside"); j.Cause.Name != "normalized" || j.MayBeDrift != c.want || hedges != c.want {
			t.Errorf("%s: %s, may be drift: %t: %s", name, j.Cause, j.MayBeDrift, j.Evidence)
		}
	}
}
