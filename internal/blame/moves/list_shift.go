package moves

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// This file finds the shifts that the values hide, as when a name holds the
// index too or is edited as well, by the list that the count is the length of.

// shiftInLists marks a group's shift, and returns its first and last instance.
func (f *finder) shiftInLists(group []*facts.Object) []pair {
	shifted := slices.DeleteFunc(slices.Clone(group), func(o *facts.Object) bool { return !f.isInShiftedList(o) })
	resized := slices.ContainsFunc(shifted, (*facts.Object).ComesOrGoes)
	suffers := func(o *facts.Object) bool {
		if resized {
			return !o.ComesOrGoes()
		}
		return o.Change.Action == plan.Replace && !f.keepsMark(o)
	}
	if !slices.ContainsFunc(shifted, suffers) {
		return nil
	}
	for _, o := range shifted {
		if f.of[o.Change] == nil {
			f.of[o.Change] = &Move{Sure: facts.Yes, ByBase: true, Sentence: "The list that count goes over shifted, so each instance gets another one's element."}
		}
	}
	return []pair{{shifted[0], shifted[len(shifted)-1]}}
}

func (f *finder) isInShiftedList(o *facts.Object) bool {
	for _, revision := range o.Base.Readable() {
		was, now := o.In(revision.Config).CountedLists(), o.Now.CountedLists()
		for i := range min(len(was), len(now)) {
			moved := f.movedIndexes(was[i].List, now[i].List)
			index := min(was[i].Index, now[i].Index)
			if len(moved) == 0 {
				continue
			}
			if o.ComesOrGoes() || index < 0 || moved[index] {
				return true
			}
		}
	}
	return false
}

// movedIndexes is remembered, since all the instances of a block ask for the same two lists.
func (f *finder) movedIndexes(was, now plan.Value) map[int]bool {
	lists := [2]plan.Value{was, now}
	if f.listShifts[lists] == nil {
		f.listShifts[lists] = movedIndexes(was.Items(), now.Items())
	}
	return f.listShifts[lists]
}

// movedIndexes returns the indexes that an element leaves or comes to. An edited
// element is known by the values that set it apart in its list.
func movedIndexes(was, now []plan.Value) map[int]bool {
	had, has := marksOfElements(was), marksOfElements(now)
	inBoth := min(len(was), len(now))
	same := func(i int) bool { return i < inBoth && was[i].Equal(now[i]) }
	keepsMark := func(i int) bool { return i < inBoth && shareAny(had[i], has[i]) }
	stays := func(i int) bool { return same(i) || keepsMark(i) }
	left := map[mark][]int{}
	for i, item := range was {
		if !same(i) && !item.Has(plan.KindUnknown) {
			left[wholeOf(item)] = append(left[wholeOf(item)], i)
		}
		for m := range had[i] {
			if !stays(i) {
				left[m] = append(left[m], i)
			}
		}
	}
	moved := map[int]bool{}
	take := func(to int, m mark) {
		for _, from := range left[m] {
			moved[from], moved[to] = true, true
		}
		// One is enough for the next taker, which keeps a list of many equal elements linear.
		left[m] = left[m][:min(len(left[m]), 1)]
	}
	for i, item := range now {
		if !same(i) {
			take(i, wholeOf(item))
		}
		for m := range has[i] {
			if !stays(i) {
				take(i, m)
			}
		}
	}
	return moved
}

func wholeOf(element plan.Value) mark { return mark{text: element.String()} }

// marksOfElements returns, for each object in a list, the values that no other has.
func marksOfElements(elements []plan.Value) []map[mark]bool {
	counts := map[mark]int{}
	all := make([]map[mark]plan.Value, len(elements))
	for i, element := range elements {
		all[i] = leaves(element)
		for m := range all[i] {
			counts[m]++
		}
	}
	marks := make([]map[mark]bool, len(elements))
	for i := range elements {
		marks[i] = map[mark]bool{}
		for m := range all[i] {
			if counts[m] == 1 {
				marks[i][m] = true
			}
		}
	}
	return marks
}
