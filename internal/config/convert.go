package config

import (
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// toCty converts with no schema: lists become tuples, and maps objects.
func toCty(value plan.Value) cty.Value {
	switch value.Kind() {
	case plan.KindNull:
		return cty.NullVal(cty.DynamicPseudoType)
	case plan.KindBool:
		return cty.BoolVal(value.Text() == "true")
	case plan.KindNumber:
		if number, err := cty.ParseNumberVal(value.Text()); err == nil {
			return number
		}
	case plan.KindString:
		return cty.StringVal(value.Text())
	case plan.KindList:
		items := make([]cty.Value, len(value.Items()))
		for i, item := range value.Items() {
			items[i] = toCty(item)
		}
		return cty.TupleVal(items)
	case plan.KindObject:
		fields := make(map[string]cty.Value, len(value.Keys()))
		for name, field := range value.Fields() {
			fields[name] = toCty(field)
		}
		return cty.ObjectVal(fields)
	case plan.KindSensitive:
		if revealed := value.Reveal(); revealed.Kind() != plan.KindSensitive {
			return toCty(revealed)
		}
	case plan.KindUnknown:
	}
	return cty.DynamicVal
}

// fromCty drops the marks. What could not be evaluated becomes unknown.
func fromCty(value cty.Value) plan.Value {
	value, _ = value.Unmark()
	switch kind := value.Type(); {
	case !value.IsKnown():
		return plan.Unknown()
	case value.IsNull():
		return plan.Value{}
	case kind == cty.Bool:
		return plan.Bool(value.True())
	case kind == cty.String:
		return plan.String(value.AsString())
	case kind == cty.Number:
		if whole, accuracy := value.AsBigFloat().Int64(); accuracy == big.Exact {
			return plan.Number(strconv.FormatInt(whole, 10))
		}
		return plan.Number(value.AsBigFloat().Text('f', -1))
	case kind.IsObjectType() || kind.IsMapType():
		var keys []string
		var items []plan.Value
		for key, item := range value.Elements() {
			keys, items = append(keys, key.AsString()), append(items, fromCty(item))
		}
		return plan.ObjectOf(keys, items)
	case value.CanIterateElements():
		var items []plan.Value
		for _, item := range value.Elements() {
			items = append(items, fromCty(item))
		}
		return plan.List(items...)
	}
	return plan.Unknown()
}

// descend follows path into value, and keeps the marks that it passes. An index
// of 0 into an object is that object: JSON syntax writes a single block so.
func descend(value cty.Value, path plan.Path) cty.Value {
	for _, step := range path {
		bare, marks := value.Unmark()
		value = descendOnce(bare, step).WithMarks(marks)
	}
	return value
}

func descendOnce(value cty.Value, step plan.Step) cty.Value {
	kind := value.Type()
	keyed := kind.IsObjectType() || kind.IsMapType()
	switch {
	case !value.IsKnown():
		return cty.DynamicVal
	case value.IsNull() || !value.CanIterateElements():
	case keyed && step.IsIndex:
		if step.Index == 0 {
			return value
		}
	case kind.IsObjectType():
		if kind.HasAttribute(step.Name) {
			return value.GetAttr(step.Name)
		}
	case keyed:
		if key := cty.StringVal(step.Name); value.HasIndex(key).True() {
			return value.Index(key)
		}
	case step.IsIndex:
		if step.Index < value.LengthInt() {
			return value.AsValueSlice()[step.Index]
		}
	case value.LengthInt() == 1:
		// The schema makes this one block an object, not a list.
		return descend(value.AsValueSlice()[0], plan.Path{step})
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// isGap reports whether value is unknown, or a set whose order an unknown leaves open.
func isGap(value cty.Value) bool {
	if value.Type().IsSetType() {
		return !value.IsWhollyKnown()
	}
	return !value.IsKnown()
}

// mapElements replaces each element of an unmarked list, tuple, map or object.
// A list or map whose elements come to differ in type becomes a tuple or object.
func mapElements(value cty.Value, replace func(plan.Step, cty.Value) cty.Value) cty.Value {
	kind := value.Type()
	if value.IsNull() || !value.CanIterateElements() || kind.IsSetType() || value.LengthInt() == 0 {
		return value
	}
	if kind.IsListType() || kind.IsTupleType() {
		items := value.AsValueSlice()
		for i, item := range items {
			items[i] = replace(plan.Index(i), item)
		}
		if kind.IsListType() && cty.CanListVal(items) {
			return cty.ListVal(items)
		}
		return cty.TupleVal(items)
	}
	fields := map[string]cty.Value{}
	for key, field := range value.Elements() {
		fields[key.AsString()] = replace(plan.Attr(key.AsString()), field)
	}
	if kind.IsMapType() && cty.CanMapVal(fields) {
		return cty.MapVal(fields)
	}
	return cty.ObjectVal(fields)
}

// mapUnknowns replaces each gap in value, in order. A gap comes with the marks
// of what holds it.
func mapUnknowns(value cty.Value, at plan.Path, replace func(plan.Path, cty.Value) cty.Value) cty.Value {
	switch {
	case isGap(value):
		return replace(at, value)
	case value.IsWhollyKnown():
		return value
	}
	bare, marks := value.Unmark()
	return mapElements(bare, func(step plan.Step, element cty.Value) cty.Value {
		return mapUnknowns(element.WithMarks(marks), at.Append(step), replace)
	}).WithMarks(marks)
}
