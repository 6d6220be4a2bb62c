package blame_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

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

func TestCrossedMovedBlocks(t *testing.T) {
	pair := func(first, second, a, b string) string {
		return fmt.Sprintf("resource \"x_thing\" %q { name = %q }\nresource \"x_thing\" %q { name = %q }", first, a, second, b)
	}
	moved := func(from, to, was, now string) change {
		return replace("name", `{"name":"`+was+`"}`, `{"name":"`+now+`"}`).at("x_thing." + to).from("x_thing." + from)
	}
	tell(t,
		story{
			name: "crossed", want: "unrequested address-changed", base: pair("a", "b", "db", "cache"), now: pair("x", "y", "db", "cache"),
			changes: []change{moved("b", "x", "cache", "db"), moved("a", "y", "db", "cache")},
		},
		story{
			name: "look-alike moved and given new names", want: "requested config-edit", base: pair("a", "b", "db", "cache"), now: pair("x", "y", "db2", "cache2"),
			changes: []change{moved("a", "x", "db", "db2"), moved("b", "y", "cache", "cache2")},
		},
	)
}

func TestARenameTogetherWithAnEdit(t *testing.T) {
	network := func(block, cidr, tag string) string {
		return fmt.Sprintf("resource \"x_thing\" %q {\ncidr = %q\ntags = { a = %q }\n}\n", block, cidr, tag)
	}
	renamed := func(name, cidr, want string) story {
		return story{
			name: name, want: want, base: network("a", "10.0.0.0/16", "old"), now: network("b", cidr, "new"),
			changes: []change{create("x_thing.b", `{"cidr":"`+cidr+`","tags":{"a":"new"}}`), destroy("x_thing.a", `{"cidr":"10.0.0.0/16","tags":{"a":"old"}}`)},
		}
	}
	tell(t, renamed("of a tag", "10.0.0.0/16", "unknown address-changed"), renamed("look-alike with another range", "10.1.0.0/16", "requested config-edit"))
}

func TestANewBlockTakesAnOldAddress(t *testing.T) {
	taken := func(name, second, want string) story {
		return story{
			name: name, want: want, base: thing(`name = "db"`), now: thing(`name = "cache"`) + fmt.Sprintf("resource \"x_thing\" \"b\" { name = %q }", second),
			changes: []change{create("x_thing.b", `{"name":"`+second+`"}`), replace("name", `{"name":"db"}`, `{"name":"cache"}`)},
		}
	}
	tell(t, taken("and the object is made again", "db", "unrequested address-changed"), taken("look-alike with two new names", "queue", "requested config-edit"))
}

func TestValuesThatPassBetweenNamedInstances(t *testing.T) {
	files := func(images string) string {
		return thing("count = 2\nname = \"vm-${count.index}\"\nimage = " + images + "[count.index]")
	}
	roll := func(index, from, to string) change {
		return replace("image", `{"name":"vm-`+index+`","image":"`+from+`"}`, `{"name":"vm-`+index+`","image":"`+to+`"}`).at("x_thing.a[" + index + "]")
	}
	tell(t, story{
		name: "a rolling upgrade is no shift", want: "requested config-edit", base: files(`["v1", "v2"]`), now: files(`["v2", "v3"]`),
		changes: []change{roll("1", "v2", "v3"), roll("0", "v1", "v2")},
	})
}

// fleet is a list under count, or a map under for_each, of objects with a name and a size. An entry is "name/size".
func fleet(name, want, was, now string, keys ...string) story {
	before, after := strings.Fields(was), strings.Fields(now)
	object := func(entry string) string {
		name, size, _ := strings.Cut(entry, "/")
		return fmt.Sprintf(`{"name":%q,"size":%q}`, name, size)
	}
	files := func(entries []string) string {
		var items []string
		for i, entry := range entries {
			if items = append(items, object(entry)); keys != nil {
				items[i] = keys[i] + " = " + items[i]
			}
		}
		if keys != nil {
			return thing("for_each = {" + strings.Join(items, ", ") + "}\nname = each.value.name\nsize = each.value.size")
		}
		return "locals { all = [" + strings.Join(items, ", ") + "] }\n" + thing("count = length(local.all)\nname = local.all[count.index].name\nsize = local.all[count.index].size")
	}
	s := story{name: name, want: want, base: files(before), now: files(after)}
	for i := range max(len(before), len(after)) {
		address := fmt.Sprintf("x_thing.a[%d]", i)
		if keys != nil {
			address = fmt.Sprintf("x_thing.a[%q]", keys[i])
		}
		switch {
		case i >= len(after):
			s.changes = append(s.changes, destroy(address, object(before[i])))
		case i >= len(before):
			s.changes = append(s.changes, create(address, object(after[i])))
		case before[i] != after[i]:
			s.changes = append(s.changes, replace("name,size", object(before[i]), object(after[i])).at(address))
		}
	}
	return s
}

// first has the story judged by its first change.
func (s story) first() story {
	s.name, s.changes = s.name+", the first", slices.Concat(s.changes[1:], s.changes[:1])
	return s
}

func TestAShiftTogetherWithAnEdit(t *testing.T) {
	const shift, doubt, edit = "unrequested address-changed", "unknown address-changed", "requested config-edit"
	for _, s := range []story{
		fleet("the head goes", shift, "orders/s users/s bills/s", "users/l bills/l"),
		fleet("the middle goes", shift, "orders/s users/s bills/s", "orders/s bills/l"),
		fleet("one of two is edited", shift, "orders/s users/s bills/s", "users/l bills/s"),
		fleet("a head comes", shift, "orders/s users/s", "audit/s orders/l users/l"),
		fleet("onto the key of one that goes", doubt, "orders/s users/s", "users/l", "primary", "secondary"),
		fleet("look-alike that resizes all and drops the last", edit, "orders/s users/s bills/s", "orders/l users/l"),
		fleet("look-alike that renames one and drops the last", edit, "orders/s users/m", "sales/l"),
		fleet("look-alike whose sizes pass on", edit, "orders/s users/m", "orders/m users/l"),
		fleet("look-alike whose sizes pass on by key", edit, "orders/s users/m", "orders/m users/l", "primary", "secondary"),
	} {
		tell(t, s, s.first())
	}
}

func TestAnInstanceThatStaysIsNoPartOfAShift(t *testing.T) {
	const shift, edit = "unrequested address-changed", "requested config-edit"
	resized := fleet("resized ahead of it", shift, "orders/s users/s bills/s", "orders/l bills/s")
	renamed := fleet("renamed ahead of a swap", shift, "audit/s orders/s users/s", "audit2/s users/s orders/s")
	drifted := fleet("drifted ahead of it", shift, "orders/s users/s bills/s", "orders/s bills/s")
	drifted.changes = slices.Insert(drifted.changes, 0,
		replace("size", `{"name":"orders","size":"x"}`, `{"name":"orders","size":"s"}`).storedAs(`{"name":"orders","size":"s"}`).at("x_thing.a[0]"))
	tell(t, resized, renamed, drifted,
		resized.first().is("the resized one", edit), renamed.first().is("the renamed one", edit), drifted.first().is("the drifted one", "unrequested drift"))
}
