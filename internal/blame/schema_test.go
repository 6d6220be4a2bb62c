package blame_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	probed "github.com/planblame/planblame/internal/provider/facts"
)

// cached has probes of the base's version and of the upgraded one. Either may be nil.
func (s story) cached(was, now probed.Resource) story {
	s.versions = upgraded
	s.probes = func(_, version, _ string) probed.Resource {
		return map[string]probed.Resource{upgraded[0]: was, upgraded[1]: now}[version]
	}
	return s
}

func defaulting(value string) probed.Resource {
	return probed.Resource{"v": {Type: "string", DefaultKind: probed.DefaultValue, Default: plan.String(value)}}
}

func declared(argument probed.Argument) probed.Resource {
	argument.DefaultKind = probed.DefaultNone
	return probed.Resource{"v": argument}
}

// probedStories has each use of a probe beside its look-alike.
func probedStories() []story {
	plain, computed := declared(probed.Argument{Type: "string"}), declared(probed.Argument{Type: "string", Computed: true})
	removed := story{base: thing(""), changes: []change{replace("v", `{"v":"A"}`, `{"v":null}`)}}
	swapped := story{base: thing(""), changes: []change{replace("v", `{"v":"A"}`, `{"v":"B"}`)}}
	gained := story{base: thing(""), changes: []change{replace("v", `{"v":null}`, `{"v":"B"}`)}}
	filled := story{base: thing(""), changes: []change{replace("v", `{"v":"A"}`, `{"v":null}`).storedAs(`{"v":""}`)}}
	shuffled := story{base: thing(`v = ["b", "a"]`), changes: []change{update(`{"v":["a","b"]}`, `{"v":["b","a"]}`)}}
	entry := story{base: thing(`v = {}`), changes: []change{update(`{"v":{"mode":"A"}}`, `{"v":{}}`).storedAs(`{"v":{}}`)}}
	object := probed.Resource{"v": {Type: "object", Nested: true}, "v.mode": {Type: "string"}}
	edited := story{base: thing(`v = "A"`), now: thing(`v = "B"`), changes: swapped.changes}
	spelledOut := story{base: thing(""), now: thing(`v = "B"`), changes: gained.changes}
	return []story{
		removed.cached(defaulting("A"), plain).is("a default that went", "unrequested default-changed"),
		removed.cached(plain, nil).is("look-alike that never had one", "unrequested filled-on-read"),
		swapped.cached(defaulting("A"), nil).is("a default that moved", "unrequested default-changed"),
		swapped.cached(defaulting("B"), nil).is("look-alike whose default stayed", "unrequested api-overrode"),
		gained.cached(probed.Resource{}, defaulting("B")).is("a default that is new", "unrequested default-added"),
		gained.cached(defaulting("B"), nil).is("look-alike that had it before", "unrequested dropped-on-read"),
		filled.cached(nil, plain).is("a value that a read stored", "unrequested filled-on-read"),
		filled.cached(nil, computed).is("look-alike that a read may store", "unrequested drift"),
		shuffled.cached(nil, declared(probed.Argument{Type: "list"})).is("a list", "unrequested reordered"),
		shuffled.cached(nil, declared(probed.Argument{Type: "set"})).is("look-alike that is a set", "unrequested drift"),
		entry.cached(nil, declared(probed.Argument{Type: "map"})).is("an entry of a map", "unrequested drift"),
		entry.cached(nil, object).is("look-alike that is a field", "unrequested filled-on-read"),
		lostMembershipWith(probed.Argument{Type: "set"}).is("an unset list that the provider empties", "unrequested two-owners"),
		edited.cached(defaulting("A"), defaulting("B")).is("an edit to the new default", "requested config-edit"),
		spelledOut.cached(plain, defaulting("C")).is("an edit that may spell out a default", "unknown config-edit"),
		swapped.cached(nil, declared(probed.Argument{Sensitive: true})).is("a secret", "unrequested api-overrode"),
	}
}

func TestCachedProbes(t *testing.T) { tell(t, probedStories()...) }

func TestCachedProbesNeverReachTheGate(t *testing.T) {
	for _, s := range probedStories() {
		with := s.judged(t)
		s.probes = nil
		without := s.judged(t)
		if with.Verdict != without.Verdict || with.Unaided().Cause != without.Cause {
			t.Errorf("%s: the gate gets %s %s with probes, and %s %s without", s.name, with.Verdict, with.Unaided().Cause, without.Verdict, without.Cause)
		}
		if gate.Fingerprint(with) != gate.Fingerprint(without) || !slices.Equal(gate.Aliases(with), gate.Aliases(without)) {
			t.Errorf("%s: the fingerprints differ", s.name)
		}
	}
}

func TestOnlyAComputedArgumentIsTheProvidersUnknown(t *testing.T) {
	s := story{base: thing(`v = "A"`), changes: []change{replace("v", `{"v":"A"}`, `{"v":"?"}`)}}
	for _, computed := range []bool{true, false} {
		got := s.cached(nil, declared(probed.Argument{Computed: computed})).judged(t)
		if slices.Contains(got.Candidates, cause.ProviderUnknowns) != computed {
			t.Errorf("computed is %t, and the candidates are %v", computed, got.Candidates)
		}
	}
}

func TestWhatASchemaCallsSensitiveIsHidden(t *testing.T) {
	s := story{base: thing(`v { pin = "two" }`), changes: []change{update(`{"v":[{"pin":"one"}]}`, `{"v":[{"pin":"two"}]}`)}}
	for _, sensitive := range []bool{true, false} {
		schema := probed.Resource{"v": {Type: "list", Nested: true}, "v.pin": {Sensitive: sensitive}}
		for _, known := range []story{s.cached(schema, nil), s.cached(nil, schema)} {
			got := known.judged(t)
			for _, shown := range []string{got.Attributes[0].Before.String(), strings.Join(got.Evidence, " ")} {
				if strings.Contains(shown, `"one"`) == sensitive {
					t.Errorf("sensitive is %t: %s", sensitive, shown)
				}
			}
		}
	}
}
