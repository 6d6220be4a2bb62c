package blame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// findShifts spots numbered instances that take over one another's values,
// because an element was put into or taken out of a list.
func (m *moves) findShifts(subjects []*subject) {
	groups := map[string][]*subject{}
	var order []string
	for _, s := range subjects {
		if group, numbered := withoutNumbers(s.instance); numbered {
			if groups[group] == nil {
				order = append(order, group)
			}
			groups[group] = append(groups[group], s)
		}
	}
	shiftedCalls := map[string]*Finding{}
	for _, group := range order {
		for taker, giver := range m.shiftWithin(groups[group]) {
			if taker.instance.Module.Prefix() != giver.instance.Module.Prefix() {
				shiftedCalls[callWithoutNumbers(taker.instance.Module)] = m.of[taker.change]
			}
		}
	}
	// A module instance that goes or comes in a shift takes all its objects along.
	for _, s := range subjects {
		if m.of[s.change] != nil || s.change.Action != plan.Delete && s.change.Action != plan.Create {
			continue
		}
		for depth := range s.instance.Module {
			if shift := shiftedCalls[callWithoutNumbers(s.instance.Module[:depth+1])]; shift != nil {
				m.of[s.change] = found(Unrequested, AddressChanged, OnPlan, shift.Evidence[0])
			}
		}
	}
}

func isNumbered(key plan.Key) bool {
	_, err := strconv.Atoi(key.Name())
	return err == nil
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
func (m *moves) shiftWithin(group []*subject) map[*subject]*subject {
	takes := map[*subject]*subject{}
	givers := newGiverIndex(group)
	for _, taker := range group {
		if giver := givers.giverFor(taker); giver != nil {
			takes[taker] = giver
		}
	}
	// Values can pass between two updates by chance, but not a whole object.
	resized := slices.ContainsFunc(group, func(s *subject) bool { return s.change.Before.IsNull() || s.change.After.IsNull() })
	convincing := slices.ContainsFunc(group, func(s *subject) bool {
		return takes[s] != nil && (s.change.Action != plan.Update && (resized || !s.keepsName()) || takes[s].change.Action == plan.Delete || s.movesName())
	})
	if !convincing {
		return m.shiftInList(group)
	}
	var sentence string
	given := map[*subject]bool{}
	for _, s := range slices.Backward(group) {
		if giver := takes[s]; giver != nil {
			given[giver] = true
			sentence = fmt.Sprintf("The instances shifted: %s gets the values that %s has.", s.change.Address, giver.change.Address)
		}
	}
	for _, s := range group {
		if takes[s] != nil || given[s] || s.change.Action != plan.Update {
			m.of[s.change] = found(Unrequested, AddressChanged, OnPlan, sentence)
			if takes[s] != nil {
				m.of[s.change].Other = takes[s].address
			}
		}
	}
	return takes
}

// shiftInList marks a shift that the values hide, as when a name holds the
// index too, by the list that the count is the length of.
func (m *moves) shiftInList(group []*subject) map[*subject]*subject {
	first := group[0]
	for _, revision := range first.revisions() {
		was, now := first.was(revision.Config).CountedLists(), first.now.CountedLists()
		for i := range min(len(was), len(now)) {
			if !shifted(was[i].Items(), now[i].Items()) || !slices.ContainsFunc(group, func(s *subject) bool { return s.change.Action == plan.Replace }) {
				continue
			}
			for _, s := range group {
				m.of[s.change] = found(Unrequested, AddressChanged, OnBase, "The list that count goes over shifted, so each instance gets another one's element.")
			}
			return map[*subject]*subject{first: group[len(group)-1]}
		}
	}
	return nil
}

// shifted reports whether an element has left its index for another.
func shifted(was, now []plan.Value) bool {
	left := map[string]bool{}
	for i, item := range was {
		if (i >= len(now) || !item.Equal(now[i])) && !item.Has(plan.KindUnknown) {
			left[item.String()] = true
		}
	}
	for i, item := range now {
		if (i >= len(was) || !item.Equal(was[i])) && left[item.String()] {
			return true
		}
	}
	return false
}

func (s *subject) keepsName() bool {
	before := s.change.Before.Reveal()
	return slices.ContainsFunc(before.Keys(), func(name string) bool {
		return identifies(name, before.Field(name), before) && before.Field(name).Equal(s.change.After.Field(name))
	})
}

func (s *subject) movesName() bool {
	return slices.ContainsFunc(s.shifting(), func(d plan.Difference) bool {
		return identifies(d.Path.Root(), d.Before.Reveal(), s.change.Before.Reveal())
	})
}
