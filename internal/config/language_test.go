package config_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

var argumentV = plan.Path{plan.Attr("v")}

func TestBareTypes(t *testing.T) {
	for declaration, want := range map[string]string{
		"type = map\ndefault = { a = 4, b = \"x\" }":     `{ a = "4", b = "x" }`,
		"type = \"map\"\ndefault = { a = 4, b = \"x\" }": `{ a = "4", b = "x" }`,
		"type = list\ndefault = [4, \"x\"]":              `["4", "x"]`,
		"type = \"list\"\ndefault = [4, 5]":              `[4, 5]`,
		"type = \"string\"\ndefault = 4":                 `"4"`,
		"type = any\ndefault = [4, \"x\"]":               `[4, "x"]`,
	} {
		files := map[string]string{"a.tf": "variable \"v\" {\n" + declaration + "\n}\nresource \"t\" \"n\" { v = var.v }"}
		if got := instance(t, files, "t.n").Argument(argumentV).Value.String(); got != want {
			t.Errorf("%s: got %s, want %s", declaration, got, want)
		}
	}
}

// Each expression is evaluated with 1 and with 2 in place of N.
func TestCallsThatCannotBeComputed(t *testing.T) {
	const differs, same, opaque = "differs", "same", "opaque"
	for expression, want := range map[string]string{
		`F(N)`: differs, `F(N).year`: differs, `F({ a = [N] })[0]`: differs, `"a-${F(N).b}"`: differs, `upper(F(N))`: differs,
		`F(F(N).a)`: differs, `F([F(N)])`: differs, `try(F(N).a, "")`: differs, `[for x in F(N) : x]`: differs, `local.called`: differs,
		`{ a = 1 }[F(N)]`: differs, `toset([F(N)])`: differs, `true ? F(N) : F(0)`: differs, `F(N) ? 1 : 2`: differs, `F(null, N)`: differs,
		`rsadecrypt("N", "key")`: differs, `F(var.known, N)`: differs, `jsonencode({ a = F(N) })`: differs, `F(N) + 1`: differs,

		`F(N - N)`: same, `true ? F(0) : F(N)`: same, `false ? local.called : "x"`: same, `[F(0), F(N)][0]`: same, `local.both.a`: same,
		`length([F(N)])`: same, `lookup({ a = F(0) }, "a", F(N))`: same, `try("x", F(N))`: same, `keys({ a = F(N) })`: same,

		`F(t.other.id, N)`: opaque, `F("${F(N)}${t.other.id}")`: opaque, `F(var.unset, N)`: opaque, `novel(N)`: opaque, `novel(F(N))`: opaque,
		`issensitive(N)`: opaque, `[for x in [true] : x ? F(0) : F(N)]`: opaque,
	} {
		var reads []config.Reads
		for _, n := range []string{"1", "2"} {
			source := "variable \"unset\" {}\nvariable \"known\" { default = 1 }\nresource \"t\" \"other\" {}\n" +
				"locals {\n called = F(N)\n both = { a = try(F(0), 0), b = F(N) }\n}\nresource \"t\" \"n\" {\n v = " + expression + "\n}"
			source = strings.NewReplacer("F(", "provider::p::f(", "N", n).Replace(source)
			reads = append(reads, instance(t, map[string]string{"a.tf": source}, "t.n").Argument(argumentV).Reads)
		}
		got := differs
		if reads[0].Has(config.ReadsOpaque) {
			got = opaque
		} else if slices.Equal(reads[0].Of(config.ReadsFunction), reads[1].Of(config.ReadsFunction)) {
			got = same
		}
		if got != want {
			t.Errorf("%s: %s, want %s; it reads %v", expression, got, want, reads[0])
		}
	}
}

func TestResolveFollowsTheInputsAndNotTheManifest(t *testing.T) {
	installed := config.Downloads{Modules: map[string]config.Download{"m": {Source: "./b", Dir: "b"}}}
	for source, varies := range map[string]bool{`"./${var.v}"`: true, `local.varying`: true, `local.fixed`: false, `"./a"`: false} {
		loaded, err := config.Load(&config.Overlay{Contents: map[string][]byte{
			"a.tf":   []byte("variable \"v\" { default = \"a\" }\nlocals {\n varying = \"./${var.v}\"\n fixed = \"./a\"\n}\nmodule \"m\" { source = " + source + " }"),
			"a/m.tf": {}, "b/m.tf": {},
		}}, config.Options{Parser: &config.Parser{}, Downloads: installed})
		if err != nil {
			t.Fatal(err)
		}
		inputs, _ := loaded.Inputs(nil)
		resolved, err := loaded.Resolve(inputs)
		if err != nil || resolved.Module("m").Dir != "a" || (resolved != loaded) != varies || slices.Contains(resolved.OwnDirs(), "b") {
			t.Errorf("%s: got %v, %v", source, resolved.OwnDirs(), err)
		}
		overridden, _ := loaded.Resolve(loaded.Planned(inputs, map[string]plan.Variable{"v": {Value: plan.String("b")}}))
		if dir := overridden.Module("m").Dir; (dir == "b") != varies {
			t.Errorf("%s with -var: got %s", source, dir)
		}
	}
}
