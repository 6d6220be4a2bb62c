package planjson

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

// ParseValue decodes one JSON value with its numbers exact.
func ParseValue(data []byte) (value plan.Value, ok bool) {
	if !jsontext.Value(data).IsValid(lenient...) {
		return plan.Value{}, false
	}
	return decode(data), true
}

func decode(checked []byte) (value plan.Value) {
	if len(checked) > 0 {
		_ = walkBytes(checked, func(w *walker) { value = w.value() })
	}
	return value
}

// mask returns the next value's bytes, or nil if it marks nothing.
func (w *walker) mask() []byte {
	if raw := w.raw(); bytes.Contains(raw, []byte("true")) {
		return bytes.Clone(raw)
	}
	return nil
}

func marks(mask plan.Value) bool {
	return mask.Kind() == plan.KindBool && mask.Text() == "true" || slices.ContainsFunc(mask.Items(), marks)
}

// overlay applies mark wherever mask is true. A mask may name what the value
// leaves out, as after_unknown does.
func overlay(value, mask plan.Value, mark func(plan.Value) plan.Value) plan.Value {
	switch {
	case !marks(mask):
		return value
	case mask.Kind() == plan.KindBool:
		return mark(value)
	case mask.Kind() == plan.KindObject && (value.Kind() == plan.KindObject || value.IsNull()):
		keys := plan.UnionKeys(value, mask)
		items := make([]plan.Value, len(keys))
		for i, key := range keys {
			items[i] = overlay(value.Field(key), mask.Field(key), mark)
		}
		return plan.ObjectOf(keys, items)
	case mask.Kind() == plan.KindList && value.Kind() == plan.KindList:
		return value.Map(func(step plan.Step, item plan.Value) plan.Value {
			return overlay(item, mask.At(plan.Path{step}), mark)
		})
	}
	return mark(value)
}

func markUnknown(plan.Value) plan.Value { return plan.Unknown() }

func markSensitive(value plan.Value) plan.Value {
	if value.IsNull() || value.Kind() == plan.KindUnknown {
		return value
	}
	return plan.Sensitive(value)
}

// storedObject is a plan.ObjectSource that holds the object's JSON.
type storedObject struct {
	values []byte
	masks  [][]byte
}

func (o *storedObject) hide(mask []byte) {
	if mask != nil && !slices.ContainsFunc(o.masks, func(known []byte) bool { return bytes.Equal(known, mask) }) {
		o.masks = append(o.masks, mask)
	}
}

func (o *storedObject) Values() plan.Value {
	value := decode(o.values)
	for _, mask := range o.masks {
		value = overlay(value, decode(mask), markSensitive)
	}
	return value
}

func (o *storedObject) Field(name string) (value plan.Value) {
	_ = walkBytes(o.values, func(w *walker) { w.member(name, func() { value = w.value() }) })
	return value
}

func (o *storedObject) Secrets() (secrets []plan.Value) {
	collect := func(value plan.Value) plan.Value {
		secrets = append(secrets, value)
		return value
	}
	for _, raw := range o.masks {
		mask := decode(raw)
		if mask.Kind() != plan.KindObject {
			return []plan.Value{decode(o.values)}
		}
		_ = walkBytes(o.values, func(w *walker) {
			w.object(func(name []byte) {
				if inner := mask.Field(string(name)); marks(inner) {
					overlay(w.value(), inner, collect)
				} else {
					w.skip()
				}
			})
		})
	}
	return secrets
}
