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

// mask mirrors a value, with true where that is unknown or sensitive.
type mask struct{ plan.Value }

// mask returns the next value as a mask, or nil if it marks nothing.
func (w *walker) mask() *mask {
	raw := w.raw()
	if !bytes.Contains(raw, []byte("true")) {
		return nil
	}
	if w.masks == nil {
		w.masks = map[string]*mask{}
	}
	m := w.masks[string(raw)]
	if m == nil {
		m = &mask{decode(raw)}
		w.masks[string(raw)] = m
	}
	return m
}

func (m *mask) apply(value plan.Value, mark func(plan.Value) plan.Value) plan.Value {
	if m == nil {
		return value
	}
	return overlay(value, m.Value, mark)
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
	masks  []*mask
}

func (o *storedObject) hide(m *mask) {
	if m != nil && !slices.Contains(o.masks, m) {
		o.masks = append(o.masks, m)
	}
}

func (o *storedObject) Values() plan.Value {
	value := decode(o.values)
	for _, m := range o.masks {
		value = m.apply(value, markSensitive)
	}
	return value
}

func (o *storedObject) Field(name string) (value plan.Value) {
	// Searching for the name is several times faster than walking to it.
	key := []byte(`"` + name + `":`)
	if at := bytes.Index(o.values, key); at > 0 && o.values[at-1] != '\\' && isTopLevel(o.values[at:]) {
		_ = walkBytes(o.values[at+len(key):], func(w *walker) { value = w.value() })
		return value
	}
	_ = walkBytes(o.values, func(w *walker) { w.member(name, func() { value = w.value() }) })
	return value
}

// isTopLevel reports whether the member that starts rest belongs to the object
// that ends it.
func isTopLevel(rest []byte) bool {
	scan := brackets{depth: 1}
	return scan.close(rest) == len(rest)
}

func (o *storedObject) Secrets() (secrets []plan.Value) {
	collect := func(value plan.Value) plan.Value {
		secrets = append(secrets, value)
		return value
	}
	for _, m := range o.masks {
		if m.Kind() != plan.KindObject {
			return []plan.Value{decode(o.values)}
		}
		for name, inner := range m.Fields() {
			if marks(inner) {
				overlay(o.Field(name), inner, collect)
			}
		}
	}
	return secrets
}
