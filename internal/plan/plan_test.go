package plan_test

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

func TestParseAddress(t *testing.T) {
	for address, block := range map[plan.Address]plan.Address{
		`module.a["x.y]"].module.b[0].data.t.n["k\""]`: "module.a.module.b.data.t.n", "t.n.3": "t.n", "module.module.t.n": "module.module.t.n",
	} {
		if _, ok := address.Parse(); !ok || address.Block() != block {
			t.Errorf("%s: ok %t, block %s", address, ok, address.Block())
		}
	}
	for _, address := range []plan.Address{"", "t", "t.n[", "t..n", "t[0].n", "a.b.c"} {
		if _, ok := address.Parse(); ok {
			t.Errorf("%q parses", address)
		}
	}
}

func TestWhatATypedAddressStandsFor(t *testing.T) {
	const instance = `module.a["x"].t.n[0]`
	for typed, want := range map[plan.Address][2]bool{
		instance: {true, true}, `module.a["x"].t.n`: {true, true}, "module.a.t.n": {true, true},
		"module.a": {false, true}, `module.a["x"]`: {false, true},
		"module.ab": {}, `module.a["y"]`: {}, `module.a["x"].t.n[1]`: {}, `module.a["x"].t.na`: {}, "t.n": {},
	} {
		if got := [2]bool{typed.Names(instance), typed.Covers(instance)}; got != want {
			t.Errorf("%s: names and covers are %v, want %v", typed, got, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add(`module.a["$${x}"].t.n[0]`)
	f.Add(`module.a[1].data.t.n["\u00e9\"]%%{"]`)
	f.Add("t.n.0")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		address := plan.Address(text)
		canonical := address.Canonical()
		if canonical.Block() != address.Block() {
			t.Errorf("%q and %q are in different blocks", text, canonical)
		}
		if again := canonical.Canonical(); again != canonical {
			t.Errorf("%q becomes %q, and then %q", text, canonical, again)
		}
		if !address.Covers(canonical) || !address.Block().Names(address) {
			t.Errorf("%q is not named by itself or by its block", text)
		}

		if instance, ok := address.Parse(); ok {
			if again, _ := instance.Address().Parse(); !reflect.DeepEqual(again, instance) {
				t.Errorf("%q parses as %+v, and its spelling %q as %+v", text, instance, instance.Address(), again)
			}
		}

		keyed := plan.Instance{Module: plan.ModulePath{{Name: "m", Key: plan.NameKey(text)}}, Type: "t", Name: "n", Key: plan.NameKey(text)}
		if parsed, _ := keyed.Address().Parse(); parsed.Address() != keyed.Address() || parsed.Key.Name() != text {
			t.Errorf("the key %q comes back from %s as %q", text, keyed.Address(), parsed.Key.Name())
		}
	})
}

func TestQuoteKeepsTextText(t *testing.T) {
	for _, text := range []string{"${var.x}", "%{ if }", "a\"b\\c\nd", "\x1b[31m\u202e", "$5 and 100%"} {
		expr, diagnostics := hclsyntax.ParseExpression([]byte(plan.Quote(text)), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatal(diagnostics)
		}
		if value, _ := expr.Value(nil); !value.RawEquals(cty.StringVal(text)) {
			t.Errorf("%q comes back as %#v", text, value)
		}
	}
}

func TestDifferencesDoNotPairSetElementsOrEnterSecrets(t *testing.T) {
	rule := func(port string) plan.Value { return plan.Object(map[string]plan.Value{"port": plan.Number(port)}) }
	c := plan.Change{
		Before: plan.Object(map[string]plan.Value{"rule": plan.List(rule("1"), rule("2")), "env": rule("3"), "n": plan.Number("1.50")}),
		After:  plan.Object(map[string]plan.Value{"rule": plan.List(rule("2"), rule("4")), "env": plan.Sensitive(rule("5")), "n": plan.Number("1.5")}),
	}
	got := c.Differences()
	if len(got) != 2 || got[0].Path.String() != "env" || got[0].Before.String() != "(sensitive value)" || got[1].Path.String() != "rule" {
		t.Errorf("got %v", got)
	}
	c.Forcing = []plan.Path{{plan.Attr("rule"), plan.Index(1), plan.Attr("port")}}
	if got := c.Differences(); len(got) != 3 || got[1].Forces || !got[2].Forces {
		t.Errorf("along a forcing path got %v", got)
	}
}
