package blame_test

import "testing"

func TestAddressChanged(t *testing.T) {
	tell(t,
		story{
			name: "rename", want: "unrequested address-changed",
			base: `resource "x_thing" "old" { name = "n" }`,
			now:  thing(`name = "n"`),
			changes: []change{
				create(`x_thing.a`, `{"name":"n"}`),
				destroy(`x_thing.old`, `{"id":"1","name":"n"}`),
			},
		},
		story{
			name: "rename with an edit", want: "unknown address-changed",
			base: `resource "x_thing" "old" { name = "n" }`,
			now:  thing("name = \"n\"\nsize = 2"),
			changes: []change{
				create(`x_thing.a`, `{"name":"n","size":2}`),
				destroy(`x_thing.old`, `{"name":"n","size":1}`),
			},
		},
		story{
			name: "not one to one", want: "unknown address-changed",
			base: `resource "x_thing" "old" { name = "n" }`,
			now:  thing(`size = 1`),
			changes: []change{
				create(`x_thing.a`, `{"size":1}`),
				create(`x_thing.b`, `{"size":1}`),
				destroy(`x_thing.old`, `{"size":1}`),
			},
		},
		story{
			name: "look-alike that is another object", want: "requested config-edit",
			base: `resource "x_thing" "old" { name = "n" }`,
			now:  thing(`name = "m"`),
			changes: []change{
				create(`x_thing.a`, `{"name":"m"}`),
				destroy(`x_thing.old`, `{"name":"n"}`),
			},
		},
		story{
			name: "last delete of a shift", want: "unrequested address-changed",
			base: "locals { names = [\"p\", \"q\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			now:  "locals { names = [\"q\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			changes: []change{
				replace("name", `{"name":"p"}`, `{"name":"q"}`).at(`x_thing.a[0]`),
				destroy(`x_thing.a[1]`, `{"name":"q"}`),
			},
		},
		story{
			name: "insertion at the front", want: "unrequested address-changed",
			base: "locals { names = [\"q\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			now:  "locals { names = [\"p\", \"q\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			changes: []change{
				create(`x_thing.a[1]`, `{"name":"q"}`),
				replace("name", `{"name":"q"}`, `{"name":"p"}`).at(`x_thing.a[0]`),
			},
		},
		story{
			name: "look-alike that removes the last", want: "requested config-edit",
			base:    "locals { names = [\"p\", \"q\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			now:     "locals { names = [\"p\"] }\n" + thing("count = length(local.names)\nname = local.names[count.index]"),
			changes: []change{destroy(`x_thing.a[1]`, `{"name":"q"}`)},
		},
	)
}
