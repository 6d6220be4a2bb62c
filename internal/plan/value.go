package plan

import (
	"iter"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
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

// Value is an immutable value from a plan. The zero Value is null.
type Value struct {
	kind  Kind
	text  string
	items []Value
	keys  []string // sorted; parallel to items in an object
}

// Bool returns a boolean.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// Number returns the exact number that a decimal literal spells.
func Number(literal string) Value { return Value{kind: KindNumber, text: literal} }

// String returns a string.
func String(s string) Value { return Value{kind: KindString, text: s} }

// List returns a list that owns items.
func List(items ...Value) Value { return Value{kind: KindList, items: items} }

// Object returns an object or map.
func Object(fields map[string]Value) Value {
	keys := slices.Sorted(maps.Keys(fields))
	items := make([]Value, len(keys))
	for i, key := range keys {
		items[i] = fields[key]
	}
	return Value{kind: KindObject, keys: keys, items: items}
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
	return Value{kind: KindObject, keys: keys, items: items}
}

// Unknown returns a value that is known only after apply.
func Unknown() Value { return Value{kind: KindUnknown} }

// Sensitive hides v.
func Sensitive(v Value) Value {
	if v.kind == KindSensitive {
		return v
	}
	return Value{kind: KindSensitive, items: []Value{v}}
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
	return v.kind == KindList && len(v.items) > 0 && v.items[0].kind == KindObject
}

// Text returns a scalar's content, and "" for any other kind.
func (v Value) Text() string { return v.text }

// Items returns a list's elements or an object's values. Do not change them.
func (v Value) Items() []Value {
	if v.kind == KindSensitive {
		return nil
	}
	return v.items
}

// Keys returns an object's keys in order. Do not change them.
func (v Value) Keys() []string { return v.keys }

// Fields yields an object's keys and values in key order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i, key := range v.keys {
			if !yield(key, v.items[i]) {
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
	case v.kind == KindUnknown, v.kind == KindSensitive && v.items == nil:
		return v
	case v.kind == KindSensitive:
		return Sensitive(v.items[0].step(step))
	case v.kind == KindList && step.IsIndex && step.Index >= 0 && step.Index < len(v.items):
		return v.items[step.Index]
	case v.kind == KindObject && !step.IsIndex:
		if i, found := slices.BinarySearch(v.keys, step.Name); found {
			return v.items[i]
		}
	}
	return Value{}
}

// Map returns v with each element or field replaced by f's result.
func (v Value) Map(f func(Step, Value) Value) Value {
	if v.kind != KindList && v.kind != KindObject {
		return v
	}
	original := v.items
	for i, item := range original {
		step := Index(i)
		if v.kind == KindObject {
			step = Attr(v.keys[i])
		}
		// Most calls change nothing, so the copy is made at the first change.
		if mapped := f(step, item); !mapped.isIdentical(item) {
			if &v.items[0] == &original[0] {
				v.items = slices.Clone(original)
			}
			v.items[i] = mapped
		}
	}
	return v
}

func (v Value) isIdentical(other Value) bool {
	return v.kind == other.kind && v.text == other.text && len(v.items) == len(other.items) && (len(v.items) == 0 || &v.items[0] == &other.items[0])
}

// Reveal strips the sensitive marks at every depth, for comparing and never
// for printing. Withheld values stay as they are.
func (v Value) Reveal() Value {
	switch {
	case v.kind == KindSensitive && v.items != nil:
		return v.items[0].Reveal()
	case v.Has(KindSensitive):
		return v.Map(func(_ Step, item Value) Value { return item.Reveal() })
	}
	return v
}

// Has reports whether v is or holds a value of that kind, hidden or not.
func (v Value) Has(kind Kind) bool {
	for i := range v.items {
		if item := &v.items[i]; item.kind == kind || len(item.items) > 0 && item.Has(kind) {
			return true
		}
	}
	return v.kind == kind
}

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
		return v.items != nil && v.items[0].IsEmpty()
	case KindUnknown:
		return false
	default:
		return v.text == "" && len(v.items) == 0
	}
}

// IsZero reports whether v is empty, false or 0: what providers store for
// an argument that is absent.
func (v Value) IsZero() bool {
	if v.kind == KindSensitive && v.items != nil {
		return v.items[0].IsZero()
	}
	return v.IsEmpty() || v.kind == KindBool && v.text == "false" || v.kind == KindNumber && v.text == "0"
}

// Equal compares content, whatever the sensitive marks. Unknown and withheld
// values equal nothing. An absent field equals a null one.
func (v Value) Equal(other Value) bool { return equal(v, other, Value.IsNull) }

// Equivalent is Equal that also takes null and every zero value for the same.
func (v Value) Equivalent(other Value) bool { return equal(v, other, Value.IsZero) }

func equal(a, b Value, absent func(Value) bool) bool {
	a, b = a.unwrap(), b.unwrap()
	switch {
	case absent(a) && absent(b):
		return true
	case a.kind != b.kind, a.kind == KindUnknown, a.kind == KindSensitive:
		return false
	case a.kind == KindNumber:
		return sameNumber(a.text, b.text)
	case a.kind == KindList, a.kind == KindObject && slices.Equal(a.keys, b.keys):
		return slices.EqualFunc(a.items, b.items, func(x, y Value) bool { return equal(x, y, absent) })
	case a.kind == KindObject:
		return !slices.ContainsFunc(UnionKeys(a, b), func(key string) bool { return !equal(a.Field(key), b.Field(key), absent) })
	}
	return a.text == b.text
}

func (v Value) unwrap() Value {
	if v.kind == KindSensitive && v.items != nil {
		return v.items[0]
	}
	return v
}

func sameNumber(a, b string) bool {
	if a == b || !strings.ContainsAny(a, ".eE") && !strings.ContainsAny(b, ".eE") {
		return a == b
	}
	const enginePrecision = 512
	x, _, errX := big.ParseFloat(a, 10, enginePrecision, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, enginePrecision, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// UnionKeys returns the keys of both objects in order. Do not change them.
func UnionKeys(a, b Value) []string {
	if slices.Equal(a.keys, b.keys) {
		return a.keys
	}
	x, y := a.keys, b.keys
	keys := make([]string, 0, max(len(x), len(y)))
	for len(x) > 0 && len(y) > 0 {
		order := strings.Compare(x[0], y[0])
		if keys = append(keys, min(x[0], y[0])); order <= 0 {
			x = x[1:]
		}
		if order >= 0 {
			y = y[1:]
		}
	}
	return append(append(keys, x...), y...)
}
