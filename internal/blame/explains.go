package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// sides holds one place in two configurations and on both sides of the plan.
type sides struct{ was, now, before, after plan.Value }

func (s sides) each(f func(plan.Value) plan.Value) sides {
	return sides{f(s.was), f(s.now), f(s.before), f(s.after)}
}

// differs compares two configurations' values. A number and its text are the
// same, as are null and empty below the top.
func differs(was, now plan.Value) answer {
	was, now = likeness.Single(was), likeness.Single(now)
	switch {
	case was.Kind() == plan.KindUnknown || now.Kind() == plan.KindUnknown:
		return maybe
	case was.IsEmpty() && now.IsEmpty():
		return no
	case was.IsScalar() && now.IsScalar():
		return answerOf(was.Text() != now.Text())
	case was.Kind() == plan.KindList && now.Kind() == plan.KindList && len(was.Items()) == len(now.Items()):
		worst := no
		for i, item := range was.Items() {
			worst = max(worst, differs(item, now.Items()[i]))
		}
		return worst
	case isMap(was) && isMap(now):
		worst := no
		for _, key := range plan.UnionKeys(was, now) {
			worst = max(worst, differs(was.Field(key), now.Field(key)))
		}
		return worst
	}
	return yes
}

func answerOf(condition bool) answer {
	if condition {
		return yes
	}
	return no
}

func isMap(value plan.Value) bool { return value.Kind() == plan.KindObject || value.IsNull() }

// explains reports whether the step from was to now accounts for any part of
// the step from before to after. An edit beside the difference does not.
func (s sides) explains() answer {
	if s.was.IsNull() != s.now.IsNull() && s.was.IsEmpty() && s.now.IsEmpty() && s.after.IsEmpty() && !s.before.IsEmpty() {
		// Unset and empty are the same to most providers, and not to all.
		return maybe
	}
	if s.was.Kind() != s.now.Kind() && s.was.IsScalar() && s.was.Equal(s.before) && s.now.Equal(s.after) {
		// An argument of any type tells 1 from "1".
		return yes
	}
	if edit := differs(s.was, s.now); edit != yes {
		// A block with nothing in it is still a block.
		return max(edit, answerOf(s.was.IsEmpty() != s.now.IsEmpty() && edit == no && s.before.IsEmpty() != s.after.IsEmpty() && s.now.IsEmpty() == s.after.IsEmpty()))
	}
	if single := s.each(likeness.Single); isMap(single.was) && isMap(single.now) && isMap(single.before) && isMap(single.after) {
		if single.before.IsNull() || single.after.IsNull() {
			return s.explainsBlock()
		}
		return single.explainsFields()
	}
	if s.was.Kind() == plan.KindList || s.now.Kind() == plan.KindList {
		return s.explainsElements()
	}
	if s.now.IsNull() && (s.after.IsScalar() && s.was.Text() == s.after.Text() || s.was.IsZero() && s.after.IsZero() && !s.before.IsZero()) {
		// The removed argument had the value that is planned anyway.
		return no
	}
	return yes
}

// explainsBlock is for a block or map that one side lacks.
func (s sides) explainsBlock() answer {
	if s.before.IsEmpty() && s.was.IsEmpty() || s.after.IsEmpty() && s.now.IsEmpty() {
		return yes
	}
	return maybe
}

func (s sides) explainsFields() answer {
	best := no
	for _, key := range plan.UnionKeys(s.was, s.now) {
		if field := s.each(func(v plan.Value) plan.Value { return v.Field(key) }); !field.before.Equivalent(field.after) {
			best = max(best, field.explains())
		}
	}
	return best
}

// explainsElements pairs nothing by index, since a list may be a set.
func (s sides) explainsElements() answer {
	s = s.each(asList)
	if s.after.Kind() == plan.KindUnknown {
		return yes
	}
	if s.before.Kind() == plan.KindSensitive || s.after.Kind() == plan.KindSensitive {
		return maybe
	}
	removed, added := likeness.Unmatched(s.was.Items(), s.now.Items())
	if len(removed) == 0 && len(added) == 0 {
		if len(s.was.Items()) != len(s.before.Items()) && len(s.before.Items()) == len(s.after.Items()) {
			// Plan text leaves the elements that stay in place out.
			return maybe
		}
		return answerOf(inOrder(s.was, s.before) && inOrder(s.now, s.after) && !inOrder(s.now, s.before) && !inOrder(s.was, s.after))
	}
	lost, gained := likeness.Unmatched(s.before.Items(), s.after.Items())
	if len(added) > len(removed) && len(gained) > len(lost) || len(removed) > len(added) && len(lost) > len(gained) {
		return yes
	}
	if slices.ContainsFunc(added, func(item plan.Value) bool { return shows(item, gained, lost) }) ||
		slices.ContainsFunc(removed, func(item plan.Value) bool { return shows(item, lost, gained) }) {
		return yes
	}
	return maybe
}

func inOrder(written, actual plan.Value) bool {
	return slices.EqualFunc(written.Items(), actual.Items(), func(item, element plan.Value) bool {
		return likeness.Fits(onlyShown(item, element), element)
	})
}

func asList(value plan.Value) plan.Value {
	if value.Kind() == plan.KindObject {
		return plan.List(value)
	}
	return value
}

// shows reports whether an element of the configuration is on one side of the
// plan and not on the other. Plan text may show only some of its fields.
func shows(item plan.Value, side, otherSide []plan.Value) bool {
	on := func(elements []plan.Value, fits func(written, actual plan.Value) bool) bool {
		return slices.ContainsFunc(elements, func(element plan.Value) bool { return fits(onlyShown(item, element), element) })
	}
	return on(side, likeness.FitsExactly) && !on(otherSide, likeness.FitsExactly) || on(side, likeness.Fits) && !on(otherSide, likeness.Fits)
}

// onlyShown unsets the fields of item that element does not have at all.
func onlyShown(item, element plan.Value) plan.Value {
	if item.Kind() != plan.KindObject {
		return item
	}
	return item.Map(func(step plan.Step, field plan.Value) plan.Value {
		if !slices.Contains(element.Keys(), step.Name) {
			return plan.Value{}
		}
		return field
	})
}
