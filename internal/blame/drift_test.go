package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
)

func TestDrift(t *testing.T) {
	tell(t,
		story{
			name: "a controller's stamp", want: "unrequested drift", base: thing(`notes = {}`),
			changes: []change{update(`{"notes":{"a.io/restartedAt":"2026-01-02T03:04:05Z"}}`, `{"notes":{}}`).storedAs(`{"notes":{}}`)},
		},
		story{
			name: "look-alike with no API", want: "unrequested unknown", says: "other files or variables", base: thing(`v = "b"`),
			changes: []change{replace("v", `{"v":"a"}`, `{"v":"b"}`)},
			also:    func(e *facts.Evidence) { e.Plan.Changes[0].Provider = "registry.terraform.io/hashicorp/null" },
		},
		story{
			name: "look-alike with no API, under an edit", want: "unknown config-edit", says: "written from other files", base: thing(`v = "b"`), now: thing(`v = "c"`),
			changes: []change{replace("v", `{"v":"a"}`, `{"v":"c"}`)},
			also:    func(e *facts.Evidence) { e.Plan.Changes[0].Provider = "registry.terraform.io/hashicorp/null" },
		},
		story{
			name: "look-alike whose provider's settings are unknown", want: "unrequested deferred-read", says: "wait for x_cluster.c",
			base:    "resource \"x_cluster\" \"c\" {}\nprovider \"x\" { host = x_cluster.c.url }\n" + thing(""),
			changes: []change{update(`{"url":"u"}`, `{"url":"?"}`).at("x_cluster.c"), create("x_thing.a", `{"id":"?"}`).storedAs(`{"id":"1"}`)},
		},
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

func TestABaseThatMayNotBeWhatWasApplied(t *testing.T) {
	missing := story{base: thing(`name = "n"`), changes: []change{create("x_thing.a", `{"name":"n"}`)}, says: "commit 0123456"}
	folder := missing
	folder.says, folder.also = "deleted outside", func(e *facts.Evidence) { e.Base.Revisions[0].Commit = "" }
	tell(t,
		missing.is("a merge that awaits promotion", "unknown drift"),
		folder.is("look-alike in the folder as last applied", "unrequested drift"),
		onlyInState(folder).is("what nobody can delete outside", "unrequested unknown"),
		onlyInState(missing).is("the same while a merge may await promotion", "unknown config-edit"),
		story{
			name: "a stale branch", want: "unknown config-edit", says: "never in the base, commit 0123456",
			base: thing(""), changes: []change{destroy("x_queue.q", `{"name":"q"}`)},
		},
		story{
			name: "a value", want: "unrequested api-overrode", says: "if commit 0123456 is what was last applied",
			base: thing("size = 2"), changes: []change{update(`{"size":1}`, `{"size":2}`)},
		},
	)
}

func onlyInState(s story) story {
	also := s.also
	s.says, s.also = "and the state does not", func(e *facts.Evidence) {
		if e.Plan.Changes[0].Provider = "registry.terraform.io/hashicorp/null"; also != nil {
			also(e)
		}
	}
	return s
}

func TestAnEditThatAlsoUndoesDriftSaysSo(t *testing.T) {
	for before, want := range map[string]bool{`"open"`: true, `"OLD"`: false, `"old"`: false} {
		s := story{base: thing(`v = "old"`), now: thing(`v = "new"`), changes: []change{update(`{"v":`+before+`}`, `{"v":"new"}`).storedAs(`{"v":"old"}`)}}
		if a := s.judged(t).Attributes[0]; !a.Verdict.Requested() || a.UndoesDrift != want {
			t.Errorf("from %s: %s, and undoes drift: %t", before, a.Verdict, a.UndoesDrift)
		}
	}
}
