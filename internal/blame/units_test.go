package blame_test

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

func TestAnEditOfAnInputThatReadsAnotherUnit(t *testing.T) {
	files := func(input string) string {
		return "variable \"v\" {}\n" + thing("v = var.v") + "\n-- terragrunt.hcl\ndependency \"net\" { config_path = \"../net\" }\ninputs = { v = \"" + input + "\" }"
	}
	const output = "${dependency.net.outputs.id}"
	edited := func(name, want, input, value string) story {
		return story{
			name: name, want: want, base: files(output + "-a"), now: files(input),
			changes:   []change{replace("v", `{"v":"net1-a"}`, `{"v":"`+value+`"}`)},
			variables: `"v":{"value":"` + value + `"}`,
			receipt: &applied{variables: `"v":{"value":"net1-a"}`, also: func(r *receipt.Receipt) {
				r.AddVariable("v", plan.String("net1-a"), plan.String("net1-a"), receipt.Route{Way: receipt.ByLookup})
			}},
			also: func(e *facts.Evidence) {
				if strings.Contains(input, output) {
					e.Arrivals["v"] = facts.Arrival{Route: receipt.Route{Way: receipt.ByLookup}}
				}
			},
		}
	}
	tell(t,
		edited("beside the output", "requested config-edit", output+"-b", "net1-b"),
		edited("in place of the output", "requested config-edit", "fixed", "fixed"),
		edited("in a way that cannot be followed", "unknown input-changed", "${upper(\""+output+"\")}", "NET1"),
		edited("look-alike whose output has moved too", "unknown input-changed", output+"-b", "net2-b"),
	)
}

func TestAnOutputThatLosesAKey(t *testing.T) {
	reading := func(name, want, body string, c change) story {
		return story{
			name: name, want: want, base: "variable \"v\" {}\n" + thing(body), variables: `"v":{"value":{"a":"1"}}`, changes: []change{c},
			also: func(e *facts.Evidence) {
				written, _ := e.Now.Config.Inputs(nil)
				whole := plan.Object(map[string]plan.Value{"a": plan.String("0"), "b": plan.String("2")})
				inputs := e.Now.Config.Planned(written, map[string]plan.Variable{"v": {Value: whole}})
				e.Arrivals["v"] = facts.Arrival{Route: receipt.Route{Way: receipt.ByLookup}, Handed: &facts.Handed{
					Request: &receipt.Request{}, Lost: []string{"b"}, Gained: []string{"1"}, Plan: &plan.Plan{Unchanged: []plan.Address{plan.Address(c.address)}},
					Earlier: &facts.Revision{Config: config.NewEvaluator(e.Now.Config, inputs, e.Worlds.At(config.Refreshed))},
				}}
			},
		}
	}
	tell(t,
		reading("a default in its place", "unknown input-changed", `v = lookup(var.v, "b", "9")`, replace("v", `{"v":"2"}`, `{"v":"9"}`)),
		reading("a count that falls back", "unknown config-edit", `count = try(var.v.b, 0) == 0 ? 0 : 1`, destroy("x_thing.a[0]", `{"v":"2"}`)),
		reading("look-alike whose instance goes with it", "requested cascade", "for_each = var.v", destroy(`x_thing.a["b"]`, `{"v":"2"}`)),
		reading("look-alike whose list loses it", "requested cascade", "ids = keys(var.v)", update(`{"ids":["a","b"]}`, `{"ids":["a"]}`)),
		reading("look-alike that reads another key's new value", "requested cascade", "v = var.v.a", replace("v", `{"v":"0"}`, `{"v":"1"}`)),
	)
}
