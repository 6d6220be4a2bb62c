package blame_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
)

func TestSuccessorTypes(t *testing.T) {
	retyped := func(resourceType, name string) story {
		return story{
			base: thing(`title = "billing"`), now: `resource "` + resourceType + `" "a" { title = "` + name + `" }`,
			changes: []change{create(resourceType+".a", `{"title":"`+name+`"}`), destroy("x_thing.a", `{"id":"billing","title":"billing"}`)},
		}
	}
	tell(t,
		retyped("x_thing_v1", "billing").is("successor", "unrequested address-changed"),
		retyped("x_thing_v1", "search").is("look-alike that is another object", "requested config-edit"),
		retyped("y_queue", "billing").is("look-alike of another provider", "requested config-edit"),
	)
}

func TestObjectsThatLiveOnElsewhere(t *testing.T) {
	declared := func(block string) story {
		return story{
			base: thing(`title = "billing"`), now: "\n", changes: []change{destroy("x_thing.a", `{"id":"billing","title":"billing"}`)},
			also: func(e *facts.Evidence) {
				loaded, inputs := load(t, block, "", nil)
				instance := config.NewEvaluator(loaded, inputs, e.Worlds.At(config.Refreshed)).Instances()[0]
				e.Base.Elsewhere = func() []facts.Copy {
					return []facts.Copy{{Instance: instance, At: config.Location{File: "../other/main.tf", Line: 1}}}
				}
			},
		}
	}
	retitled := declared(thing(`title = "billing"`))
	retitled.changes = []change{destroy("x_thing.a", `{"id":"1","title":"invoices"}`)}
	tell(t,
		retitled.is("after somebody else applied another value", "unknown address-changed"),
		declared(thing(`title = "billing"`)).is("same block", "unrequested address-changed"),
		declared(`resource "x_thing" "b" { title = "billing" }`).is("renamed too", "unrequested address-changed"),
		declared(thing(`title = "search"`)).is("look-alike with the same label", "requested config-edit"),
	)
}

func TestMistypedHandovers(t *testing.T) {
	const queue, orders = `resource "x_thing" "queue" { title = "q" }` + "\n", `resource "x_thing" "orders" { title = "o" }` + "\n"
	removed := func(name, destroys string) string {
		return "removed {\nfrom = x_thing." + name + "\nlifecycle { destroy = " + destroys + " }\n}\n"
	}
	goneQueue, goneOrders := destroy("x_thing.queue", `{"title":"q"}`), destroy("x_thing.orders", `{"title":"o"}`)
	tell(t,
		story{name: "near miss", want: "unrequested address-changed", base: queue, now: removed("qeue", "false"), changes: []change{goneQueue}},
		story{name: "far miss", want: "unknown address-changed", base: queue, now: removed("messages", "false"), changes: []change{goneQueue}},
		story{name: "look-alike beside a near miss", want: "requested config-edit", base: queue + orders, now: removed("qeue", "false"), changes: []change{goneQueue, goneOrders}},
		story{name: "look-alike with its own block", want: "requested config-edit", base: queue, now: removed("messages", "false") + removed("queue", "true"), changes: []change{goneQueue}},
		story{name: "look-alike beside an old block", want: "requested config-edit", base: queue + removed("qeue", "false"), now: removed("qeue", "false"), changes: []change{goneQueue}},
	)
}

func TestWhatSetsObjectsApart(t *testing.T) {
	rules := func(ports string) string {
		return "locals { ports = " + ports + " }\n" + thing("count = length(local.ports)\nport = local.ports[count.index]\nlabel = \"rule-${count.index}\"")
	}
	shifted := story{base: rules("[80, 443]"), now: rules("[443, 8443]"), changes: []change{
		replace("port", `{"port":443,"label":"rule-1"}`, `{"port":8443,"label":"rule-1"}`).at("x_thing.a[1]"),
		replace("port", `{"port":80,"label":"rule-0"}`, `{"port":443,"label":"rule-0"}`).at("x_thing.a[0]"),
	}}
	unlabelled := shifted
	unlabelled.rewrite("\nlabel = \"rule-${count.index}\"", "", `,"label":"rule-0"`, "", `,"label":"rule-1"`, "")
	exchanged := story{
		base: `resource "x_thing" "old" { cidr = "10.0.0.0/8" }`, now: thing(`peer = "web"`),
		changes: []change{create("x_thing.a", `{"peer":"web","cidr":null}`), destroy("x_thing.old", `{"peer":null,"cidr":"10.0.0.0/8"}`)},
	}
	tell(t,
		shifted.is("each keeps its label", "requested config-edit"),
		exchanged.is("nothing shared, and other arguments", "requested config-edit"),
	)
	if last := unlabelled.judged(t); last.Verdict.Requested() {
		t.Errorf("a shift with nothing else to go by is requested: %s", strings.Join(last.Evidence, " "))
	}
}

func TestARenameKeepsItsKeys(t *testing.T) {
	const many = 60
	module := func(name, body string) string {
		return fmt.Sprintf("module \"n\" {\nsource = \"./n\"\ncount = %d\n}\n-- n/main.tf\nresource \"x_thing\" %q {%s}", many, name, body)
	}
	for _, c := range []struct{ body, values, want string }{{"", `{}`, "unknown"}, {`title = "same"`, `{"title":"same"}`, "unrequested"}} {
		s := story{base: module("old", c.body), now: module("new", c.body)}
		for i := range many {
			s.changes = append(s.changes, create(fmt.Sprintf("module.n[%d].x_thing.new", i), c.values), destroy(fmt.Sprintf("module.n[%d].x_thing.old", i), c.values))
		}
		for _, j := range blame.Judge(facts.NewScene(s.evidence(t)), nil) {
			partner := strings.NewReplacer(".old", ".new", ".new", ".old").Replace(string(j.Change.Address))
			if string(j.Other) != partner || j.Verdict.String() != c.want {
				t.Fatalf("%s is %s, with %s; want %s, with %s", j.Change.Address, j.Verdict, j.Other, c.want, partner)
			}
		}
	}
}

func TestValuesOutweighKeys(t *testing.T) {
	named := func(name, titles string) string {
		return fmt.Sprintf("resource \"x_thing\" %q {\ncount = 2\ntitle = %s[count.index]\n}", name, titles)
	}
	s := story{base: named("old", `["billing", "search"]`), now: named("new", `["search", "billing"]`), changes: []change{
		create("x_thing.new[0]", `{"title":"search"}`), create("x_thing.new[1]", `{"title":"billing"}`),
		destroy("x_thing.old[0]", `{"title":"billing"}`), destroy("x_thing.old[1]", `{"title":"search"}`),
	}}
	if got := s.judged(t).Other; got != "x_thing.new[0]" {
		t.Errorf("got %s", got)
	}
}

func TestWhatReadsEveryInstanceOfAListThatGrows(t *testing.T) {
	files := func(names string) string {
		return "locals { names = [" + names + "] }\nresource \"x_item\" \"i\" {\ncount = length(local.names)\ntitle = local.names[count.index]\n}\n" +
			thing(`v = join(",", x_item.i[*].title)`)
	}
	shifted := story{base: files(`"old"`), now: files(`"new", "old"`), changes: []change{
		replace("title", `{"title":"old"}`, `{"title":"new"}`).at("x_item.i[0]"), create("x_item.i[1]", `{"title":"old"}`),
		replace("v", `{"v":"old"}`, `{"v":"new,old"}`),
	}}
	appended := story{base: files(`"old"`), now: files(`"old", "new"`), state: map[string]string{"x_item.i[0]": `{"title":"old"}`}, changes: []change{
		create("x_item.i[1]", `{"title":"new"}`), replace("v", `{"v":"old"}`, `{"v":"old,new"}`),
	}}
	tell(t, shifted.is("in front", "unrequested cascade"), appended.is("look-alike at the end", "requested config-edit"))
}
