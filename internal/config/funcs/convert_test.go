package funcs

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func TestConvertAgreesWithCty(t *testing.T) {
	named := func(name cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"name": name}) }
	elements := []cty.Value{
		cty.StringVal("a"), cty.StringVal("b").Mark("read"), cty.NumberIntVal(1), cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.String),
		cty.DynamicVal, cty.UnknownVal(cty.String), named(cty.StringVal("a").Mark("inner")), named(cty.True), cty.EmptyObjectVal,
		cty.TupleVal([]cty.Value{cty.True}), cty.EmptyTupleVal,
	}
	optional := cty.ObjectWithOptionalAttrs(map[string]cty.Type{"name": cty.String, "size": cty.Number}, []string{"name", "size"})
	var wants []cty.Type
	for _, element := range []cty.Type{cty.String, cty.DynamicPseudoType, optional, cty.List(cty.String), cty.Map(cty.DynamicPseudoType)} {
		wants = append(wants, cty.List(element), cty.Set(element), cty.Map(element))
	}
	collected := 0
	for _, one := range elements {
		for _, other := range elements {
			for _, value := range []cty.Value{cty.TupleVal([]cty.Value{one, other}).Mark("outer"), cty.ObjectVal(map[string]cty.Value{"a": one, "b": other})} {
				for _, want := range wants {
					got, ok := collect(value, want)
					if !ok {
						continue
					}
					collected++
					if general, err := convert.Convert(value, want); err != nil || !got.RawEquals(general) {
						t.Errorf("%#v as %#v:\n got %#v\nwant %#v, %v", value, want, got, general, err)
					}
					if want.ElementType() != cty.DynamicPseudoType {
						continue
					}
					got, _ = toCollection(want).Call([]cty.Value{value})
					if general, _ := stdlib.MakeToFunc(want).Call([]cty.Value{value}); !got.RawEquals(general) {
						t.Errorf("the function for %#v gives %#v, want %#v", want, got, general)
					}
				}
			}
		}
	}
	if collected == 0 {
		t.Error("nothing took the short way")
	}
}
