package planjson

import (
	"bytes"
	"errors"
	"io"
	"strings"
)

// rest returns the input that the walker has not consumed.
func (w *walker) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(bytes.Clone(w.dec.UnreadBuffer())), w.source)
}

// passOver skips the value of a top-level member by its brackets alone. That is
// faster than checking it, and planned_values, which only repeats
// the changes, is a quarter of a plan.
func (w *walker) passOver() {
	if w.dec.PeekKind() != '{' {
		w.skip()
		return
	}
	// The decoder then starts anew, inside an object that has had one member.
	const resume = `{"":{}`
	w.passed += w.dec.InputOffset() - int64(len(resume))
	source, buffer := w.rest(), make([]byte, readSize)
	var scan brackets
	for w.err == nil {
		n, err := source.Read(buffer)
		if end := scan.close(buffer[:n]); end >= 0 {
			w.passed += int64(end)
			w.source = io.MultiReader(strings.NewReader(resume), bytes.NewReader(buffer[end:n]), source)
			w.dec.Reset(w.source, lenient...)
			w.enter('{')
			w.skip()
			w.skip()
			return
		}
		if w.passed, w.err = w.passed+int64(n), err; errors.Is(err, io.EOF) {
			w.err = io.ErrUnexpectedEOF
		}
	}
}
