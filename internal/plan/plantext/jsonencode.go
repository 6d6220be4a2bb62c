package plantext

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
)

// encodedSides turns the diff inside jsonencode( ) into two JSON strings.
func encodedSides(children []*token, whitespace bool) sides {
	var inner sides
	switch {
	case len(children) == 0:
		inner = objectSides(nil)
	case slices.ContainsFunc(children, func(c *token) bool { return c.kind != element }):
		inner = objectSides(children)
	default:
		inner = fieldSides(children)
	}
	var s sides
	if inner.before != nil {
		text := appendJSON(nil, *inner.before)
		if whitespace {
			text = slices.Concat([]byte(" "), text)
		}
		s.before = new(plan.String(string(text)))
	}
	if inner.after != nil {
		s.after = new(plan.String(string(appendJSON(nil, *inner.after))))
	}
	s.differs = !orNull(s.before).Equal(orNull(s.after))
	if len(inner.forcing) > 0 {
		s.forcing = []plan.Path{nil}
	}
	return s
}

func appendJSON(out []byte, v plan.Value) []byte {
	switch v.Kind() {
	case plan.KindString:
		return appendString(out, v.Text())
	case plan.KindUnknown, plan.KindSensitive:
		return appendString(out, v.String())
	case plan.KindList, plan.KindObject:
		brackets := "[]"
		if v.Kind() == plan.KindObject {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, item := range v.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			if v.Kind() == plan.KindObject {
				out = append(appendString(out, v.Keys()[i]), ':')
			}
			out = appendJSON(out, item)
		}
		return append(out, brackets[1])
	default:
		return append(out, v.String()...)
	}
}

func appendString(out []byte, text string) []byte {
	// The only error is invalid UTF-8, which is replaced all the same.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}
