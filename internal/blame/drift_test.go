package blame_test

import "testing"

func TestDrift(t *testing.T) {
	tell(t,
		story{
			name: "changed outside", want: "unrequested drift",
			base:    thing(`ranges = ["one"]`),
			changes: []change{update(`{"ranges":["all","one"]}`, `{"ranges":["one"]}`).storedAs(`{"ranges":["one"]}`)},
		},
		story{
			name: "deleted outside", want: "unrequested drift",
			base:    thing(`name = "n"`),
			changes: []change{create(`x_thing.a`, `{"name":"n"}`).storedAs(`{"name":"n"}`)},
		},
		story{
			name: "look-alike whose refresh only filled an empty list", want: "requested config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{update(`{"size":1,"tags":[]}`, `{"size":2,"tags":[]}`).storedAs(`{"size":1,"tags":null}`)},
		},
	)
}

func TestAnObjectThatAnEditedProviderDoesNotFind(t *testing.T) {
	files := func(setting string) string { return "provider \"x\" {\n" + setting + "\n}\n" + thing(`name = "a"`) }
	gone := []change{create("x_thing.a", `{"name":"a"}`).storedAs(`{"name":"a"}`)}
	tell(t,
		story{name: "in another region", want: "unknown config-edit", base: files(`region = "a"`), now: files(`region = "b"`), changes: gone},
		story{name: "look-alike with more retries", want: "unrequested drift", base: files("max_retries = 1"), now: files("max_retries = 2"), changes: gone},
	)
}
