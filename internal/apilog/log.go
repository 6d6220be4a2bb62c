package apilog

import (
	"bytes"
	"maps"
	"slices"
	"time"
)

// log takes one log apart into messages: HTTP dumps, records with HTTP fields,
// and the engine's warnings.
type log struct {
	scanner *Scanner
	calls   calls
	// stamp and source are those of the latest line that had a prefix.
	stamp  []byte
	source *dump
	dumps  map[string]*dump
	// record is a message of several lines that is still being read, and
	// recordKind what will be made of it.
	record     []byte
	recordKind func(*log, []byte)
	// jsonText is reused for the text of each line of TF_LOG=json.
	jsonText []byte
}

// maxSources bounds the plugins whose dumps are told apart.
const maxSources = 16

func newLog(s *Scanner) *log {
	l := &log{scanner: s, calls: calls{scanner: s}, dumps: map[string]*dump{}}
	l.setSource(nil)
	return l
}

func (l *log) read(line []byte) {
	if len(line) > 0 && line[0] != ' ' {
		if bytes.HasPrefix(line, []byte(`{"@`)) {
			l.readJSON(line)
			return
		}
		stamp, rest, hasLevel := cutLevel(line)
		if hasLevel {
			source, text := cutSource(rest)
			l.begin(stamp, source, text)
			return
		}
		line = rest
	}
	l.resume(line)
}

// begin takes the first line of a message.
func (l *log) begin(stamp, source, text []byte) {
	l.endRecord()
	l.stamp = append(l.stamp[:0], stamp...)
	l.setSource(source)
	switch {
	case len(source) == 0 && bytes.HasPrefix(text, []byte(`Provider "`)):
		l.record, l.recordKind = append(l.record[:0], text...), (*log).readWarning
	case hasHTTPFields(text):
		l.record, l.recordKind = append(l.record[:0], text...), (*log).readFields
	default:
		l.readDump(text, true)
	}
}

// resume takes a further line of a message.
func (l *log) resume(text []byte) {
	switch {
	case l.recordKind == nil:
		l.readDump(text, false)
	case len(l.record)+len(text) > MaxMessageBytes:
		l.recordKind = nil
		l.scanner.Skipped++
	default:
		l.record = append(append(l.record, '\n'), text...)
	}
}

func (l *log) endRecord() {
	if read := l.recordKind; read != nil {
		l.recordKind = nil
		read(l, l.record)
	}
}

func (l *log) setSource(name []byte) {
	if l.source != nil && l.source.name == string(name) {
		return
	}
	if l.source = l.dumps[string(name)]; l.source != nil {
		return
	}
	if len(l.dumps) == maxSources {
		l.endDumps()
	}
	l.source = &dump{name: string(name)}
	l.dumps[l.source.name] = l.source
}

func (l *log) endDumps() {
	// Sorted, because of two messages with the same time the later one counts.
	for _, name := range slices.Sorted(maps.Keys(l.dumps)) {
		l.endDump(l.dumps[name])
	}
	clear(l.dumps)
}

func (l *log) finish() {
	l.endRecord()
	l.endDumps()
	l.calls.finish()
}

// cutLevel splits "TIME [LEVEL] rest". A CI system may have put a time of its
// own before the line, which is removed from lines without a level too.
func cutLevel(line []byte) (stamp, rest []byte, ok bool) {
	for range 2 {
		end := stampEnd(line)
		if end == 0 {
			break
		}
		stamp, line = line[:end], line[min(end+1, len(line)):]
		if n := levelEnd(line); n > 0 {
			for n < len(line) && line[n] == ' ' {
				n++
			}
			return stamp, line[n:], true
		}
	}
	return nil, line, false
}

// stampEnd returns the length of the date and time that text starts with, or 0.
func stampEnd(text []byte) int {
	const shortest = len("2006-01-02T15:04:05")
	date := text
	if len(date) > 0 && date[0] == '[' {
		date = date[1:]
	}
	if len(date) < shortest {
		return 0
	}
	isSeparator := date[4] == '-' || date[4] == '/'
	hasDate := isSeparator && date[7] == date[4]
	hasClock := date[13] == ':' && date[16] == ':'
	if !hasDate || !hasClock {
		return 0
	}
	end := shortest
	for end < len(text) && text[end] != ' ' {
		end++
	}
	return end
}

func levelEnd(text []byte) int {
	if len(text) < len("[INFO]") || text[0] != '[' {
		return 0
	}
	switch string(text[1:5]) {
	case "INFO", "WARN":
		return len("[INFO]")
	case "DEBU", "TRAC", "ERRO":
		return min(len("[DEBUG]"), len(text))
	}
	return 0
}

// cutSource splits off the plugin's name. The engine's own lines have none.
func cutSource(text []byte) (source, rest []byte) {
	if !isPlugin(text) {
		return nil, text
	}
	end := bytes.IndexByte(text, ':')
	if end < 0 {
		return text, nil
	}
	return text[:end], text[min(end+2, len(text)):]
}

func isPlugin(text []byte) bool {
	return bytes.HasPrefix(text, []byte("provider.")) || bytes.HasPrefix(text, []byte("plugin."))
}

var stampLayouts = []string{"2006-01-02T15:04:05Z0700", time.RFC3339, "2006/01/02 15:04:05"}

// parseStamp returns the zero time for a stamp that it cannot read.
func parseStamp(stamp string) time.Time {
	for _, layout := range stampLayouts {
		if t, err := time.Parse(layout, stamp); err == nil {
			return t
		}
	}
	return time.Time{}
}
