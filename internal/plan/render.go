package plan

import (
	"fmt"
	"strings"
	"unicode"
)

// String spells v as a one-line HCL expression. It never shows a sensitive
// value and holds no control character.
func (v Value) String() string {
	var b strings.Builder
	v.render(&b)
	return b.String()
}

func (v Value) render(b *strings.Builder) {
	switch v.kind {
	case KindNull:
		b.WriteString("null")
	case KindBool, KindNumber:
		b.WriteString(v.text)
	case KindString:
		b.WriteString(Quote(v.text))
	case KindUnknown:
		b.WriteString("(known after apply)")
	case KindSensitive:
		b.WriteString("(sensitive value)")
	case KindList:
		b.WriteByte('[')
		for i, item := range v.items() {
			if i > 0 {
				b.WriteString(", ")
			}
			item.render(b)
		}
		b.WriteByte(']')
	case KindObject:
		v.renderObject(b)
	}
}

func (v Value) renderObject(b *strings.Builder) {
	if len(v.Keys()) == 0 {
		b.WriteString("{}")
		return
	}
	separator := "{ "
	for key, item := range v.Fields() {
		b.WriteString(separator + QuoteKey(key) + " = ")
		item.render(b)
		separator = ", "
	}
	b.WriteString(" }")
}

// QuoteKey spells a key of an HCL object, bare where that is safe.
func QuoteKey(key string) string {
	if isIdentifier(key) && key != "for" && key != "null" {
		return key
	}
	return Quote(key)
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }

// Quote spells s as an HCL string literal in which nothing is interpolated.
func Quote(s string) string {
	if !strings.ContainsFunc(s, mayNeedEscape) {
		return `"` + s + `"`
	}
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"')
	for i, r := range s {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case strings.HasPrefix(s[i:], "${"), strings.HasPrefix(s[i:], "%{"):
			b.WriteString(string(r) + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
