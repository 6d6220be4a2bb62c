package funcs

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/customdecode"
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
		if arguments[0].LengthInt() == 0 {
			return cty.NilVal, errors.New("nothing to sum")
		}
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
// that picking one element does not carry those of its siblings. It takes that argument
// as an expression, since cty walks all of a value on each call, and so for each instance.
func keepingMarks(impl func(first cty.Value, rest []cty.Value) (cty.Value, error)) function.Function {
	parameter := function.Parameter{Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: customdecode.ExpressionClosureType}}, VarParam: &parameter,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
			marked, diagnostics := customdecode.ExpressionClosureFromVal(arguments[0]).Value()
			if diagnostics.HasErrors() {
				return cty.NilVal, diagnostics
			}
			first, marks := marked.Unmark()
			if !first.IsKnown() {
				return cty.DynamicVal.WithMarks(marks).WithSameMarks(arguments...), nil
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
	switch items := list.AsValueSlice(); {
	case !isSequence(list) || len(items) > 1:
		return cty.NilVal, errors.New("not a list of at most one element")
	case len(items) == 1:
		return items[0], nil
	}
	return cty.NullVal(cty.DynamicPseudoType), nil
}

func isSequence(value cty.Value) bool {
	kind := value.Type()
	return kind.IsTupleType() || kind.IsListType() || kind.IsSetType()
}

func lookup(host Host, collection cty.Value, rest []cty.Value) (cty.Value, error) {
	key, marks := rest[0].Unmark()
	key, err := convert.Convert(key, cty.String)
	if err != nil || !key.IsKnown() {
		return cty.DynamicVal.WithMarks(marks), err
	}
	if collection.IsNull() || isSequence(collection) {
		return cty.NilVal, errors.New("not a map")
	}
	if found, ok := entry(collection, key); ok {
		return found.WithMarks(marks), nil
	}
	if len(rest) < 2 {
		return cty.NilVal, errors.New("no such key")
	}
	fallback := rest[1]
	if collection.Type().IsMapType() {
		fallback = convertIfFit(fallback, collection.Type().ElementType())
	}
	if len(marks) > 0 {
		return fallback.WithMarks(marks, host.Unmatched(key.AsString())), nil
	}
	return fallback.WithMarks(host.Missing(key.AsString())), nil
}

func entry(collection, key cty.Value) (cty.Value, bool) {
	switch kind := collection.Type(); {
	case kind.IsObjectType() && kind.HasAttribute(key.AsString()):
		return collection.GetAttr(key.AsString()), true
	case !kind.IsObjectType() && collection.HasIndex(key).True():
		return collection.Index(key), true
	}
	return cty.NilVal, false
}

// convertIfFit does not fail: a value read from a plan has lost the type with
// which the engine could convert it.
func convertIfFit(value cty.Value, want cty.Type) cty.Value {
	if converted, err := convert.Convert(value, want); err == nil {
		return converted
	}
	return value
}

func index(arguments []cty.Value) (cty.Value, error) {
	if at := slices.IndexFunc(arguments[0].AsValueSlice(), equalTo(arguments[1])); at >= 0 && !arguments[0].Type().IsSetType() {
		return cty.NumberIntVal(int64(at)), nil
	}
	return cty.NilVal, errors.New("no such element")
}

func equalTo(want cty.Value) func(cty.Value) bool {
	return func(item cty.Value) bool { return item.Equals(want).True() }
}

func matchKeys(arguments []cty.Value) (cty.Value, error) {
	anyList := cty.List(cty.DynamicPseudoType)
	values := convertIfFit(arguments[0], anyList)
	items, count := values.AsValueSlice(), arguments[1].LengthInt()
	if len(items) != count {
		return cty.NilVal, errors.New("keys and values differ in number")
	}
	// The keys and the wanted ones are compared as one type.
	keys := convertIfFit(cty.TupleVal(append(arguments[1].AsValueSlice(), arguments[2].AsValueSlice()...)), anyList).AsValueSlice()
	var matched []cty.Value
	for i, item := range items {
		if slices.ContainsFunc(keys[count:], equalTo(keys[i])) {
			matched = append(matched, item)
		}
	}
	return convertIfFit(cty.TupleVal(matched), values.Type()), nil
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
	return convert.Convert(cty.ObjectVal(fields), arguments[0].Type())
}
