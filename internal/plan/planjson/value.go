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

func decodeMarked(checked []byte, model plan.Value, mark func(plan.Value) plan.Value) (value plan.Value) {
	if len(checked) == 0 {
		return mark(value)
	}
	_ = walkBytes(checked, func(w *walker) { value = w.markedLike(model, mark) })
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
	return mask == plan.Bool(true) || slices.ContainsFunc(mask.Items(), marks)
}

// overlay applies mark wherever mask is true. A mask may name what the value
// leaves out, as after_unknown does.
func overlay(value, mask plan.Value, mark func(plan.Value) plan.Value) plan.Value {
	mayBeObject := value.Kind() == plan.KindObject || value.IsNull()
	switch {
	case !marks(mask):
		return value
	case mask.Kind() == plan.KindBool:
		return mark(value)
	case mask.Kind() == plan.KindObject && mayBeObject && !hasKeys(value, mask.Keys()):
		keys := plan.UnionKeys(value, mask)
		items := make([]plan.Value, len(keys))
		for i, key := range keys {
			items[i] = overlay(value.Field(key), mask.Field(key), mark)
		}
		return plan.ObjectOf(keys, items)
	case mask.Kind() == value.Kind():
		return value.Map(func(step plan.Step, item plan.Value) plan.Value {
			return overlay(item, mask.At(plan.Path{step}), mark)
		})
	}
	return mark(value)
}

func hasKeys(object plan.Value, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		_, found := slices.BinarySearch(object.Keys(), key)
		return !found
	})
}

func markUnknown(plan.Value) plan.Value { return plan.Unknown() }

func markSensitive(value plan.Value) plan.Value {
	if value.IsNull() || value.Kind() == plan.KindUnknown {
		return value
	}
	return plan.Sensitive(value)
}
