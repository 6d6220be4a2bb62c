package planjson

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// rest returns the input that the walker has not consumed.
func (w *walker) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(bytes.Clone(w.dec.UnreadBuffer())), w.source)
}

var objectRecord = regexp.MustCompile(`"provider_name":\s*"[^"]*",\s*"schema_version"`)

// passOver skips the value of a top-level member by its brackets alone. That is
// faster than checking it, and planned_values, which only repeats
// the changes, is a quarter of a plan. It reports whether it met an object's record.
func (w *walker) passOver() (metObject bool) {
	if w.dec.PeekKind() != '{' {
		w.skip()
		return false
	}
	// The decoder then starts anew, inside an object that has had one member.
	const resume = `{"":{}`
	w.passed += w.dec.InputOffset() - int64(len(resume))
	source, buffer := w.rest(), make([]byte, readSize)
	var scan brackets
	for w.err == nil {
		n, err := source.Read(buffer)
		if end := scan.close(buffer[:n]); end >= 0 {
			metObject = metObject || objectRecord.Match(buffer[:end])
			w.passed += int64(end)
			w.source = io.MultiReader(strings.NewReader(resume), bytes.NewReader(buffer[end:n]), source)
			w.dec.Reset(w.source, lenient...)
			w.enter('{')
			w.skip()
			w.skip()
			return metObject
		}
		metObject = metObject || objectRecord.Match(buffer[:n])
		if w.passed, w.err = w.passed+int64(n), err; errors.Is(err, io.EOF) {
			w.err = io.ErrUnexpectedEOF
		}
	}
	return metObject
}
