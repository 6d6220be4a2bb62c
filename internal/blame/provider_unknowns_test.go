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

func TestAChangeWithNoDifferenceThatOnlyAnUpgradePlans(t *testing.T) {
	changes := []change{update(`{"v":"a"}`, `{"v":"a"}`)}
	both := story{base: thing(`v = "a"`), versions: upgraded, changes: changes, trials: [2][]change{nil, changes}}
	onlyNew := both
	onlyNew.trials[1] = []change{}
	tell(t, onlyNew.is("the base's version lacks it", "unrequested provider-unknowns"), both.is("look-alike that both plan", "unknown provider-unknowns"))
}
