package planjson

import (
	"encoding/binary"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

func (w *walker) value() plan.Value { return w.valueLike(plan.Value{}) }

// valueLike shares with model each part that is the same, as most are on the two sides of a change.
func (w *walker) valueLike(model plan.Value) plan.Value {
	switch w.dec.PeekKind() {
	case '{':
		return w.objectLike(model)
	case '[':
		return w.listLike(model)
	case '"':
		quoted := w.raw()
		if w.err != nil {
			return plan.Value{}
		}
		text := unquote(quoted)
		if model.Text() == string(text) {
			return plan.String(model.Text())
		}
		return plan.String(string(text))
	case 't', 'f':
		return plan.Bool(w.isTrue())
	case '0':
		return plan.Number(string(w.raw()))
	default:
		w.skip()
		return plan.Value{}
	}
}

func (w *walker) listLike(model plan.Value) plan.Value {
	start := len(w.items)
	w.array(func() { w.push(model.At(plan.Path{plan.Index(len(w.items) - start)})) })
	items := w.pop(start)
	if model.Kind() == plan.KindList && slices.Equal(items, model.Items()) {
		return model
	}
	return plan.List(slices.Clone(items)...)
}

func (w *walker) objectLike(model plan.Value) plan.Value {
	keys, items := w.fieldsLike(model)
	if model.Kind() == plan.KindObject && slices.Equal(items, model.Items()) && slices.Equal(keys, model.Keys()) {
		return model
	}
	return plan.ObjectOf(keys, slices.Clone(items))
}

// markedLike is mark of valueLike. It spares an object one copy where mark makes another anyway.
func (w *walker) markedLike(model plan.Value, mark func(plan.Value) plan.Value) plan.Value {
	if w.dec.PeekKind() != '{' {
		return mark(w.valueLike(model))
	}
	keys, items := w.fieldsLike(model)
	borrowed := plan.ObjectOf(keys, items)
	if marked := mark(borrowed); marked != borrowed && marked.Kind() == plan.KindObject {
		return marked
	}
	return mark(plan.ObjectOf(keys, slices.Clone(items)))
}

// fieldsLike reads an object. Its items are valid until the next push.
func (w *walker) fieldsLike(model plan.Value) (keys []string, items []plan.Value) {
	start, namesStart := len(w.items), len(w.names)
	modelKeys, modelItems := model.Keys(), model.Items()
	w.object(func(name []byte) {
		w.names = append(binary.AppendUvarint(w.names, uint64(len(name))), name...)
		// The engines write the names in order.
		for len(modelKeys) > 1 && modelKeys[0] < string(name) {
			modelKeys, modelItems = modelKeys[1:], modelItems[1:]
		}
		if len(modelKeys) > 0 {
			w.push(modelItems[0])
		} else {
			w.push(plan.Value{})
		}
	})
	return w.popKeys(namesStart), w.pop(start)
}

func (w *walker) push(model plan.Value) {
	item := w.valueLike(model)
	w.items = append(w.items, item)
}

// pop's result is valid until the next push.
func (w *walker) pop(start int) []plan.Value {
	items := w.items[start:]
	w.items = w.items[:start]
	return items
}

// maxShapes bounds the memory that shared keys keep.
const maxShapes = 4096

func (w *walker) popKeys(start int) []string {
	shape := w.names[start:]
	w.names = w.names[:start]
	keys, known := w.shapes[string(shape)]
	if known {
		return keys
	}
	for rest := shape; len(rest) > 0; {
		length, size := binary.Uvarint(rest)
		keys, rest = append(keys, string(rest[size:][:length])), rest[size:][length:]
	}
	if w.shapes == nil || len(w.shapes) > maxShapes {
		w.shapes = map[string][]string{}
	}
	w.shapes[string(shape)] = keys
	return keys
}
