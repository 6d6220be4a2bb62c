package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// findShifts spots numbered instances that take over one another's values,
// because an element was put into or taken out of a list.
func (f *finder) findShifts(objects []*facts.Object) {
	groups := map[string][]*facts.Object{}
	var order []string
	for _, o := range objects {
		if group, numbered := withoutNumbers(o.Instance); numbered {
			if groups[group] == nil {
				order = append(order, group)
			}
			groups[group] = append(groups[group], o)
		}
	}
	shiftedCalls := map[string]*Move{}
	for _, group := range order {
		for taker, giver := range f.shiftWithin(groups[group]) {
			if taker.Instance.Module.Prefix() != giver.Instance.Module.Prefix() {
				shiftedCalls[callWithoutNumbers(taker.Instance.Module)] = f.of[taker.Change]
			}
		}
	}
	// A module instance that goes or comes in a shift takes all its objects along.
	for _, o := range objects {
		if f.of[o.Change] != nil || !o.ComesOrGoes() {
			continue
		}
		for depth := range o.Instance.Module {
			if shift := shiftedCalls[callWithoutNumbers(o.Instance.Module[:depth+1])]; shift != nil {
				f.of[o.Change] = &Move{Sure: facts.Yes, Sentence: shift.Sentence, ByBase: shift.ByBase}
			}
		}
	}
}

func isNumbered(key plan.Key) bool {
	_, numbered := plan.Key(key.Name()).Index()
	return numbered
}

func callWithoutNumbers(path plan.ModulePath) string {
	var b strings.Builder
	for _, call := range path {
		if b.WriteString(call.Name + "."); !isNumbered(call.Key) {
			b.WriteString(string(call.Key))
		}
	}
	return b.String()
}

func withoutNumbers(instance plan.Instance) (group string, numbered bool) {
	path := append(slices.Clone(instance.Module), plan.Call{Name: instance.Resource(), Key: instance.Key})
	return callWithoutNumbers(path), slices.ContainsFunc(path, func(call plan.Call) bool { return isNumbered(call.Key) })
}

// shiftWithin marks a group's shift, and returns who takes whose values.
func (f *finder) shiftWithin(group []*facts.Object) map[*facts.Object]*facts.Object {
	takes := map[*facts.Object]*facts.Object{}
	givers := f.givers(group)
	for _, taker := range group {
		if giver := givers.giverFor(taker); giver != nil {
			takes[taker] = giver
		}
	}
	if !slices.ContainsFunc(group, func(o *facts.Object) bool { return takes[o] != nil && f.takesWhole(o, takes[o]) }) {
		return f.shiftInList(group)
	}
	var sentence string
	given := map[*facts.Object]bool{}
	for _, o := range slices.Backward(group) {
		if giver := takes[o]; giver != nil {
			given[giver] = true
			sentence = fmt.Sprintf("The instances shifted: %s gets the values that %s has.", o.Change.Address, giver.Change.Address)
		}
	}
	for _, o := range group {
		if takes[o] != nil || given[o] || o.Change.Action != plan.Update {
			f.of[o.Change] = &Move{Sure: facts.Yes, Sentence: sentence}
			if takes[o] != nil {
				f.of[o.Change].Other = takes[o].Address
			}
		}
	}
	return takes
}

// takesWhole reports whether an instance takes another one's place. Values can
// pass between two by chance, while each stays what it was.
func (f *finder) takesWhole(taker, giver *facts.Object) bool {
	switch {
	case giver.Change.Action == plan.Delete, taker.Change.Action == plan.Create:
		return true
	case taker.Change.Action == plan.Update && !taker.HasSources():
		// All that is computed stays in an update, and looks like a mark.
		return false
	}
	return !f.keepsMark(taker)
}

func (f *finder) keepsMark(o *facts.Object) bool {
	had := leaves(o.Change.Before)
	for m := range f.census.after(o).marks {
		if _, kept := had[m]; kept {
			return true
		}
	}
	return false
}

// shiftInList marks a shift that the values hide, as when a name holds the
// index too, by the list that the count is the length of.
func (f *finder) shiftInList(group []*facts.Object) map[*facts.Object]*facts.Object {
	first, resized := group[0], slices.ContainsFunc(group, (*facts.Object).ComesOrGoes)
	suffers := func(o *facts.Object) bool {
		if resized {
			return !o.ComesOrGoes()
		}
		return o.Change.Action == plan.Replace && !f.keepsMark(o)
	}
	for _, revision := range first.Base.Readable() {
		was, now := first.In(revision.Config).CountedLists(), first.Now.CountedLists()
		for i := range min(len(was), len(now)) {
			if !shifted(was[i].Items(), now[i].Items()) || !slices.ContainsFunc(group, suffers) {
				continue
			}
			for _, o := range group {
				f.of[o.Change] = &Move{Sure: facts.Yes, ByBase: true, Sentence: "The list that count goes over shifted, so each instance gets another one's element."}
			}
			return map[*facts.Object]*facts.Object{first: group[len(group)-1]}
		}
	}
	return nil
}

// shifted reports whether an element has left its index for another.
func shifted(was, now []plan.Value) bool {
	stays := func(i int) bool { return i < min(len(was), len(now)) && was[i].Equal(now[i]) }
	left := map[string]bool{}
	for i, item := range was {
		if !stays(i) && !item.Has(plan.KindUnknown) {
			left[item.String()] = true
		}
	}
	for i, item := range now {
		if !stays(i) && left[item.String()] {
			return true
		}
	}
	return false
}
