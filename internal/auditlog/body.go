package auditlog

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// body is a request or a response as valid JSON, decoded only if need be.
type body struct {
	raw     jsontext.Value
	flat    []leaf
	decoded bool
}

// leaf is a scalar in a request or in an attribute, with the name that it goes by.
type leaf struct {
	// key is the nearest key above it, and name the nearest that says something.
	key, name string
	text      string
	depth     int
}

// strings yields every string, keys too, without decoding the rest.
func (b *body) strings(yield func([]byte)) {
	for rest := []byte(b.raw); ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return
		}
		end, escaped := start+1, false
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end, escaped = end+1, true
			}
		}
		text := rest[start+1 : end]
		if escaped {
			// Invalid UTF-8 is an error that still gives the text.
			text, _ = jsontext.AppendUnquote(nil, rest[start:end+1])
		}
		yield(text)
		rest = rest[end+1:]
	}
}

func (b *body) leaves() []leaf {
	if !b.decoded {
		b.flat, b.decoded = flatten(nil, decode(b.raw), leaf{}), true
	}
	return b.flat
}

// decode returns nil for what is not JSON.
func decode(raw []byte) (tree any) {
	if json.Unmarshal(raw, &tree, lenient) != nil {
		return nil
	}
	return tree
}

// opened returns the document that a string holds, such as a policy, or else the value itself.
func opened(value any) any {
	if text, ok := value.(string); ok && strings.HasPrefix(strings.TrimSpace(text), "{") {
		if document := decode([]byte(text)); document != nil {
			return document
		}
	}
	return value
}

func (l leaf) below(key string) leaf {
	l.key, l.depth = key, l.depth+1
	if !isFiller(key) {
		l.name = key
	}
	return l
}

func flatten(leaves []leaf, value any, at leaf) []leaf {
	switch value := opened(value).(type) {
	case map[string]any:
		label := labelOf(value)
		for key, field := range value {
			inner := at.below(key)
			if label != "" && hasSuffixFold(key, "value") {
				inner.name = label
			}
			leaves = flatten(leaves, field, inner)
		}
		return leaves
	case []any:
		for _, element := range value {
			leaves = flatten(leaves, element, at)
		}
		return leaves
	case string:
		at.text = value
	case bool:
		at.text = strconv.FormatBool(value)
	case float64:
		at.text = strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return leaves
	}
	return append(leaves, at)
}

// labelOf returns the name that travels as a value, as in {"key": "team", "value": "web"}
// and {"attributeName": "Policy", "attributeValue": "..."}.
func labelOf(fields map[string]any) string {
	for valueKey := range fields {
		if !hasSuffixFold(valueKey, "value") {
			continue
		}
		prefix := valueKey[:len(valueKey)-len("value")]
		for key, field := range fields {
			if strings.EqualFold(key, prefix+"key") || strings.EqualFold(key, prefix+"name") {
				label, _ := field.(string)
				return label
			}
		}
	}
	return ""
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}
