package apilog

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

var httpTitles = [][]byte{
	[]byte("HTTP Request Sent"), []byte("HTTP Response Received"), // the AWS provider
	[]byte("Sending HTTP Request"), []byte("Received HTTP Response"), // the plugin SDK
}

func hasHTTPFields(text []byte) bool {
	for _, title := range httpTitles {
		if len(text) > 0 && text[0] == title[0] && bytes.HasPrefix(text, title) {
			return true
		}
	}
	return false
}

// setField takes the fields that matter. Headers are not among them.
func (m *message) setField(key []byte, value func() []byte) {
	switch string(key) {
	case "http.method", "tf_http_req_method":
		m.method = string(value())
	case "http.url", "tf_http_req_uri":
		m.url = string(value())
	case "http.status_code", "tf_http_res_status_code":
		m.status, _ = strconv.Atoi(string(value())) // without a status it is no response, and is dropped
	case "http.request.body", "http.response.body", "tf_http_req_body", "tf_http_res_body":
		m.body = value()
	case "rpc.method", "aws.operation":
		m.operation = lastSegment(string(value())) // Newer SDKs write IAM/GetRole.
	case "tf_http_trans_id":
		m.id = string(value())
	case "tf_req_id":
		if m.id == "" {
			m.id = string(value())
		}
	case "tf_resource_type":
		m.resourceType = string(value())
	case "tf_data_source_type":
		m.resourceType = "data." + string(value())
	}
}

// readFields reads a record of key=value pairs, in any order.
func (l *log) readFields(record []byte) {
	m := &message{stamp: string(l.stamp)}
	for {
		equals := bytes.IndexByte(record, '=')
		if equals < 0 {
			break
		}
		key := record[bytes.LastIndexByte(record[:equals], ' ')+1 : equals]
		raw := record[equals+1:]
		end := valueEnd(raw)
		raw, record = raw[:end], raw[end:]
		m.setField(key, func() []byte { return decodeField(raw) })
	}
	l.calls.add(m)
}

var (
	// barLine starts each line of a value that has several.
	barLine = []byte("\n  | ")
	// unescapedJSON starts a quoted value of loggers that did not escape quotes.
	unescapedJSON = []byte(`"{"`)
)

func valueEnd(text []byte) int {
	switch {
	case bytes.HasPrefix(text, barLine):
		end := 0
		for bytes.HasPrefix(text[end:], barLine[:len(barLine)-1]) {
			next := bytes.IndexByte(text[end+1:], '\n')
			if next < 0 {
				return len(text)
			}
			end += 1 + next
		}
		return end
	case bytes.HasPrefix(text, unescapedJSON):
		if value, err := jsontext.NewDecoder(bytes.NewBuffer(text[1:])).ReadValue(); err == nil {
			return min(len(value)+2, len(text))
		}
	}
	if len(text) > 0 && text[0] == '"' {
		return stringEnd(text)
	}
	end := 0
	for end < len(text) && text[end] != ' ' && text[end] != '\n' {
		end++
	}
	return end
}

// stringEnd returns the length of the quoted string that text starts with.
func stringEnd(text []byte) int {
	for end := 1; ; end++ {
		next := bytes.IndexByte(text[end:], '"')
		if next < 0 {
			return len(text)
		}
		end += next
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

func decodeField(raw []byte) []byte {
	if rest, ok := bytes.CutPrefix(raw, barLine); ok {
		return bytes.ReplaceAll(rest, barLine, []byte("\n"))
	}
	if len(raw) < 2 || raw[0] != '"' {
		return raw
	}
	if text, err := strconv.Unquote(string(raw)); err == nil {
		return []byte(text)
	}
	return raw[1 : len(raw)-1]
}

// readJSON reads a line of TF_LOG=json.
func (l *log) readJSON(line []byte) {
	var stamp, source, text []byte
	m := &message{}
	eachMember(line, func(key, raw []byte) {
		switch string(key) {
		case "@timestamp":
			stamp = bytes.Trim(raw, `"`)
		case "@module":
			source = bytes.Trim(raw, `"`)
		case "@message":
			l.jsonText = unquoteJSON(l.jsonText[:0], raw)
			text = l.jsonText
		default:
			m.setField(key, func() []byte { return unquoteJSON(nil, raw) })
		}
	})
	if hasHTTPFields(text) {
		l.endRecord()
		m.stamp = string(stamp)
		l.calls.add(m)
		return
	}
	first, rest, more := bytes.Cut(text, []byte("\n"))
	l.begin(stamp, source, bytes.TrimSuffix(first, []byte("\r")))
	for more {
		first, rest, more = bytes.Cut(rest, []byte("\n"))
		l.resume(bytes.TrimSuffix(first, []byte("\r")))
	}
}

func unquoteJSON(out, raw []byte) []byte {
	if len(raw) == 0 || raw[0] != '"' {
		return append(out, raw...)
	}
	// A damaged string is unquoted as far as it goes.
	out, _ = jsontext.AppendUnquote(out, raw)
	return out
}

// eachMember calls f for each key, at any depth, that a string or a number
// follows. It validates nothing, which makes it fast enough for every message.
func eachMember(text []byte, f func(key, raw []byte)) {
	for {
		start := bytes.IndexByte(text, '"')
		if start < 0 {
			return
		}
		text = text[start:]
		end := stringEnd(text)
		if end+1 >= len(text) {
			return
		}
		key, isKey := text[1:end-1], text[end] == ':'
		if text = text[end:]; !isKey {
			continue
		}
		text = bytes.TrimLeft(text[1:], " ")
		end = 0
		for end < len(text) && text[end] >= '0' && text[end] <= '9' {
			end++
		}
		if len(text) > 0 && text[0] == '"' {
			end = stringEnd(text)
		}
		if end > 0 {
			f(key, text[:end])
			text = text[end:]
		}
	}
}
