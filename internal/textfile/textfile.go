// Package textfile turns files, as people really save them, into UTF-8.
package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits one input, after unpacking.
const MaxBytes = 16 << 30

// ErrTooLarge is returned by a Reader that has given MaxBytes.
var ErrTooLarge = errors.New("the input is larger than the limit of 16 GiB unpacked; give only the part that holds the plan or the requests")

const bufferSize = 64 << 10

// Reader streams r with gzip unpacked, UTF-16 decoded and a byte-order mark
// removed. Other bytes, line endings among them, pass unchanged.
func Reader(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	if startsWith(in, "\x1f\x8b") {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("the gzip data is damaged (%w); download or pack it again", err)
		}
		in = bufio.NewReaderSize(unpacked, bufferSize)
	}
	var text io.Reader = in
	if start, _ := in.Peek(3); hasMark(start) {
		text = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	}
	return bufio.NewReaderSize(&limited{text, MaxBytes}, bufferSize), nil
}

// Decode returns data as UTF-8 with no byte-order mark.
func Decode(data []byte) []byte {
	if !hasMark(data) {
		return data
	}
	// The decoder substitutes for bad input instead of failing.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

const utf8Mark, littleEndianMark, bigEndianMark = "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"

func hasMark(data []byte) bool {
	return bytes.HasPrefix(data, []byte(utf8Mark)) || bytes.HasPrefix(data, []byte(littleEndianMark)) || bytes.HasPrefix(data, []byte(bigEndianMark))
}

func startsWith(in *bufio.Reader, prefix string) bool {
	start, _ := in.Peek(len(prefix))
	return string(start) == prefix
}

type limited struct {
	r    io.Reader
	left int64
}

func (l *limited) Read(p []byte) (int, error) {
	if l.left <= 0 {
		return 0, ErrTooLarge
	}
	n, err := l.r.Read(p)
	l.left -= int64(n)
	return n, err
}

// EncodeLike gives UTF-8 text the byte-order mark and encoding of raw.
func EncodeLike(raw, text []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(raw, []byte(utf8Mark)):
		return append([]byte(utf8Mark), text...), nil
	case bytes.HasPrefix(raw, []byte(littleEndianMark)):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(raw, []byte(bigEndianMark)):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	}
	return text, nil
}
