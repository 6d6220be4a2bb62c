package plantext

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// sides is what a piece of a diff says. A side that does not have the piece is
// nil, which in a list is not the same as null.
type sides struct {
	before, after *plan.Value
	// forcing is relative to the piece.
	forcing []plan.Path
	// differs means that the two sides are known to differ.
	differs bool
}

func both(before, after plan.Value) sides {
	return sides{before: &before, after: &after, differs: !before.Equal(after)}
}

func orNull(v *plan.Value) plan.Value {
	if v == nil {
		return plan.Value{}
	}
	return *v
}

func (s *sides) include(part sides, steps ...plan.Step) {
	s.differs = s.differs || part.differs
	for _, path := range part.forcing {
		s.forcing = append(s.forcing, plan.Path(steps).Append(path...))
	}
}

func (t *token) sides() sides {
	m := t.effectiveMark()
	s := t.value.sides(m, t.whitespace)
	if t.next != nil {
		next := t.next.sides(added, false)
		s.after, s.forcing = next.after, append(s.forcing, next.forcing...)
		s.differs = !orNull(s.before).Equal(orNull(s.after))
	}
	switch {
	case m == added:
		s.before, s.differs = nil, true
	case m == removed:
		s.after, s.differs = nil, true
	case m == unmarked && t.value.shape == scalar && t.value.value.Kind() == plan.KindSensitive:
		s = sides{}
	case m == changed && t.value.writeOnly && !t.forces:
		// OpenTofu marks each of these in every update, set or not.
		s = sides{}
	case t.sensitivity.valueUnchanged:
		s = marksOnly(t.sensitivity.lost)
	case m == changed && t.next == nil && t.value.value.Kind() == plan.KindUnknown:
		s.before = nil
	case m == changed && !s.differs:
		// It changes, but how was hidden by the engine or cut by whoever pasted it.
		s = sides{before: new(plan.Withheld()), after: new(plan.Withheld()), forcing: s.forcing, differs: true}
	}
	// The engine marks a block as well as the attribute in it that is to blame.
	blamedInside := m == changed && len(s.forcing) > 0
	if t.forces && !blamedInside {
		s.forcing = []plan.Path{nil}
	}
	return s
}

// effectiveMark works out a mark that was lost from what is left of the line.
func (t *token) effectiveMark() mark {
	toNull := t.next != nil && t.next.shape == scalar && t.next.value.IsNull()
	// A collection and a secret change without an arrow.
	needsNoArrow := t.value.shape != scalar || t.value.value.Kind() == plan.KindSensitive
	switch {
	case t.kind == flat:
		return t.mark
	case toNull && t.mark != changed:
		return removed
	case t.next != nil:
		return changed
	case t.mark == bullet && slices.ContainsFunc(t.value.children, func(c *token) bool { return c.next != nil }):
		return removed
	case t.mark == bullet, t.mark == unmarked && t.value.value.Kind() == plan.KindUnknown:
		return added
	case t.mark == unmarked && t.whitespace:
		return changed
	case t.mark == unmarked && t.forces && needsNoArrow:
		return changed
	}
	return t.mark
}

func marksOnly(lost bool) sides {
	plain := plan.String("(sensitive value)")
	before, after := plain, plan.Sensitive(plain)
	if lost {
		before, after = after, before
	}
	return sides{before: &before, after: &after, differs: true}
}

func (t *term) sides(m mark, whitespace bool) sides {
	switch t.shape {
	case object:
		return objectSides(t.children)
	case list:
		if slices.ContainsFunc(t.children, func(c *token) bool { return c.kind != element }) {
			return listSides([]sides{objectSides(t.children)}) // the element's own braces were cut out
		}
		return elementSides(t.children)
	case encoded:
		return encodedSides(t.children, whitespace)
	case heredoc:
		return both(t.document.sides(m != added && m != removed))
	}
	return both(t.value, t.value)
}

// elementSides leaves hidden elements out, unless the list would then seem empty.
func elementSides(elements []*token) sides {
	shown := listSides(sidesOfEach(slices.DeleteFunc(slices.Clone(elements), func(t *token) bool { return t.elided })))
	seemsEmpty := shown.before.IsEmpty() || shown.after.IsEmpty()
	if seemsEmpty && shown.differs && slices.ContainsFunc(elements, func(t *token) bool { return t.elided }) {
		return listSides(sidesOfEach(elements))
	}
	return shown
}

func sidesOfEach(tokens []*token) []sides {
	parts := make([]sides, len(tokens))
	for i, t := range tokens {
		parts[i] = t.sides()
	}
	return parts
}

func objectSides(children []*token) sides {
	var names []string
	groups := map[string][]*token{}
	for _, child := range children {
		if child.kind == element {
			continue
		}
		if groups[child.name] == nil {
			names = append(names, child.name)
		}
		groups[child.name] = append(groups[child.name], child)
	}
	var whole sides
	before, after := map[string]plan.Value{}, map[string]plan.Value{}
	for _, name := range names {
		field := fieldSides(groups[name])
		if field.before != nil {
			before[name] = *field.before
		}
		if field.after != nil {
			after[name] = *field.after
		}
		whole.include(field, plan.Attr(name))
	}
	whole.before, whole.after = new(plan.Object(before)), new(plan.Object(after))
	return whole
}

// fieldSides joins the tokens of one name: blocks, or an attribute that is
// shown as one line removed and one added.
func fieldSides(tokens []*token) sides {
	if tokens[0].kind == block {
		return blockSides(tokens)
	}
	var field sides
	for _, part := range sidesOfEach(tokens) {
		if part.differs && !field.differs {
			field.before, field.after = nil, nil
		}
		// A line that shows no change gives way to one that does.
		counts := part.differs || !field.differs
		if counts && field.before == nil {
			field.before = part.before
		}
		if counts && field.after == nil {
			field.after = part.after
		}
		field.include(part)
	}
	return field
}

func blockSides(blocks []*token) sides {
	var paired, single, differing []sides
	var labelled []*token
	var unknown *sides
	for _, b := range blocks {
		if b.label != "" {
			keyed := *b
			keyed.kind, keyed.name = attribute, b.label
			labelled = append(labelled, &keyed)
			continue
		}
		part := b.sides()
		switch {
		case orNull(part.after).Kind() == plan.KindUnknown:
			unknown = &sides{forcing: part.forcing}
			single = append(single, sides{before: part.before})
		case part.before != nil && part.after != nil:
			paired = append(paired, part)
		default:
			single = append(single, part)
		}
		if part.differs {
			differing = append(differing, part)
		}
	}
	if labelled != nil {
		return objectSides(labelled)
	}
	// Before 0.14 every sibling is shown. Without them, the block that changes can be paired.
	if len(differing) == 1 && len(single) == 0 {
		paired = differing
	}
	all := listSides(append(paired, single...))
	if unknown != nil {
		all.after, all.differs = new(plan.Unknown()), true
		all.include(*unknown)
	}
	return all
}

func listSides(elements []sides) sides {
	var whole sides
	var before, after []plan.Value
	onePair := len(elements) == 2 && complement(elements[0], elements[1])
	for _, e := range elements {
		switch {
		case onePair:
			whole.include(e, plan.Index(0))
		case e.before != nil && e.after != nil && len(before) == len(after):
			whole.include(e, plan.Index(len(before)))
		case len(e.forcing) > 0:
			whole.include(sides{differs: e.differs, forcing: []plan.Path{nil}})
		default:
			whole.include(e)
		}
		if e.before != nil {
			before = append(before, *e.before)
		}
		if e.after != nil {
			after = append(after, *e.after)
		}
	}
	whole.before, whole.after = new(plan.List(before...)), new(plan.List(after...))
	// Redaction can make an element that goes look like one that comes.
	swaps := whole.differs && len(elements) > 1
	if swaps && whole.before.Equal(*whole.after) && !whole.before.Has(plan.KindSensitive) {
		whole.before, whole.after = new(plan.Withheld()), new(plan.Withheld())
	}
	return whole
}

// complement reports whether each side is in exactly one of a and b.
func complement(a, b sides) bool {
	oneBefore := (a.before == nil) != (b.before == nil)
	oneAfter := (a.after == nil) != (b.after == nil)
	return oneBefore && oneAfter
}
