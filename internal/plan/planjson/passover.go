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

// brackets follows the nesting of JSON objects through successive chunks.
type brackets struct {
	depth             int
	inString, escaped bool
}

var structural = [256]bool{'"': true, '\\': true, '{': true, '}': true}

// close returns the offset after the brace that ends the first object, or -1.
func (b *brackets) close(chunk []byte) int {
	i := 0
	if b.escaped && len(chunk) > 0 {
		i, b.escaped = 1, false
	}
	for ; i < len(chunk); i++ {
		c := chunk[i]
		if !structural[c] {
			continue
		}
		switch {
		case c == '"':
			b.inString = !b.inString
		case c == '\\':
			i++
			b.escaped = i == len(chunk)
		case b.inString:
		case c == '{':
			b.depth++
		default:
			if b.depth--; b.depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}
