package moves

import (
	"cmp"
	"fmt"
	"maps"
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
		for _, p := range slices.Concat(f.shiftByValues(groups[group]), f.shiftInLists(groups[group])) {
			if p.fresh.Instance.Module.Prefix() != p.old.Instance.Module.Prefix() {
				shiftedCalls[callWithoutNumbers(p.fresh.Instance.Module)] = f.of[p.fresh.Change]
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

// shiftByValues marks a group's shift, and returns who takes whose values.
func (f *finder) shiftByValues(group []*facts.Object) (pairs []pair) {
	givers := f.givers(group)
	for _, taker := range group {
		if giver := givers.giverFor(taker); giver != nil {
			pairs = append(pairs, pair{giver, taker})
		}
	}
	if !slices.ContainsFunc(pairs, func(p pair) bool { return f.takesWhole(p.fresh, p.old) }) {
		return nil
	}
	if slices.ContainsFunc(pairs, f.passesIdentity) {
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !f.passesIdentity(p) })
	}
	sentence := fmt.Sprintf("The instances shifted: %s gets the values that %s has.", pairs[0].fresh.Change.Address, pairs[0].old.Change.Address)
	trades := f.trading(group)
	for _, o := range group {
		if o.ComesOrGoes() || trades(o) {
			f.of[o.Change] = &Move{Sure: facts.Yes, Sentence: sentence}
		}
	}
	for _, p := range pairs {
		f.of[p.old.Change] = cmp.Or(f.of[p.old.Change], &Move{Sure: facts.Yes, Sentence: sentence})
		f.of[p.fresh.Change] = &Move{Sure: facts.Yes, Sentence: sentence, Other: p.old.Address}
	}
	return pairs
}

// passesIdentity is false for an instance that stays what it was, and only gets a value that several have.
func (f *finder) passesIdentity(p pair) bool {
	return !f.keepsMark(p.fresh) || shareAny(f.census.after(p.fresh).marks, f.census.before(p.old).marks)
}

// trading spots the replacements that take part in a shift and are edited too: they keep none
// of their marks, and pass one on or get one. Any other has a reason of its own.
func (f *finder) trading(group []*facts.Object) func(*facts.Object) bool {
	had, have := map[mark]bool{}, map[mark]bool{}
	for _, o := range group {
		maps.Copy(had, f.census.before(o).marks)
		maps.Copy(have, f.census.after(o).marks)
	}
	return func(o *facts.Object) bool {
		if o.Change.Action == plan.Update || f.keepsMark(o) {
			return false
		}
		return shareAny(f.census.before(o).marks, have) || shareAny(f.census.after(o).marks, had)
	}
}

func shareAny(few, many map[mark]bool) bool {
	for m := range few {
		if many[m] {
			return true
		}
	}
	return false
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
