package blame_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// plainClaims has a story for each kind of claim, in which it holds. Wherever it can, the
// attribute v goes from "old-1" to "new-2", and only while GATE is true.
func plainClaims() map[verdict.Kind]story {
	changed := []change{replace("v", `{"v":"old-1"}`, `{"v":"new-2"}`)}
	gated := func(value string) string { return "v = GATE ? " + value + ` : "old-1"` }
	lookUp := func(name string) string {
		return fmt.Sprintf("data \"x_state\" \"d\" { name = %q }\n", name) + thing(gated("data.x_state.d.link"))
	}
	provider := func(value string) string { return "provider \"x\" {\n" + gated(value) + "\n}\n" + thing("") }
	module := func(version string) string {
		return fmt.Sprintf("module \"m\" {\nsource = \"acme/m/x\"\nversion = %q\nopen = GATE\n}\n-- downloaded/main.tf\nvariable \"open\" {}\n", version) +
			thing(`v = var.open ? "new-2" : "old-1"`)
	}
	derived := func(content string) string {
		return thing(`source = GATE ? "code.txt" : "none"`) + "\n-- code.txt\n" + content
	}
	follower := func(name string) string {
		return fmt.Sprintf("resource \"x_root\" \"r\" { name = %q }\n", name) + thing(gated("x_root.r.name"))
	}
	output := func(value string) string {
		return "output \"a\" {\nvalue" + strings.TrimPrefix(gated(value), "v") + "\n}\n"
	}
	return map[verdict.Kind]story{
		verdict.Argument: {base: thing(gated(`"old-1"`)), now: thing(gated(`"new-2"`)), changes: changed},
		verdict.Presence: {
			base: thing("count = GATE ? 1 : 1"), now: thing("count = GATE ? 0 : 1"),
			changes: []change{destroy("x_thing.a[0]", `{"v":"old-1"}`)},
		},
		verdict.Lookup: {
			base: lookUp("old"), now: lookUp("new"), changes: changed,
			state: map[string]string{"data.x_state.d": `{"name":"new","link":"new-2"}`}, stored: map[string]string{"data.x_state.d": `{"name":"old","link":"old-1"}`},
		},
		verdict.ProviderBlock: {base: provider(`"old-1"`), now: provider(`"new-2"`), changes: changed},
		verdict.Lifecycle: {
			base: thing(gated(`"new-2"`) + "\nlifecycle { ignore_changes = [v] }"), now: thing(gated(`"new-2"`)), changes: changed, receipt: &applied{},
		},
		verdict.Derived: {base: derived("a"), now: derived("b"), changes: changed, trials: [2][]change{{}, nil}},
		verdict.OwnModule: {
			base: module("1.0.0"), now: module("2.0.0"), changes: []change{changed[0].at("module.m.x_thing.a")}, trials: [2][]change{{}, nil},
			also: func(e *facts.Evidence) { e.OwnsModule = func(string) bool { return true } },
		},
		verdict.Pipeline: {
			base: "variable \"v\" {}\n" + thing(gated("var.v")), changes: changed,
			variables: `"v":{"value":"new-2"}`, receipt: &applied{variables: `"v":{"value":"old-1"}`},
		},
		verdict.Operator: {base: thing(gated(`"old-1"`)), changes: []change{replace("", `{"v":"old-1"}`, `{"v":"old-1"}`).because("replace_by_request")}},
		verdict.Schedule: {
			base:    thing("early_renewal_hours = GATE ? 2 : 1"),
			changes: []change{replace("ready_for_renewal", `{"ready_for_renewal":true}`, `{"ready_for_renewal":"?"}`).storedAs(`{"ready_for_renewal":false}`)},
		},
		verdict.Unfinished: {
			base: thing(gated(`"new-2"`)), changes: changed,
			receipt: &applied{also: func(r *receipt.Receipt) {
				r.AddFollower("x_thing.a", receipt.Request{Kind: verdict.ByUncommitted}, "v", plan.String("new-2"))
			}},
		},
		verdict.Cascade: {
			base: follower("old-1"), now: follower("new-2"),
			changes: []change{update(`{"name":"old-1"}`, `{"name":"new-2"}`).at("x_root.r"), changed[0]},
		},
		verdict.Handed: {base: "variable \"v\" {}\n" + thing(gated("var.v")), changes: changed, variables: `"v":{"value":"new-2"}`, also: handOver},
		verdict.Output: {
			base: output(`"old-1"`), now: output(`"new-2"`),
			changes: []change{update(`{"value":"old-1"}`, `{"value":"new-2"}`).at("_output.a")},
		},
	}
}

// handOver has var.v come from another unit, where a request moved it from "old-1".
func handOver(e *facts.Evidence) {
	written, _ := e.Now.Config.Inputs(nil)
	variables := maps.Clone(e.Plan.Variables)
	variables["v"] = plan.Variable{Value: plan.String("old-1")}
	earlier := config.NewEvaluator(e.Now.Config, e.Now.Config.Planned(written, variables), e.Worlds.At(config.Refreshed))
	e.Arrivals["v"] = facts.Arrival{Route: receipt.Route{Way: receipt.ByLookup}, Handed: &facts.Handed{
		Request: &receipt.Request{Kind: verdict.ByUncommitted}, Output: "the output v",
		Earlier: &facts.Revision{Config: earlier}, Plan: &plan.Plan{Unchanged: slices.Collect(maps.Keys(e.Plan.State.Objects))},
	}}
}

// rewrite replaces text throughout the story's files and values, old and new in pairs.
func (s *story) rewrite(pairs ...string) {
	replacer := strings.NewReplacer(pairs...)
	s.changes, s.state, s.stored = slices.Clone(s.changes), maps.Clone(s.state), maps.Clone(s.stored)
	texts := []*string{&s.base, &s.now, &s.variables, &s.fork}
	for i := range s.changes {
		texts = append(texts, &s.changes[i].before, &s.changes[i].after, &s.changes[i].stored)
	}
	for i := range s.history {
		texts = append(texts, &s.history[i])
	}
	if s.receipt != nil {
		texts = append(texts, &s.receipt.variables, &s.receipt.files)
	}
	for _, text := range texts {
		*text = replacer.Replace(*text)
	}
	for _, objects := range []map[string]string{s.state, s.stored} {
		for address, values := range objects {
			objects[address] = replacer.Replace(values)
		}
	}
}

// gate makes GATE an expression, which may need a block.
func (s *story) gate(block, expression string) {
	s.base = block + "\n" + s.base
	if s.now != "" {
		s.now = block + "\n" + s.now
	}
	s.rewrite("GATE", expression)
}

func (s *story) last() *change { return &s.changes[len(s.changes)-1] }

func (s *story) withReceipt() *applied {
	if s.receipt == nil {
		s.receipt = &applied{}
	}
	return s.receipt
}

func (s *story) andAlso(more func(*facts.Evidence)) {
	first := s.also
	s.also = func(e *facts.Evidence) {
		if first != nil {
			first(e)
		}
		more(e)
	}
}

// lookUp adds a data source's result, and its earlier one unless that is empty.
func (s *story) lookUp(address, earlier, result string) {
	if s.state == nil {
		s.state, s.stored = map[string]string{}, map[string]string{}
	}
	if s.state[address] = result; earlier != "" {
		s.stored[address] = earlier
	}
}
