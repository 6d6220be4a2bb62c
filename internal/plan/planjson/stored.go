package planjson

import (
	"bytes"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// storedObject is a plan.ObjectSource that holds the object's JSON.
type storedObject struct {
	shelved
	masks []*mask
}

func (o *storedObject) hide(m *mask) {
	if m != nil && !slices.Contains(o.masks, m) {
		o.masks = append(o.masks, m)
	}
}

func (o *storedObject) Values() (value plan.Value) {
	o.open(func(object []byte) { value = decode(object) })
	for _, m := range o.masks {
		value = m.apply(value, markSensitive)
	}
	return value
}

func (o *storedObject) Field(name string) (value plan.Value) {
	o.open(func(object []byte) { atField(object, name, func(w *walker) { value = w.value() }) })
	return value
}

func (o *storedObject) HasText(fits func([]byte) bool) (found bool) {
	o.open(func(object []byte) {
		if bytes.IndexByte(object, '\\') >= 0 {
			texts := slices.Collect(decode(object).Scalars())
			found = slices.ContainsFunc(texts, func(text plan.Value) bool { return fits([]byte(text.Text())) })
			return
		}
		// Without escapes, each string stands between two quotes as it is.
		for text := range bytes.SplitSeq(object, []byte(`"`)) {
			if found = fits(text); found {
				return
			}
		}
	})
	return found
}

// atField has visit read the member of that name, if there is one.
func atField(object []byte, name string, visit func(*walker)) {
	// Searching for the name is several times faster than walking to it.
	key := []byte(name + `":`)
	var scan brackets
	for rest := object; ; {
		at := bytes.Index(rest, key)
		if at < 1 {
			break
		}
		scan.close(rest[:at-1])
		if rest[at-1] == '"' && scan == (brackets{depth: 1}) {
			_ = walkBytes(rest[at+len(key):], visit)
			return
		}
		scan.close(rest[at-1 : at+1])
		rest = rest[at+1:]
	}
	_ = walkBytes(object, func(w *walker) { w.member(name, func() { visit(w) }) })
}

func (o *storedObject) Secrets() (secrets []plan.Value) {
	if len(o.masks) == 0 {
		return nil
	}
	o.open(func(object []byte) {
		for _, m := range o.masks {
			if m.Kind() != plan.KindObject {
				secrets = []plan.Value{decode(object)}
				return
			}
			for name, inner := range m.Fields() {
				if marks(inner) {
					atField(object, name, func(w *walker) { secrets = w.appendMarked(secrets, inner) })
				}
			}
		}
	})
	return secrets
}

// appendMarked decodes only the parts of the next value that mask marks, and that are not empty.
func (w *walker) appendMarked(found []plan.Value, mask plan.Value) []plan.Value {
	switch next := w.dec.PeekKind(); {
	case !marks(mask):
		w.skip()
	case next == '{' && mask.Kind() == plan.KindObject:
		w.object(func(name []byte) {
			at := slices.IndexFunc(mask.Keys(), func(key string) bool { return key == string(name) })
			if at < 0 {
				w.skip()
				return
			}
			found = w.appendMarked(found, mask.Items()[at])
		})
	case next == '[' && mask.Kind() == plan.KindList:
		index := 0
		w.array(func() {
			found = w.appendMarked(found, mask.At(plan.Path{plan.Index(index)}))
			index++
		})
	default:
		if value := w.value(); !value.IsEmpty() {
			found = append(found, value)
		}
	}
	return found
}
