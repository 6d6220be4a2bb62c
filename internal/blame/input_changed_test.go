package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
)

func TestInputChanged(t *testing.T) {
	tell(t,
		story{
			name: "a reference that an upgrade moved", want: "unrequested input-changed", says: "x_db.d.id, which has another value since x moved", versions: upgraded,
			base: "resource \"x_db\" \"d\" {}\n" + thing(`name = "events-${x_db.d.id}"`), state: map[string]string{"x_db.d": `{"id":"db-7"}`},
			changes: []change{replace("name", `{"name":"events-orders"}`, `{"name":"events-db-7"}`)},
		},
		story{
			name: "look-alike with no upgrade", want: "unrequested api-overrode",
			base: "resource \"x_db\" \"d\" {}\n" + thing(`name = "events-${x_db.d.id}"`), state: map[string]string{"x_db.d": `{"id":"db-7"}`},
			changes: []change{replace("name", `{"name":"events-orders"}`, `{"name":"events-db-7"}`)},
		},
		story{
			name: "new result", want: "unrequested input-changed",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
		story{
			name: "asked something else, with no sign of that in the result", want: "unknown input-changed",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			now:     "data \"x_image\" \"d\" {\nfamily = \"b\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
		story{
			name: "argument that may only spell out a default", want: "unknown input-changed",
			base:    "data \"x_image\" \"d\" {\nfamily = \"a\"\n}\n" + thing(`image = data.x_image.d.link`),
			now:     "data \"x_image\" \"d\" {\nfamily = \"a\"\nproject = \"p\"\n}\n" + thing(`image = data.x_image.d.link`),
			state:   map[string]string{"data.x_image.d": `{"link":"v2"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"v2"}`)},
		},
	)
}

func TestAnEditThatAsksALookUpNothingNew(t *testing.T) {
	lookUp := func(fallback string) string {
		return "data \"x_state\" \"d\" {\ndefaults = { z = \"" + fallback + "\" }\n}\n" + thing(`image = data.x_state.d.link`)
	}
	edited := func(name, result, want string) story {
		return story{
			name: name, want: want, base: lookUp("old"), now: lookUp("new"), state: map[string]string{"data.x_state.d": `{"link":"` + result + `"}`},
			changes: []change{replace("image", `{"image":"v1"}`, `{"image":"`+result+`"}`)},
		}
	}
	tell(t, edited("fallback that is not used", "v2", "unknown input-changed"), edited("look-alike whose result is the fallback", "new", "requested config-edit"))
}

func TestALookUpThatSelectsAnEditedEntry(t *testing.T) {
	files := func(two string) string {
		return "data \"x_env\" \"d\" {}\nlocals { m = { one = \"A\", two = \"" + two + "\" } }\n" + thing(`v = local.m[data.x_env.d.key]`)
	}
	selected := func(name, before, want string) story {
		return story{
			name: name, want: want, base: files("B"), now: files("C"), state: map[string]string{"data.x_env.d": `{"key":"two"}`},
			changes: []change{replace("v", `{"v":"`+before+`"}`, `{"v":"C"}`)},
		}
	}
	tell(t, selected("and has moved", "A", "unknown input-changed"), selected("look-alike that has not", "B", "requested config-edit"))
}

func TestAnEditedLookupWithANewResult(t *testing.T) {
	files := func(arguments string) string {
		return "data \"x_image\" \"i\" {\n" + arguments + "\n}\n" + thing("image = data.x_image.i.id")
	}
	s := story{
		base: files(""), now: files("usable = true"),
		state: map[string]string{"data.x_image.i": `{"id":"new","usable":true}`}, changes: []change{replace("image", `{"image":"old"}`, `{"image":"new"}`)},
	}
	if got := s.judged(t); got.Verdict != verdict.Unknown || got.Cause != cause.Unknown {
		t.Errorf("with no earlier result: got %s %s, want neither known", got.Verdict, got.Cause)
	}
	s.stored = map[string]string{"data.x_image.i": `{"id":"old"}`}
	if got := s.judged(t); got.Verdict != verdict.Unknown || got.Cause != cause.InputChanged {
		t.Errorf("got %s %s, want the cause and no verdict", got.Verdict, got.Cause)
	}
}
