package facts

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/plan"
)

func optional(replacement Replacement) Argument {
	return Argument{Optional: true, Replacement: replacement, DefaultKind: DefaultNone}
}

func (a Argument) defaulting(value plan.Value) Argument {
	a.Default, a.DefaultKind = value, DefaultValue
	return a
}

func (a Argument) kind(kind DefaultKind) Argument { a.DefaultKind = kind; return a }
func (a Argument) computed() Argument             { a.Computed = true; return a }
func (a Argument) required() Argument             { a.Required, a.Optional = true, false; return a }

func TestDiff(t *testing.T) {
	forced, inPlace, undecided := optional(ReplacementForced), optional(ReplacementInPlace), optional(ReplacementUndecided)
	one, two := plan.Number("1"), plan.Number("2")
	block, truncated := Argument{Nested: true}, Argument{Nested: true, Truncated: true}
	a := func(argument Argument) Resource { return Resource{"a": argument} }
	for name, test := range map[string]struct {
		older, newer Resource
		want         string
	}{
		"same":                     {a(forced.defaulting(one)), a(forced.defaulting(plan.Number("1.0"))), ""},
		"only the type changes":    {a(forced.defaulting(one)), a(forced.defaulting(plan.String("1"))), ""},
		"moved":                    {a(forced.defaulting(one)), a(forced.defaulting(two)), "a default-changed true;"},
		"moved in place":           {a(inPlace.defaulting(one)), a(inPlace.defaulting(two)), "a default-changed false;"},
		"new with a default":       {Resource{}, a(forced.defaulting(one)), "a default-added true;"},
		"new with false":           {Resource{}, a(forced.defaulting(plan.Bool(false))), "a default-added true;"},
		"new with an empty string": {Resource{}, a(forced.defaulting(plan.String(""))), "a default-added false;"},
		"new without a default":    {Resource{}, a(forced), ""},
		"gains a default":          {a(forced.computed()), a(forced.defaulting(one)), "a default-added true;"},
		"required gains a default": {a(forced.required()), a(forced.defaulting(one)), ""},
		"loses its default":        {a(forced.defaulting(one)), a(forced), "a default-removed true;"},
		"default becomes computed": {a(forced.defaulting(one)), a(forced.computed()), "a default-removed false;"},
		"zero in a set":            {a(forced.defaulting(plan.Bool(false))), a(forced.kind(DefaultNoneOrZero)), ""},
		"undecided":                {a(undecided.kind(DefaultUndecided)), a(forced.defaulting(one)), ""},
		"newly forced":             {a(inPlace), a(forced), "a replacement-added true;"},
		"no longer forced":         {a(forced), a(inPlace), "a replacement-removed false;"},
		"computed lost":            {a(forced.computed()), a(forced), "a computed-lost true;"},
		"computed gained":          {a(forced), a(forced.computed()), "a computed-gained false;"},
		"now required":             {a(forced), a(forced.required()), "a now-required false;"},
		"inside a new block":       {Resource{}, Resource{"b": block, "b.a": forced.defaulting(one)}, ""},
		"inside an old block":      {Resource{"b": block}, Resource{"b": block, "b.a": forced.defaulting(one)}, "b.a default-added true;"},
		"block removed":            {Resource{"b": block, "b.a": forced}, Resource{}, "b argument-removed false;"},
		"block truncated":          {Resource{"b": block, "b.a": forced}, Resource{"b": truncated}, ""},
		"destructive first":        {Resource{"a": forced, "z": inPlace}, Resource{"z": forced}, "z replacement-added true;a argument-removed false;"},
	} {
		got := ""
		for _, f := range Diff(Provider{map[string]Resource{"t": test.older}}, Provider{map[string]Resource{"t": test.newer}}) {
			got += fmt.Sprintf("%s %s %t;", f.Argument, f.Kind, f.Destructive)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestDiffOfTypes(t *testing.T) {
	got := Diff(Provider{map[string]Resource{"gone": {}}}, Provider{map[string]Resource{"new": {"a": optional(ReplacementForced).required()}}})
	if len(got) != 1 || got[0] != (Finding{Type: "gone", Kind: TypeRemoved}) {
		t.Errorf("got %+v", got)
	}
}

func TestJSONRoundTrip(t *testing.T) {
	want := optional(ReplacementForced).defaulting(plan.Object(map[string]plan.Value{
		"list": plan.List(plan.Number("9007199254740993"), plan.Bool(false), plan.Value{}, plan.String("")), "none": plan.List(),
	}))
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got Argument
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmp.Transformer("HCL", plan.Value.String)); diff != "" {
		t.Errorf("%s\n%s", data, diff)
	}
}

func TestAt(t *testing.T) {
	resource := Resource{
		"labels": {Type: "map"}, "disk": {Type: "list", Nested: true}, "disk.size": {},
		"mounts": {Type: "map", Nested: true}, "mounts.kind": {},
	}
	for want, path := range map[string]plan.Path{
		"labels":      {plan.Attr("labels"), plan.Attr("a.b")},
		"disk":        {plan.Attr("disk"), plan.Index(1)},
		"disk.size":   {plan.Attr("disk"), plan.Index(1), plan.Attr("size")},
		"mounts.kind": {plan.Attr("mounts"), plan.Attr("kind"), plan.Attr("kind")},
		"":            {plan.Attr("disk"), plan.Index(0), plan.Attr("id")},
	} {
		if got, _, found := resource.At(path); got != want || found != (want != "") {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
