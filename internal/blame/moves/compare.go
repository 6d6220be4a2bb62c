package moves

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// comparison is how an object that goes and one that comes agree and differ.
type comparison struct {
	// agree and differ count arguments. slight counts the differences that are in a
	// switch or a description, and chosen the agreements that somebody wrote.
	agree, differ, slight, chosen int
	// shared counts the marks that both have.
	shared int
	// sameName and otherName mean that a mark which they share, or one which only the
	// old object has, is part of what the provider calls that object.
	sameName, otherName bool
	// otherMark means that a mark of the old object gives way to another value.
	otherMark bool
}

func compare(old, fresh *side) (c comparison) {
	sameType := old.resourceType == fresh.resourceType
	for _, name := range plan.UnionKeys(old.values, fresh.values) {
		was, value := old.values.Field(name), fresh.values.Field(name)
		inBothTypes := slices.Contains(old.values.Keys(), name) && slices.Contains(fresh.values.Keys(), name)
		dropped := value.IsNull() && !was.IsZero() && old.written != nil && old.wrote(name)
		switch {
		case !sameType && !inBothTypes, value.Kind() == plan.KindUnknown, value.Kind() == plan.KindSensitive:
		case value.IsZero() && was.IsZero(), value.IsNull() && !dropped:
		case !old.wrote(name) && !fresh.wrote(name) && !likeness.Fits(value, was):
			// Another default, or what the API made of one, says nothing of who it is.
		case !dropped && likeness.Fits(value, was):
			if c.agree++; fresh.wrote(name) && !describes.MatchString(name) {
				c.chosen++
			}
		default:
			mayBeDefault := old.written == nil && !fresh.wrote(name)
			if c.differ++; mayBeDefault || value.Kind() == plan.KindBool || describes.MatchString(name) {
				c.slight++
			}
		}
	}
	var kept, lost []mark
	has := leaves(fresh.values)
	for m := range old.marks {
		value := fresh.values.Field(m.argument)
		if fresh.marks[m] {
			kept = append(kept, m)
		} else if _, same := has[m]; !same && !value.IsEmpty() && !likeness.Fits(value, old.values.Field(m.argument)) && !describes.MatchString(m.place) {
			lost = append(lost, m)
		}
	}
	c.shared, c.otherMark = len(kept), len(lost) > 0
	c.sameName, c.otherName = old.isCalled(kept, lost, fresh)
	return c
}

// isCalled reports which of the marks are in the object's id, or failing that in
// what else the provider computes, such as an ARN.
func (s *side) isCalled(kept, lost []mark, fresh *side) (byKept, byLost bool) {
	const shortest = 3
	within := func(marks []mark, names plan.Value) bool {
		return slices.ContainsFunc(marks, func(m mark) bool {
			for name := range names.Scalars() {
				inside := len(m.text) >= shortest && strings.Contains(textOf(name), m.text)
				if inside || textOf(name) == m.text {
					return true
				}
			}
			return false
		})
	}
	id := s.values.Field("id")
	if byKept, byLost = within(kept, id), within(lost, id); byKept || byLost {
		return byKept && !byLost, byLost
	}
	computed := s.values.Map(func(step plan.Step, value plan.Value) plan.Value {
		isComputed := !s.wrote(step.Name)
		if s.written == nil {
			isComputed = fresh.values.Field(step.Name).Kind() == plan.KindUnknown
		}
		if isComputed && value.IsScalar() {
			return value
		}
		return plan.Value{}
	})
	byKept = within(kept, computed)
	return byKept, !byKept && within(lost, computed)
}

// likelihood is Maybe when the two share what sets them apart and differ otherwise,
// differ only slightly, or have nothing to compare.
func (c comparison) likelihood(old *side) facts.Answer {
	edits := c.differ - c.slight
	switch {
	case c.otherName:
		return facts.No
	case c.differ == 0 && c.agree > 0:
		return facts.Yes
	case edits == 0, c.sameName:
		return facts.Maybe
	case old.alone:
		// With no siblings, any text may be what all such objects have.
		return min(facts.Maybe, facts.AnswerOf(c.shared > 0 && edits == 1))
	}
	return min(facts.Maybe, facts.AnswerOf(c.shared > 0))
}

func (f *finder) sameObject(old, fresh *facts.Object) facts.Answer {
	before, after := f.census.before(old), f.census.after(fresh)
	c := compare(before, after)
	switch {
	case old.Type() != fresh.Type():
		return c.acrossTypes(before, after)
	case c.differ > 0 && writtenAlike(old, fresh):
		return facts.Maybe
	case c.shared == 0 && f.belongsToAnother(fresh):
		return facts.No
	}
	return c.likelihood(before)
}

// acrossTypes is likelihood for a type that may be the old one's successor.
func (c comparison) acrossTypes(old, fresh *side) facts.Answer {
	akin := akin(old.resourceType, fresh.resourceType, old.values.Keys(), fresh.values.Keys())
	sameLabel := old.name == fresh.name && c.differ == 0
	switch {
	case typeWords(old.resourceType)[0] != typeWords(fresh.resourceType)[0]:
		return facts.No
	case akin && c.shared > 0:
		return c.likelihood(old)
	case sameLabel && akin && c.chosen > 0, sameLabel && c.shared > 0 && c.chosen > 1:
		return facts.Maybe
	}
	return facts.No
}

// writtenAlike reports whether the two blocks are the same, so that the objects
// differ only because what they read has moved.
func writtenAlike(old, fresh *facts.Object) bool {
	return slices.ContainsFunc(old.Base.Readable(), func(r *facts.Revision) bool {
		was := old.In(r.Config)
		return was.Presence == config.Present && len(was.Names()) > 0 && facts.Differs(was.Arguments().Value, fresh.Now.Arguments().Value) == facts.No
	})
}

// belongsToAnother reports whether an argument that is not known yet sets the new
// object apart: it refers to a new object that takes no old one's place.
func (f *finder) belongsToAnother(fresh *facts.Object) bool {
	for _, read := range fresh.Now.Reads().Of(config.ReadsObject) {
		root := f.scene.Worlds.Change(read.Address)
		if root != nil && root.Action == plan.Create && root.After.Field(read.Name).Has(plan.KindUnknown) && !f.hasPredecessor(f.scene.Object(root)) {
			return true
		}
	}
	return false
}

func (f *finder) hasPredecessor(fresh *facts.Object) bool {
	has, known := f.succeeds[fresh]
	if !known {
		has = f.of[fresh.Change] != nil || slices.ContainsFunc(f.scene.Plan.Changes, func(change *plan.Change) bool {
			old := f.scene.Object(change)
			if change.Action != plan.Delete || old.ProviderName() != fresh.ProviderName() {
				return false
			}
			before, after := f.census.before(old), f.census.after(fresh)
			if old.Type() != fresh.Type() {
				return compare(before, after).acrossTypes(before, after) != facts.No
			}
			return compare(before, after).likelihood(before) != facts.No
		})
		f.succeeds[fresh] = has
	}
	return has
}
