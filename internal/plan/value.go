package plan

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// Kind tells what a Value holds.
type Kind uint8

// The kinds of Value. Sets are lists and maps are objects, as in plan JSON.
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindList
	KindObject
	// KindUnknown is known only after apply.
	KindUnknown
	// KindSensitive hides another value from every accessor but Reveal.
	KindSensitive
)

// Value is an immutable value from a plan. The zero Value is null. == tells only
// that two are one and the same; compare content with Equal.
type Value struct {
	kind Kind
	text string
	// inner is nil for an empty collection. It is apart because most values are scalars.
	inner *contents
}

type contents struct {
	items []Value
	keys  []string // sorted; parallel to items in an object
	// kinds has a bit for each kind among the items, at any depth.
	kinds uint8
	// inexact means that one of them is unknown or withheld.
	inexact bool
}

func container(kind Kind, keys []string, items []Value) Value {
	if len(items) == 0 {
		return Value{kind: kind}
	}
	inner := &contents{items: items, keys: keys}
	for _, item := range items {
		inner.kinds |= item.kinds()
		inner.inexact = inner.inexact || item.isInexact()
	}
	return Value{kind: kind, inner: inner}
}

func (v Value) kinds() uint8 {
	if v.inner == nil {
		return 1 << v.kind
	}
	return 1<<v.kind | v.inner.kinds
}

func (v Value) isInexact() bool {
	if v.inner == nil {
		return v.kind == KindUnknown || v.kind == KindSensitive
	}
	return v.inner.inexact
}

// items also has what a sensitive value hides.
func (v Value) items() []Value {
	if v.inner == nil {
		return nil
	}
	return v.inner.items
}

// Bool returns a boolean.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// Number returns the exact number that a decimal literal spells.
func Number(literal string) Value { return Value{kind: KindNumber, text: literal} }

// String returns a string.
func String(s string) Value { return Value{kind: KindString, text: s} }

// List returns a list that owns items.
func List(items ...Value) Value { return container(KindList, nil, items) }

// Object returns an object or map.
func Object(fields map[string]Value) Value {
	keys := slices.Sorted(maps.Keys(fields))
	items := make([]Value, len(keys))
	for i, key := range keys {
		items[i] = fields[key]
	}
	return container(KindObject, keys, items)
}

// ObjectOf returns an object that owns the parallel slices. Of repeated keys
// the last wins.
func ObjectOf(keys []string, items []Value) Value {
	for i := 1; i < len(keys); i++ {
		if keys[i-1] >= keys[i] {
			fields := make(map[string]Value, len(keys))
			for j, key := range keys {
				fields[key] = items[j]
			}
			return Object(fields)
		}
	}
	return container(KindObject, keys, items)
}

// Unknown returns a value that is known only after apply.
func Unknown() Value { return Value{kind: KindUnknown} }

// Sensitive hides v.
func Sensitive(v Value) Value {
	if v.kind == KindSensitive {
		return v
	}
	return container(KindSensitive, nil, []Value{v})
}

// Withheld returns a sensitive value whose content the source did not give,
// as in plan text. It equals nothing, itself included.
func Withheld() Value { return Value{kind: KindSensitive} }

// Kind returns what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsScalar reports whether v is a boolean, number or string.
func (v Value) IsScalar() bool { return v.kind >= KindBool && v.kind <= KindString }

// IsBlocks reports whether v looks like nested blocks: a list of objects.
func (v Value) IsBlocks() bool {
	return v.kind == KindList && len(v.items()) > 0 && v.items()[0].kind == KindObject
}

// Text returns a scalar's content, and "" for any other kind.
func (v Value) Text() string { return v.text }

// Items returns a list's elements or an object's values. Do not change them.
func (v Value) Items() []Value {
	if v.kind == KindSensitive {
		return nil
	}
	return v.items()
}

// Keys returns an object's keys in order. Do not change them.
func (v Value) Keys() []string {
	if v.inner == nil {
		return nil
	}
	return v.inner.keys
}

// Fields yields an object's keys and values in key order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i, key := range v.Keys() {
			if !yield(key, v.items()[i]) {
				return
			}
		}
	}
}

// Field returns the named attribute; see At.
func (v Value) Field(name string) Value { return v.step(Attr(name)) }

// At returns the value at path, or null if there is none. What lies inside an
// unknown or sensitive value is unknown or sensitive too.
func (v Value) At(path Path) Value {
	for _, step := range path {
		v = v.step(step)
	}
	return v
}

func (v Value) step(step Step) Value {
	switch {
	case v.kind == KindUnknown, v.kind == KindSensitive && v.items() == nil:
		return v
	case v.kind == KindSensitive:
		return Sensitive(v.items()[0].step(step))
	case v.kind == KindList && step.IsIndex && step.Index >= 0 && step.Index < len(v.items()):
		return v.items()[step.Index]
	case v.kind == KindObject && !step.IsIndex:
		if i, found := slices.BinarySearch(v.Keys(), step.Name); found {
			return v.items()[i]
		}
	}
	return Value{}
}

// Map returns v with each element or field replaced by f's result.
func (v Value) Map(f func(Step, Value) Value) Value {
	if v.kind != KindList && v.kind != KindObject {
		return v
	}
	var changed []Value
	for i, item := range v.items() {
		step := Index(i)
		if v.kind == KindObject {
			step = Attr(v.Keys()[i])
		}
		// Most calls change nothing, so the copy is made at the first change.
		if mapped := f(step, item); mapped != item {
			if changed == nil {
				changed = slices.Clone(v.items())
			}
			changed[i] = mapped
		}
	}
	if changed == nil {
		return v
	}
	return container(v.kind, v.Keys(), changed)
}

// Reveal strips the sensitive marks at every depth, for comparing and never
// for printing. Withheld values stay as they are.
func (v Value) Reveal() Value {
	switch {
	case v.kind == KindSensitive && v.items() != nil:
		return v.items()[0].Reveal()
	case v.Has(KindSensitive):
		return v.Map(func(_ Step, item Value) Value { return item.Reveal() })
	}
	return v
}

// Has reports whether v is or holds a value of that kind, hidden or not.
func (v Value) Has(kind Kind) bool { return v.kinds()&(1<<kind) != 0 }

// Scalars yields every boolean, number and string in v that is not hidden.
func (v Value) Scalars() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.eachScalar(yield) }
}

func (v Value) eachScalar(yield func(Value) bool) bool {
	if v.IsScalar() {
		return yield(v)
	}
	for _, item := range v.Items() {
		if !item.eachScalar(yield) {
			return false
		}
	}
	return true
}

// IsEmpty reports whether v is null, "", or a collection with no elements.
func (v Value) IsEmpty() bool {
	switch v.kind {
	case KindSensitive:
		return v.items() != nil && v.items()[0].IsEmpty()
	case KindUnknown:
		return false
	default:
		return v.text == "" && len(v.items()) == 0
	}
}

// IsZero reports whether v is empty, false or 0: what providers store for
// an argument that is absent.
func (v Value) IsZero() bool {
	switch v.kind {
	case KindSensitive:
		return v.items() != nil && v.items()[0].IsZero()
	case KindBool:
		return v.text == "false"
	case KindNumber:
		return v.text == "0" || v.IsEmpty()
	default:
		return v.IsEmpty()
	}
}
