package planjson

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

var errShape = errors.New("a field has the wrong type")

// walker reads JSON in one pass. After the first error every method does nothing.
type walker struct {
	dec *jsontext.Decoder
	err error
	// source is what dec reads, and passed counts the bytes before dec's first.
	source io.Reader
	passed int64
	memory bytes.Buffer

	// items and names are stacks, so that each collection is allocated once.
	items []plan.Value
	names []byte
	// shapes shares the keys of objects of one type, by their concatenation.
	shapes map[string][]string
	words  map[string]string
	// masks shares each distinct mask, decoded.
	masks map[string]*mask
}

// Checking names for repeats would double the time to read a plan.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

var walkers = sync.Pool{New: func() any { return &walker{dec: new(jsontext.Decoder)} }}

// walkBytes walks JSON that is in memory.
func walkBytes(data []byte, visit func(*walker)) error {
	w := walkers.Get().(*walker)
	defer walkers.Put(w)
	w.memory = *bytes.NewBuffer(data)
	w.dec.Reset(&w.memory, lenient...)
	w.err, w.masks = nil, nil
	visit(w)
	return w.err
}

// raw returns the next value's bytes, which are valid until the next read.
func (w *walker) raw() []byte {
	if w.err != nil {
		return nil
	}
	var value jsontext.Value
	value, w.err = w.dec.ReadValue()
	return value
}

func (w *walker) skip() { w.raw() }

// enter opens an object or array. It takes null for an empty one.
func (w *walker) enter(kind jsontext.Kind) bool {
	if w.err != nil {
		return false
	}
	var token jsontext.Token
	if token, w.err = w.dec.ReadToken(); w.err == nil && token.Kind() != kind && token.Kind() != 'n' {
		w.err = errShape
	}
	return w.err == nil && token.Kind() == kind
}

func (w *walker) more(closer jsontext.Kind) bool {
	if w.err != nil {
		return false
	}
	if w.dec.PeekKind() != closer {
		return true
	}
	_, w.err = w.dec.ReadToken()
	return false
}

// object calls visit for each member. visit must consume the value, and name
// is valid only until it does.
func (w *walker) object(visit func(name []byte)) {
	if !w.enter('{') {
		return
	}
	for w.more('}') {
		if name := w.raw(); w.err == nil {
			visit(unquote(name))
		}
	}
}

// array calls visit for each element, which visit must consume.
func (w *walker) array(visit func()) {
	if !w.enter('[') {
		return
	}
	for w.more(']') {
		visit()
	}
}

// member calls visit for the member of that name, and skips the others.
func (w *walker) member(want string, visit func()) {
	w.object(func(name []byte) {
		if string(name) == want {
			visit()
		} else {
			w.skip()
		}
	})
}

// skipLarge skips a value without holding all of it in memory.
func (w *walker) skipLarge(depth int) {
	switch kind := w.dec.PeekKind(); {
	case depth > 0 && kind == '{':
		w.object(func([]byte) { w.skipLarge(depth - 1) })
	case depth > 0 && kind == '[':
		w.array(func() { w.skipLarge(depth - 1) })
	default:
		w.skip()
	}
}

func (w *walker) text() string {
	raw := w.raw()
	if len(raw) > 0 && raw[0] == '"' {
		return string(unquote(raw))
	}
	if w.err == nil && string(raw) != "null" {
		w.err = errShape
	}
	return ""
}

// word is text for a value that recurs, such as a type's name, and shares it.
func (w *walker) word() string {
	if w.dec.PeekKind() != '"' {
		return w.text()
	}
	quoted := w.raw()
	word, known := w.words[string(quoted)]
	if !known && w.err == nil {
		if word = string(unquote(quoted)); w.words == nil || len(w.words) > maxShapes {
			w.words = map[string]string{}
		}
		w.words[string(quoted)] = word
	}
	return word
}

func (w *walker) texts() (all []string) {
	w.array(func() { all = append(all, w.word()) })
	return all
}

func (w *walker) isTrue() bool { return string(w.raw()) == "true" }

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// Invalid UTF-8 is the only error left, and it is replaced.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
