package plan

import "github.com/go-json-experiment/json/jsontext"

// AppendJSON spells v as compact JSON. What is unknown or sensitive becomes the
// string that says so.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.kind {
	case KindString:
		return appendQuoted(out, v.text)
	case KindUnknown, KindSensitive:
		return appendQuoted(out, v.String())
	case KindList, KindObject:
		return v.appendCollection(out)
	default:
		return append(out, v.String()...)
	}
}

func (v Value) appendCollection(out []byte) []byte {
	brackets := "[]"
	if v.kind == KindObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, item := range v.items() {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == KindObject {
			out = append(appendQuoted(out, v.Keys()[i]), ':')
		}
		out = item.AppendJSON(out)
	}
	return append(out, brackets[1])
}

func appendQuoted(out []byte, text string) []byte {
	// The only error is invalid UTF-8, which is replaced all the same.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}
