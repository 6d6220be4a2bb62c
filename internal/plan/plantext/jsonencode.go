package plantext

import (
	"slices"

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
		text := inner.before.AppendJSON(nil)
		if whitespace {
			text = slices.Concat([]byte(" "), text)
		}
		s.before = new(plan.String(string(text)))
	}
	if inner.after != nil {
		s.after = new(plan.String(string(inner.after.AppendJSON(nil))))
	}
	s.differs = !orNull(s.before).Equal(orNull(s.after))
	if len(inner.forcing) > 0 {
		s.forcing = []plan.Path{nil}
	}
	return s
}
