package apilog

import (
	"bytes"
	"strconv"
)

// dump is the state of one plugin that prints HTTP messages as they go over
// the wire, as the Google and Azure providers do.
type dump struct {
	name string
	// open is the message being read, or nil.
	open            *message
	inBody, chunked bool
	// answering is the URL that the next response was announced for.
	answering string
	body      []byte
}

// readDump takes one line. Depending on the versions, the lines of a dump
// come as one log message or each with a prefix of its own.
func (l *log) readDump(text []byte, prefixed bool) {
	d := l.source
	switch {
	case len(text) == 0:
		d.inBody = true
	case text[0] == ' ':
		l.extendDump(text)
	case bytes.HasPrefix(text, []byte("----------")):
		l.endDump(d)
	case prefixed && startsMessage(text):
		l.endDump(d)
		if _, url, ok := bytes.Cut(text, []byte(" Response for ")); ok {
			d.answering = string(bytes.TrimRight(url, ": "))
		}
	default:
		if m := parseStartLine(text); m != nil {
			l.endDump(d)
			if m.stamp, m.source = string(l.stamp), d.name; m.status != 0 {
				m.url, d.answering = d.answering, ""
			}
			d.open, d.inBody, d.chunked, d.body = m, false, false, d.body[:0]
			return
		}
		l.extendDump(text)
	}
}

// startsMessage tells a plugin's next log message from a further line of its dump.
func startsMessage(text []byte) bool {
	return stampEnd(text) > 0 || levelEnd(text) > 0 || bytes.HasPrefix(text, []byte("Azure"))
}

func (l *log) extendDump(text []byte) {
	switch d := l.source; {
	case d.open == nil:
	case !d.inBody && text[0] != '{':
		d.chunked = d.chunked || bytes.EqualFold(text, []byte("Transfer-Encoding: chunked"))
	case d.chunked && isChunkSize(text):
	case len(d.body)+len(text) > MaxMessageBytes:
		d.body = d.body[:0]
		l.endDump(d)
		l.scanner.Skipped++
	default:
		// No line break: a chunk, or the plugin's line buffer, can end inside a string.
		d.body, d.inBody = append(d.body, text...), true
	}
}

func (l *log) endDump(d *dump) {
	if m := d.open; m != nil {
		d.open, m.body = nil, d.body
		l.calls.add(m)
	}
}

func isChunkSize(text []byte) bool {
	return len(text) <= 8 && len(bytes.TrimLeft(text, "0123456789abcdef")) == 0
}

func parseStartLine(text []byte) *message {
	first, rest, _ := bytes.Cut(text, []byte(" "))
	switch string(first) {
	case "HTTP/1.0", "HTTP/1.1", "HTTP/2.0":
		if status, err := strconv.Atoi(string(rest[:min(3, len(rest))])); err == nil && status > 0 {
			return &message{status: status}
		}
	case "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE":
		if url, _, ok := bytes.Cut(rest, []byte(" HTTP/")); ok {
			return &message{method: string(first), url: string(url)}
		}
	}
	return nil
}
