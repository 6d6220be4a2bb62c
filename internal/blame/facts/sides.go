package facts

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// Sides holds one place in two configurations and on both sides of the plan.
type Sides struct{ Was, Now, Before, After plan.Value }

func (s Sides) each(f func(plan.Value) plan.Value) Sides {
	return Sides{f(s.Was), f(s.Now), f(s.Before), f(s.After)}
}

// Differs compares two configurations' values. A number and its text are the
// same, as are null and empty below the top.
func Differs(was, now plan.Value) Answer {
	was, now = likeness.Single(was), likeness.Single(now)
	switch {
	case was.Kind() == plan.KindUnknown || now.Kind() == plan.KindUnknown:
		return Maybe
	case was.IsEmpty() && now.IsEmpty():
		return No
	case was.IsScalar() && now.IsScalar():
		return AnswerOf(was.Text() != now.Text())
	case was.Kind() == plan.KindList && now.Kind() == plan.KindList && len(was.Items()) == len(now.Items()):
		worst := No
		for i, item := range was.Items() {
			worst = max(worst, Differs(item, now.Items()[i]))
		}
		return worst
	case isMap(was) && isMap(now):
		worst := No
		for _, key := range plan.UnionKeys(was, now) {
			worst = max(worst, Differs(was.Field(key), now.Field(key)))
		}
		return worst
	}
	return Yes
}

func isMap(value plan.Value) bool { return value.Kind() == plan.KindObject || value.IsNull() }

// Explains reports whether the step from was to now accounts for any part of
// the step from before to after. An edit beside the difference does not.
func (s Sides) Explains() Answer {
	bothEmpty := s.Was.IsEmpty() && s.Now.IsEmpty()
	emptied := s.After.IsEmpty() && !s.Before.IsEmpty()
	retyped := s.Was.Kind() != s.Now.Kind()
	edit, single := Differs(s.Was, s.Now), s.each(likeness.Single)
	allMaps := isMap(single.Was) && isMap(single.Now) && isMap(single.Before) && isMap(single.After)
	switch {
	case bothEmpty && emptied && s.Was.IsNull() != s.Now.IsNull():
		// Unset and empty are the same to most providers, and not to all.
		return Maybe
	case retyped && s.Was.IsScalar() && s.Was.Equal(s.Before) && s.Now.Equal(s.After):
		// An argument of any type tells 1 from "1".
		return Yes
	case edit == No:
		// A block with nothing in it is still a block.
		return AnswerOf(s.Was.IsEmpty() != s.Now.IsEmpty() && s.Before.IsEmpty() != s.After.IsEmpty() && s.Now.IsEmpty() == s.After.IsEmpty())
	case edit == Maybe:
		return Maybe
	case allMaps && single.Before.IsNull(), allMaps && single.After.IsNull():
		return s.explainsBlock()
	case allMaps:
		return single.explainsFields()
	case s.Was.Kind() == plan.KindList, s.Now.Kind() == plan.KindList:
		return s.explainsElements()
	case !s.Now.IsNull():
		return Yes
	case s.After.IsScalar() && s.Was.Text() == s.After.Text(), s.Was.IsZero() && s.After.IsZero() && !s.Before.IsZero():
		// The removed argument had the value that is planned anyway.
		return No
	}
	return Yes
}

// explainsBlock is for a block or map that one side lacks.
func (s Sides) explainsBlock() Answer {
	added, removed := s.Before.IsEmpty() && s.Was.IsEmpty(), s.After.IsEmpty() && s.Now.IsEmpty()
	if added || removed {
		return Yes
	}
	return Maybe
}

func (s Sides) explainsFields() Answer {
	best := No
	for _, key := range plan.UnionKeys(s.Was, s.Now) {
		if field := s.each(func(v plan.Value) plan.Value { return v.Field(key) }); !field.Before.Equivalent(field.After) {
			best = max(best, field.Explains())
		}
	}
	return best
}

// explainsElements pairs nothing by index, since a list may be a set.
func (s Sides) explainsElements() Answer {
	s = s.each(asList)
	if s.After.Kind() == plan.KindUnknown {
		return Yes
	}
	if s.Before.Kind() == plan.KindSensitive || s.After.Kind() == plan.KindSensitive {
		return Maybe
	}
	removed, added := likeness.Unmatched(s.Was.Items(), s.Now.Items())
	if len(removed) == 0 && len(added) == 0 {
		if len(s.Was.Items()) != len(s.Before.Items()) && len(s.Before.Items()) == len(s.After.Items()) {
			// Plan text leaves the elements that stay in place out.
			return Maybe
		}
		return AnswerOf(inOrder(s.Was, s.Before) && inOrder(s.Now, s.After) && !inOrder(s.Now, s.Before) && !inOrder(s.Was, s.After))
	}
	lost, gained := likeness.Unmatched(s.Before.Items(), s.After.Items())
	if growth := cmp.Compare(len(added), len(removed)); growth != 0 && growth == cmp.Compare(len(gained), len(lost)) {
		return Yes
	}
	if slices.ContainsFunc(added, func(item plan.Value) bool { return shows(item, gained, lost) }) ||
		slices.ContainsFunc(removed, func(item plan.Value) bool { return shows(item, lost, gained) }) {
		return Yes
	}
	return Maybe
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
	oneSided := func(fits func(written, actual plan.Value) bool) bool {
		isItem := func(element plan.Value) bool { return fits(onlyShown(item, element), element) }
		return slices.ContainsFunc(side, isItem) && !slices.ContainsFunc(otherSide, isItem)
	}
	return oneSided(likeness.FitsExactly) || oneSided(likeness.Fits)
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
