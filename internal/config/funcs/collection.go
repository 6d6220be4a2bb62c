package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func addCollectionFunctions(table Table) {
	bools, anything := cty.List(cty.Bool), cty.DynamicPseudoType
	table["alltrue"] = whenKnown(func(arguments []cty.Value) (cty.Value, error) {
		return cty.BoolVal(!slices.ContainsFunc(arguments[0].AsValueSlice(), func(item cty.Value) bool { return !item.RawEquals(cty.True) })), nil
	}, bools)
	table["anytrue"] = whenKnown(func(arguments []cty.Value) (cty.Value, error) {
		return cty.BoolVal(slices.ContainsFunc(arguments[0].AsValueSlice(), cty.True.RawEquals)), nil
	}, bools)
	table["sum"] = whenKnown(func(arguments []cty.Value) (cty.Value, error) {
		total := cty.Zero
		for _, item := range arguments[0].AsValueSlice() {
			total = total.Add(item)
		}
		return total, nil
	}, cty.List(cty.Number))
	table["index"] = whenKnown(index, anything, anything)
	table["matchkeys"] = whenKnown(matchKeys, anything, anything, anything)
	table["transpose"] = whenKnown(transpose, cty.Map(cty.List(cty.String)))
	table["one"] = keepingMarks(one)
	table["length"] = keepingMarks(length)
	table["lookup"] = keepingMarks(lookup)
	for _, name := range []string{"sensitive", "nonsensitive"} {
		table[name] = keepingMarks(func(first cty.Value, _ []cty.Value) (cty.Value, error) { return first, nil })
	}
}

func whenKnown(impl func([]cty.Value) (cty.Value, error), parameters ...cty.Type) function.Function {
	return define(cty.DynamicPseudoType, func(arguments []cty.Value) (cty.Value, error) {
		if !cty.TupleVal(arguments).IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		return impl(arguments)
	}, parameters...)
}

// keepingMarks leaves the marks inside the first argument where they are, so
// that picking one element does not carry those of its siblings.
func keepingMarks(impl func(first cty.Value, rest []cty.Value) (cty.Value, error)) function.Function {
	parameter := function.Parameter{Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}
	return function.New(&function.Spec{
		Params: []function.Parameter{parameter}, VarParam: &parameter,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			first, marks := arguments[0].Unmark()
			if !first.IsKnown() {
				return cty.DynamicVal.WithSameMarks(arguments...), nil
			}
			result, err := impl(first, arguments[1:])
			if err != nil {
				return cty.NilVal, err
			}
			return result.WithMarks(marks), nil
		},
	})
}

func length(value cty.Value, _ []cty.Value) (cty.Value, error) {
	switch kind := value.Type(); {
	case value.IsNull():
		return cty.NilVal, errors.New("null has no length")
	case kind == cty.String:
		return stdlib.Strlen(value)
	case kind.IsObjectType():
		return cty.NumberIntVal(int64(len(kind.AttributeTypes()))), nil
	}
	return value.Length(), nil
}

func one(list cty.Value, _ []cty.Value) (cty.Value, error) {
	switch items := list.AsValueSlice(); len(items) {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case 1:
		return items[0], nil
	}
	return cty.NilVal, errors.New("more than one element")
}

func lookup(collection cty.Value, rest []cty.Value) (cty.Value, error) {
	key, marks := rest[0].Unmark()
	key, err := convert.Convert(key, cty.String)
	if err != nil || !key.IsKnown() {
		return cty.DynamicVal.WithMarks(marks), err
	}
	if found, ok := collection.AsValueMap()[key.AsString()]; ok {
		return found.WithMarks(marks), nil
	}
	if len(rest) < 2 {
		return cty.NilVal, errors.New("no such key")
	}
	return rest[1].WithMarks(marks), nil
}

func index(arguments []cty.Value) (cty.Value, error) {
	if at := slices.IndexFunc(arguments[0].AsValueSlice(), equalTo(arguments[1])); at >= 0 {
		return cty.NumberIntVal(int64(at)), nil
	}
	return cty.NilVal, errors.New("no such element")
}

func equalTo(want cty.Value) func(cty.Value) bool {
	return func(item cty.Value) bool { return item.Equals(want).True() }
}

func matchKeys(arguments []cty.Value) (cty.Value, error) {
	var matched []cty.Value
	values := arguments[0].AsValueSlice()
	for i, key := range arguments[1].AsValueSlice() {
		if slices.ContainsFunc(arguments[2].AsValueSlice(), equalTo(key)) {
			matched = append(matched, values[i])
		}
	}
	return cty.TupleVal(matched), nil
}

func transpose(arguments []cty.Value) (cty.Value, error) {
	lists := map[string][]cty.Value{}
	for key, list := range arguments[0].Elements() {
		for _, item := range list.AsValueSlice() {
			lists[item.AsString()] = append(lists[item.AsString()], key)
		}
	}
	fields := map[string]cty.Value{}
	for name, items := range lists {
		fields[name] = cty.ListVal(items)
	}
	return cty.ObjectVal(fields), nil
}
