package blame_test

import "testing"

func TestCascade(t *testing.T) {
	tell(t,
		story{
			name: "from a requested replacement", want: "requested cascade",
			base: thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			now:  thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			changes: []change{
				replace("size", `{"id":"1","size":1}`, `{"id":"?","size":2}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from an unrequested replacement", want: "unrequested cascade",
			base:     thing(``) + "resource \"x_user\" \"b\" {\nref = x_thing.a.id\n}",
			versions: upgraded,
			changes: []change{
				replace("size", `{"id":"1","size":1}`, `{"id":"?","size":2}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from a computed attribute of a mixed update", want: "unrequested cascade",
			base:     thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.etag\n}",
			now:      thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.etag\n}",
			versions: upgraded,
			changes: []change{
				update(`{"etag":"1","size":1,"wait":0}`, `{"etag":"?","size":2,"wait":300}`),
				replace("ref", `{"ref":"1"}`, `{"ref":"?"}`).at(`x_user.b`),
			},
		},
		story{
			name: "from the requested attribute of a mixed update", want: "requested cascade",
			base:     thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.size\n}",
			now:      thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.size\n}",
			versions: upgraded,
			changes: []change{
				update(`{"size":1,"wait":0}`, `{"size":2,"wait":300}`),
				replace("ref", `{"ref":1}`, `{"ref":2}`).at(`x_user.b`),
			},
		},
		story{
			name: "look-alike that reads an attribute which stays", want: "unrequested normalized",
			base: thing(`size = 1`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.name\n}",
			now:  thing(`size = 2`) + "resource \"x_user\" \"b\" {\nref = x_thing.a.name\n}",
			changes: []change{
				update(`{"name":"N","size":1}`, `{"name":"N","size":2}`),
				replace("ref", `{"ref":"n"}`, `{"ref":"N"}`).at(`x_user.b`),
			},
		},
	)
}

func TestCascadeFromTheKnownPartOfAValue(t *testing.T) {
	files := func(a, part string) string {
		return "resource \"x_root\" \"r\" { input = { a = " + a + ", t = timestamp() } }\n" + thing("v = x_root.r.input."+part)
	}
	root := update(`{"input":{"a":1,"t":"then"}}`, `{"input":{"a":2,"t":"?"}}`).at("x_root.r")
	tell(t,
		story{name: "edited part", want: "requested cascade", base: files("1", "a"), now: files("2", "a"), changes: []change{root, replace("v", `{"v":1}`, `{"v":2}`)}},
		story{name: "look-alike that reads the other", want: "unrequested cascade", base: files("1", "t"), now: files("2", "t"), changes: []change{root, replace("v", `{"v":"then"}`, `{"v":"?"}`)}},
	)
}

func TestAnEditBesideATrigger(t *testing.T) {
	files := func(v string) string {
		return "resource \"x_root\" \"r\" { at = timestamp() }\n" + thing("v = "+v+"\nlifecycle { replace_triggered_by = [x_root.r] }")
	}
	triggered := func(name, forcing, want string) story {
		return story{name: name, want: want, base: files("1"), now: files("2"), changes: []change{
			update(`{"at":"then"}`, `{"at":"?"}`).at("x_root.r"), replace(forcing, `{"v":1}`, `{"v":2}`).because("replace_by_triggers"),
		}}
	}
	tell(t, triggered("that forces too", "v", "requested config-edit"), triggered("look-alike that does not", "", "unrequested cascade"))
}

func TestAReplacementDoesNotVouchForItsOtherArguments(t *testing.T) {
	reading := func(name, want, reference, before, after string) story {
		files := func(build string) string {
			root := `data "x_image" "i" {}` + "\n" + `resource "x_root" "r" { on = { build = "` + build + `", image = data.x_image.i.name } }`
			return root + "\n" + thing("v = x_root.r."+reference)
		}
		return story{
			name: name, want: want, base: files("b1"), now: files("b2"),
			state: map[string]string{"data.x_image.i": `{"name":"i2"}`}, stored: map[string]string{"data.x_image.i": `{"name":"i1"}`},
			changes: []change{
				replace("on", `{"id":"1","on":{"build":"b1","image":"i1"}}`, `{"id":"?","on":{"build":"b2","image":"i2"}}`).at("x_root.r"),
				replace("v", `{"v":"`+before+`"}`, `{"v":"`+after+`"}`),
			},
		}
	}
	tell(t,
		reading("what a look-up moved", "unrequested cascade", "on.image", "i1", "i2"),
		reading("look-alike that reads what was edited", "requested cascade", "on.build", "b1", "b2"),
		reading("look-alike that reads the new id", "requested cascade", "id", "1", "?"),
	)
}
