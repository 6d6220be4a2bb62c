package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Convert is cty's conversion, at linear cost where the elements end up alike.
func Convert(value cty.Value, want cty.Type) (cty.Value, error) {
	if collection, ok := collect(value, want); ok {
		return collection, nil
	}
	return convert.Convert(value, want)
}

// collect makes a tuple a list or set, and an object a map, if each element converts to the same
// type. cty would compare every element's type with every other's to find that out.
func collect(value cty.Value, want cty.Type) (collection cty.Value, ok bool) {
	bare, marks := value.Unmark()
	fits := bare.Type().IsTupleType()
	if want.IsMapType() {
		fits = bare.Type().IsObjectType()
	}
	if !fits || !want.IsCollectionType() || !bare.IsKnown() || bare.IsNull() || bare.LengthInt() == 0 {
		return cty.NilVal, false
	}
	var items []cty.Value
	entries := map[string]cty.Value{}
	for key, element := range bare.Elements() {
		item, err := Convert(element, want.ElementType())
		if items = append(items, item); err != nil || item.Type().HasDynamicTypes() || !item.Type().Equals(items[0].Type()) {
			return cty.NilVal, false
		}
		if want.IsMapType() {
			entries[key.AsString()] = item
		}
	}
	switch {
	case want.IsMapType():
		return cty.MapVal(entries).WithMarks(marks), true
	case want.IsSetType():
		return cty.SetVal(items).WithMarks(marks), true
	}
	return cty.ListVal(items).WithMarks(marks), true
}

// toCollection is tolist, tomap or toset.
func toCollection(want cty.Type) function.Function {
	general := stdlib.MakeToFunc(want)
	return Raw(func(arguments []cty.Value) (cty.Value, error) {
		if len(arguments) == 1 {
			bare, marks := arguments[0].UnmarkDeep()
			if collection, ok := collect(bare, want); ok {
				return collection.WithMarks(marks), nil
			}
		}
		return general.Call(arguments)
	})
}
