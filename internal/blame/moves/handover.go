package moves

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// findCrossings spots a moved block that sends an object to the wrong address:
// it is replaced there, and its values go to another object or come from one.
func (f *finder) findCrossings(objects []*facts.Object) {
	misplaced := func(o *facts.Object) bool {
		return o.Change.Action == plan.Replace && f.scene.Plan.MovedFrom[o.Address] != ""
	}
	if !slices.ContainsFunc(objects, misplaced) {
		return
	}
	byType := map[string][]*facts.Object{}
	for _, o := range objects {
		if o.Change.Action != plan.Update && f.isFree(o) {
			byType[o.Type()] = append(byType[o.Type()], o)
		}
	}
	for _, group := range byType {
		givers := f.givers(group)
		for _, taker := range group {
			if giver := givers.giverFor(taker); giver != nil && slices.ContainsFunc([]*facts.Object{taker, giver}, misplaced) {
				f.handOver(giver, taker, "so a moved block names the wrong address")
			}
		}
	}
}

// findTakeovers spots an object that is destroyed at one address and made again,
// marks and all, at another, where at least one of the two is a replacement.
func (f *finder) findTakeovers(objects []*facts.Object) {
	replaced := f.free(objects, plan.Replace)
	givers, takers := slices.Concat(replaced, f.free(objects, plan.Delete)), slices.Concat(replaced, f.free(objects, plan.Create))
	if len(replaced) == 0 || len(givers)+len(takers) == 2 {
		return
	}
	// Most replacements keep what they are called, so their values are looked at first.
	taken := map[mark][]*facts.Object{}
	for _, taker := range takers {
		changes := func(name string) bool {
			value := taker.Change.After.Field(name)
			return value.Kind() != plan.KindUnknown && value != taker.Change.Before.Field(name)
		}
		had := leavesIn(taker.Change.Before, changes)
		for m := range leavesIn(taker.Change.After, changes) {
			if _, kept := had[m]; !kept {
				taken[m] = append(taken[m], taker)
			}
		}
	}
	arguments := map[string]bool{}
	for m := range taken {
		arguments[m.argument] = true
	}
	var possible []pair
	for _, giver := range givers {
		for m := range leavesIn(giver.Change.Before, func(name string) bool { return arguments[name] }) {
			for _, taker := range taken[m][:min(len(taken[m]), maxCandidates)] {
				switch f.takesOver(giver, taker, m) {
				case facts.Yes:
					f.handOver(giver, taker, "and no moved block joins them")
				case facts.Maybe:
					possible = append(possible, pair{giver, taker})
				case facts.No:
				}
			}
		}
	}
	slices.SortFunc(possible, func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.old.Address, b.old.Address), cmp.Compare(a.fresh.Address, b.fresh.Address))
	})
	for _, p := range possible {
		f.suspectTakeover(p)
	}
}

// takesOver is Maybe for an object that would be edited on its way, if neither of the two keeps a mark.
func (f *finder) takesOver(giver, taker *facts.Object, m mark) facts.Answer {
	isRename := giver.Change.Action == plan.Delete && taker.Change.Action == plan.Create
	if isRename || giver.Type() != taker.Type() {
		return facts.No
	}
	before, after := f.census.before(giver), f.census.after(taker)
	if !before.marks[m] || !after.marks[m] {
		return facts.No
	}
	switch c := compare(before, after); {
	case c.differ == 0:
		return facts.Yes
	case f.keepsMark(giver), f.keepsMark(taker):
		return facts.No
	default:
		return min(facts.Maybe, c.likelihood(before))
	}
}

func (f *finder) suspectTakeover(p pair) {
	sentence := fmt.Sprintf("%s gets what sets %s apart, and other values too, so the object may only have changed its address.", p.fresh.Change.Address, p.old.Change.Address)
	move := &Move{Sure: facts.Maybe, Sentence: sentence}
	f.of[p.fresh.Change], f.of[p.old.Change] = cmp.Or(f.of[p.fresh.Change], move), cmp.Or(f.of[p.old.Change], move)
}

func (f *finder) handOver(giver, taker *facts.Object, why string) {
	move := &Move{Sure: facts.Yes, Sentence: fmt.Sprintf("%s gets the values that %s has, %s.", taker.Change.Address, giver.AppliedAddress(), why)}
	f.of[taker.Change], f.of[giver.Change] = cmp.Or(f.of[taker.Change], move), cmp.Or(f.of[giver.Change], move)
}
