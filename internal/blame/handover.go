package blame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// findCrossings spots a moved block that sends an object to the wrong address:
// it is replaced there, and its values go to another object or come from one.
func (m *moves) findCrossings(subjects []*subject) {
	misplaced := func(s *subject) bool { return s.change.Action == plan.Replace && s.Plan.MovedFrom[s.address] != "" }
	if !slices.ContainsFunc(subjects, misplaced) {
		return
	}
	byType := map[string][]*subject{}
	for _, s := range subjects {
		if s.change.Action != plan.Update && m.isFree(s) {
			byType[s.resourceType()] = append(byType[s.resourceType()], s)
		}
	}
	for _, group := range byType {
		givers := newGiverIndex(group)
		for _, taker := range group {
			if giver := givers.giverFor(taker); giver != nil && (misplaced(taker) || misplaced(giver)) {
				m.handOver(giver, taker, "so a moved block names the wrong address")
			}
		}
	}
}

// findTakeovers spots an object that is destroyed at one address and made again,
// name and all, at another, where at least one of the two is a replacement.
func (m *moves) findTakeovers(subjects []*subject) {
	renamed := func(s *subject) bool { return s.change.Action == plan.Replace && s.movesName() }
	if !slices.ContainsFunc(subjects, renamed) {
		return
	}
	// takers is keyed by type, argument and value.
	takers := map[[3]string][]*subject{}
	for _, s := range subjects {
		if m.isFree(s) && (s.change.Action == plan.Create || renamed(s)) {
			for name, value := range s.change.After.Fields() {
				key := [3]string{s.resourceType(), name, value.Text()}
				takers[key] = append(takers[key], s)
			}
		}
	}
	for _, giver := range subjects {
		if giver.change.Action != plan.Delete && !renamed(giver) {
			continue
		}
		for name, value := range giver.change.Before.Fields() {
			if !identifies(name, value, giver.change.Before) || value.Equal(giver.change.After.Field(name)) {
				continue
			}
			for _, taker := range takers[[3]string{giver.resourceType(), name, value.Text()}] {
				if (renamed(giver) || renamed(taker)) && compareObjects(giver, taker).differ == 0 {
					m.handOver(giver, taker, "and no moved block joins them")
				}
			}
		}
	}
}

func (m *moves) handOver(giver, taker *subject, why string) {
	f := found(Unrequested, AddressChanged, OnPlan, fmt.Sprintf("%s gets the values that %s has, %s.", taker.change.Address, giver.appliedAddress(), why))
	m.of[taker.change], m.of[giver.change] = cmp.Or(m.of[taker.change], f), cmp.Or(m.of[giver.change], f)
}
