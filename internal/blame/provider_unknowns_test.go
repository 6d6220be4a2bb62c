package blame_test

import "testing"

func TestProviderUnknowns(t *testing.T) {
	tell(t,
		story{
			name: "only computed attributes", want: "unrequested provider-unknowns",
			base:    thing(``),
			changes: []change{update(`{"etag":"1"}`, `{"etag":"?"}`)},
		},
		story{
			name: "look-alike beside an edit", want: "requested config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{update(`{"etag":"1","size":1}`, `{"etag":"?","size":2}`)},
		},
	)
}
