package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
)

func TestAnEditIsRequested(t *testing.T) {
	tell(t,
		story{
			name: "guessed edit of a name that the API resolves", want: "requested config-edit",
			base: thing(`image = "os/debian-11"`), now: thing(`image = "os/debian-12"`), history: []string{},
			changes: []change{replace("image", `{"image":"https://api/os/images/debian-11-v3"}`, `{"image":"os/debian-12"}`)},
		},
		story{
			name: "literal", want: "requested config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "argument of a provider's function", want: "requested config-edit",
			base: thing(`size = provider::x::f(1).n`), now: thing(`size = provider::x::f(2).n`),
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "removed argument", want: "requested config-edit",
			base:    thing(`note = "x"`),
			now:     thing(``),
			changes: []change{replace("note", `{"note":"x"}`, `{"note":null}`)},
		},
		story{
			name: "typed change of case", want: "requested config-edit",
			base:    thing(`name = "Ab"`),
			now:     thing(`name = "ab"`),
			changes: []change{replace("name", `{"name":"Ab"}`, `{"name":"ab"}`)},
		},
		story{
			name: "value that the provider hashes", want: "requested config-edit",
			base:    thing(`script = "a"`),
			now:     thing(`script = "b"`),
			changes: []change{replace("script", `{"script":"9f8e9f8e9f8e9f8e9f8e9f8e9f8e9f8e"}`, `{"script":"1a2b1a2b1a2b1a2b1a2b1a2b1a2b1a2b"}`)},
		},
		story{
			name: "its own for_each entry", want: "requested config-edit",
			base:    "locals { sizes = { p = 1, q = 2 } }\n" + thing("for_each = local.sizes\nsize = each.value"),
			now:     "locals { sizes = { p = 5, q = 2 } }\n" + thing("for_each = local.sizes\nsize = each.value"),
			changes: []change{replace("size", `{"size":1}`, `{"size":5}`).at(`x_thing.a["p"]`)},
		},
		story{
			name: "element added to a set of blocks", want: "requested config-edit",
			base:    thing(`rule { port = 1 }`),
			now:     thing("rule { port = 1 }\nrule { port = 2 }"),
			changes: []change{update(`{"rule":[{"port":1,"id":"r"}]}`, `{"rule":[{"port":2,"id":null},{"port":1,"id":"r"}]}`)},
		},
		story{
			name: "empty block added", want: "requested config-edit",
			base:    thing(``),
			now:     thing(`logging {}`),
			changes: []change{update(`{"logging":[]}`, `{"logging":[{}]}`)},
		},
		story{
			name: "override file", want: "requested config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 1`) + "\n-- override.tf\n" + thing(`size = 2`),
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "ignore_changes removed", want: "requested config-edit",
			base:    thing("size = 1\nlifecycle { ignore_changes = [size] }"),
			now:     thing(`size = 1`),
			changes: []change{update(`{"size":9}`, `{"size":1}`)},
		},
		story{
			name: "region of the provider", want: "requested config-edit",
			base:    "provider \"x\" { region = \"west\" }\n" + thing(``),
			now:     "provider \"x\" { region = \"east\" }\n" + thing(``),
			changes: []change{replace("region", `{"region":"west"}`, `{"region":"east"}`)},
		},
		story{
			name: "block added", want: "requested config-edit",
			base:    `locals {}`,
			now:     thing(`name = "n"`),
			changes: []change{create(`x_thing.a`, `{"name":"n"}`)},
		},
		story{
			name: "block removed", want: "requested config-edit",
			base:    thing(`name = "n"`),
			now:     `locals {}`,
			changes: []change{destroy(`x_thing.a`, `{"name":"n"}`)},
		},
	)
}

func TestWhatOnlyLooksLikeAnEditIsNot(t *testing.T) {
	tell(t,
		story{
			name: "a sibling entry was edited", want: "unrequested api-overrode",
			base:    "locals { sizes = { p = 1, q = 2 } }\n" + thing("for_each = local.sizes\nsize = each.value"),
			now:     "locals { sizes = { p = 5, q = 2 } }\n" + thing("for_each = local.sizes\nsize = each.value"),
			changes: []change{replace("size", `{"size":7}`, `{"size":2}`).at(`x_thing.a["q"]`)},
		},
		story{
			name: "refactor that keeps the value", want: "unrequested api-overrode",
			base:    thing(`size = 2`),
			now:     "locals { half = 1 }\n" + thing(`size = local.half * 2`),
			changes: []change{replace("size", `{"size":7}`, `{"size":2}`)},
		},
		story{
			name: "harmless edit beside the forcing attribute", want: "unrequested filled-on-read",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{replace("key", `{"key":"K","size":1}`, `{"key":null,"size":2}`)},
		},
		story{
			name: "set reordered while the API respells an element", want: "unknown normalized",
			base:    thing(`users = ["a", "Bb"]`),
			now:     thing(`users = ["Bb", "a"]`),
			changes: []change{update(`{"users":["a","bb"]}`, `{"users":["Bb","a"]}`)},
		},
		story{
			name: "removed value is planned anyway", want: "unrequested api-overrode",
			base:    thing(`size = 3`),
			now:     thing(``),
			changes: []change{update(`{"size":5}`, `{"size":3}`)},
		},
		story{
			name: "the state already had the new value", want: "unrequested drift",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{update(`{"size":9}`, `{"size":2}`).storedAs(`{"size":2}`)},
		},
		story{
			name: "in the state and never in the base", want: "unknown config-edit",
			base:    thing(``),
			changes: []change{destroy(`x_thing.b`, `{"name":"n"}`)},
		},
	)
}

func TestDoubtGivesUnknown(t *testing.T) {
	tell(t,
		story{
			name: "edit that holds for another workspace", want: "unknown config-edit",
			base: thing(`size = 1`), now: thing(`size = 2`),
			changes: []change{replace("size", `{"size":70}`, `{"size":50}`)},
		},
		story{
			name: "guessed edit of a name that the API has resolved already", want: "unknown config-edit",
			base: thing(`image = "os/debian-11"`), now: thing(`image = "os/debian-12"`), history: []string{},
			changes: []change{replace("image", `{"image":"https://api/os/images/debian-12-v3"}`, `{"image":"os/debian-12"}`)},
		},
		story{
			name: "no base", want: "unknown config-edit",
			base:    thing(`size = 2`),
			noBase:  true,
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "variable from outside", want: "unknown config-edit",
			base:      "variable \"size\" { default = 1 }\n" + thing(`size = var.size`),
			variables: `"size":{"value":"2"}`,
			changes:   []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "edit of what cannot be evaluated", want: "unknown config-edit",
			base:    thing(`size = notyetbuilt(1)`),
			now:     thing(`size = notyetbuilt(2)`),
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "plan made from other files", want: "unknown config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			changes: []change{replace("size", `{"size":1}`, `{"size":3}`)},
		},
		story{
			name: "only the layout of a document was edited", want: "unknown config-edit",
			base:    thing(`doc = "{\"a\":1}"`),
			now:     thing(`doc = "{ \"a\": 1 }"`),
			changes: []change{replace("doc", `{"doc":"{\"a\":1,\"b\":2}"}`, `{"doc":"{\"a\":1}"}`)},
		},
		story{
			name: "older edit may be a failed deploy", want: "unknown config-edit",
			base:    thing(`size = 2`),
			history: []string{thing(`size = 1`)},
			changes: []change{replace("size", `{"size":1}`, `{"size":2}`)},
		},
		story{
			name: "redundant argument removed long before the upgrade", want: "unknown default-changed",
			base:     thing(``),
			history:  []string{thing(`size = 1000`)},
			versions: upgraded,
			changes:  []change{replace("size", `{"size":1000}`, `{"size":300}`)},
		},
		story{
			name: "redundant argument removed with the upgrade", want: "unknown default-changed",
			base:     thing(`size = 1000`),
			now:      thing(``),
			versions: upgraded,
			changes:  []change{replace("size", `{"size":1000}`, `{"size":300}`)},
		},
		story{
			name: "argument removed with no lock file", want: "unknown config-edit",
			base:     thing(`size = 1000`),
			now:      thing(``),
			versions: [2]string{"unlocked", "unlocked"},
			history:  []string{},
			changes:  []change{replace("size", `{"size":1000}`, `{"size":300}`)},
		},
		story{
			name: "guessed edit that was applied and came back", want: "unknown config-edit",
			base:    thing(`size = 500`),
			now:     thing(`size = 900`),
			history: []string{},
			changes: []change{update(`{"size":600}`, `{"size":900}`)},
		},
		story{
			name: "guessed edit of what the refresh moved", want: "unknown config-edit",
			base:    thing(`size = 1`),
			now:     thing(`size = 2`),
			history: []string{},
			changes: []change{update(`{"size":7}`, `{"size":2}`).storedAs(`{"size":1}`)},
		},
		story{
			name: "nothing says what forces", want: "unknown api-overrode",
			base:    thing("size = 1\nzone = \"b\""),
			now:     thing("size = 2\nzone = \"b\""),
			changes: []change{replace("", `{"size":1,"zone":"a"}`, `{"size":2,"zone":"b"}`)},
		},
	)
}

func TestAnIgnoredEditAsksForNothing(t *testing.T) {
	ignoring := func(list, body string) string { return thing(body + "\nlifecycle { ignore_changes = [" + list + "] }") }
	keys := func(a, b string) string { return `{"keys":{"a":"` + a + `","b":"` + b + `"}}` }
	rules := func(note, port string) string {
		return `{"rule":[{"note":"` + note + `","port":1},{"port":` + port + `}]}`
	}
	tell(t,
		story{
			name: "key of a map that forces", want: "unrequested drift",
			base: ignoring(`keys["a"]`, `keys = { a = "1", b = "x" }`), now: ignoring(`keys["a"]`, `keys = { a = "2", b = "x" }`),
			changes: []change{replace("keys", keys("1", "y"), keys("2", "x")).storedAs(keys("1", "x"))},
		},
		story{
			name: "look-alike with the other key ignored", want: "requested config-edit",
			base: ignoring(`keys["b"]`, `keys = { a = "1", b = "x" }`), now: ignoring(`keys["b"]`, `keys = { a = "2", b = "x" }`),
			changes: []change{replace("keys", keys("1", "y"), keys("2", "x"))},
		},
		story{
			name: "field of one of several blocks", want: "unrequested api-overrode",
			base:    ignoring("rule[0].note", "rule {\nnote = \"a\"\nport = 1\n}\nrule { port = 2 }"),
			now:     ignoring("rule[0].note", "rule {\nnote = \"b\"\nport = 1\n}\nrule { port = 2 }"),
			changes: []change{replace("rule", rules("a", "3"), rules("b", "2"))},
		},
	)
}

func TestAnotherEnvironmentsVariableFile(t *testing.T) {
	with := func(size string) string {
		return "variable \"size\" {}\n" + thing("size = var.size") + "\n-- dev.tfvars\nsize = " + size
	}
	tell(t,
		story{name: "object has neither value", want: "unknown config-edit", base: with("1"), now: with("2"), changes: []change{replace("size", `{"size":50}`, `{"size":2}`)}},
		story{name: "look-alike with the right file", want: "requested config-edit", base: with("1"), now: with("2"), changes: []change{replace("size", `{"size":1}`, `{"size":2}`)}},
	)
}

func TestInstancesThatTheBaseDoesNotAccountFor(t *testing.T) {
	files := func(names string) string {
		return "variable \"names\" { default = " + names + " }\n" + thing("for_each = toset(var.names)")
	}
	gone := func(key string) change { return destroy(`x_thing.a["`+key+`"]`, `{"id":"1"}`) }
	tell(t,
		story{name: "a stray sibling", want: "unknown config-edit", base: files(`["a", "b"]`), now: files(`["a"]`), changes: []change{gone("c"), gone("b")}},
		story{name: "look-alike that removes both", want: "requested config-edit", base: files(`["a", "b", "c"]`), now: files(`["a"]`), changes: []change{gone("c"), gone("b")}},
	)
}

func TestUnignoringWhatFollowsAnotherChange(t *testing.T) {
	files := func(zone, lifecycle string) string {
		return `resource "x_root" "r" { zone = "` + zone + "\" }\n" + thing("v = x_root.r.id\n"+lifecycle)
	}
	const ignoring = "lifecycle { ignore_changes = [v] }"
	changes := []change{replace("zone", `{"id":"1","zone":"a"}`, `{"id":"?","zone":"b"}`).at("x_root.r"), replace("v", `{"v":"1"}`, `{"v":"?"}`)}
	tell(t,
		story{name: "that nobody asked for", want: "unknown config-edit", base: files("b", ignoring), now: files("b", ""), changes: changes},
		story{name: "look-alike that was asked for", want: "requested config-edit", base: files("a", ignoring), now: files("b", ""), changes: changes},
	)
}

func TestAnEditThatAMovedLookupHidesHasItsAuthor(t *testing.T) {
	files := func(more string) string {
		return "data \"x_env\" \"e\" {}\n" + thing("count = max(0, data.x_env.e.spare + "+more+")")
	}
	s := story{base: files("-2"), now: files("-3"), changes: []change{destroy("x_thing.a[0]", `{"v":"1"}`)}}
	s.lookUp("data.x_env.e", `{"spare":3}`, `{"spare":1}`)
	if request := s.judged(t).Request; request == nil || request.Kind != verdict.ByUncommitted {
		t.Errorf("got %+v, want the uncommitted edit", request)
	}
}

func TestADeletedBlockThatGainedAnInstanceOnTheDefaultBranch(t *testing.T) {
	files := func(keys string) string {
		return "variable \"keys\" { default = [" + keys + "] }\n" + thing("for_each = toset(var.keys)")
	}
	deleting := func(name, want, key string) story {
		s := story{name: name, want: want, base: files(`"a"`), now: "locals {}", changes: []change{destroy(`x_thing.a["`+key+`"]`, `{"id":"1"}`)}}
		s.also = func(e *facts.Evidence) {
			tip := story{base: files(`"a", "b"`)}.baseOf(t, *e).Revisions[0]
			e.Base.Ahead = func() (_, _ *facts.Revision) { return e.Base.Revisions[0], tip }
		}
		return s
	}
	tell(t, deleting("the new instance", "unknown config-edit", "b"), deleting("look-alike that the branch knew", "requested config-edit", "a"))
}

func TestADeletedBlockWithAnInstanceThatItsFileNeverGave(t *testing.T) {
	const file = "\n-- keys.json\n[\"a\"]"
	known := story{
		base: thing(`for_each = toset(jsondecode(file("keys.json")))`) + file, now: "locals {}" + file,
		changes: []change{destroy(`x_thing.a["a"]`, `{"id":"1"}`)},
	}
	stray := known
	stray.changes = []change{destroy(`x_thing.a["b"]`, `{"id":"1"}`)}
	if got := stray.judged(t); got.Verdict.Requested() {
		t.Errorf("an instance that somebody else added is requested: %s", got.Evidence)
	}
	tell(t, known.is("look-alike that the file gave", "requested config-edit"))
}
