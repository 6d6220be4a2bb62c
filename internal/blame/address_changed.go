package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// moves holds the changes that come from an object's new address.
type moves struct {
	of map[*plan.Change]*Finding
	// distinct holds the objects whose siblings show that their module is another one.
	distinct map[*subject]bool
}

func (s *subject) addressChanged() *Finding { return s.moves.of[s.change] }

func findMoves(j *judge) *moves {
	m := &moves{of: map[*plan.Change]*Finding{}, distinct: map[*subject]bool{}}
	var movable []*subject
	for _, change := range j.Plan.Changes {
		s := j.subject(change)
		drift := j.Plan.Drift[s.address]
		if change.Deposed == "" && s.operatorRequest() == nil && (drift == nil || drift.Action != plan.Delete) {
			movable = append(movable, s)
		}
	}
	m.findShifts(movable)
	m.findCrossings(movable)
	m.findTakeovers(movable)
	m.findRenames(movable)
	return m
}

// findRenames pairs what is deleted with what is created, by value.
func (m *moves) findRenames(subjects []*subject) {
	m.findModuleRenames(subjects)
	created := map[string]*creations{}
	for _, s := range subjects {
		if s.change.Action == plan.Create && m.isFree(s) {
			if created[s.resourceType()] == nil {
				created[s.resourceType()] = &creations{byName: map[string][]*subject{}}
			}
			created[s.resourceType()].add(s)
		}
	}
	var certain, possible [][2]*subject
	for _, old := range subjects {
		if old.change.Action != plan.Delete || !m.isFree(old) || created[old.resourceType()] == nil {
			continue
		}
		for _, fresh := range created[old.resourceType()].candidatesFor(old) {
			switch sameObject(old, fresh) {
			case yes:
				certain = append(certain, [2]*subject{old, fresh})
			case maybe:
				possible = append(possible, [2]*subject{old, fresh})
			case no:
			}
		}
	}
	for _, pair := range slices.Concat(m.pairOneToOne(certain), possible) {
		m.suspect(pair[0], pair[1])
	}
}

func (m *moves) isFree(s *subject) bool { return m.of[s.change] == nil && !m.distinct[s] }

// pairOneToOne pairs those that have no rival, and returns the rest.
func (m *moves) pairOneToOne(pairs [][2]*subject) (rivalled [][2]*subject) {
	partners := map[*subject]int{}
	for _, pair := range pairs {
		partners[pair[0]]++
		partners[pair[1]]++
	}
	for _, pair := range pairs {
		if partners[pair[0]] == 1 && partners[pair[1]] == 1 {
			m.pair(pair[0], pair[1])
		} else {
			rivalled = append(rivalled, pair)
		}
	}
	return rivalled
}

// creations narrows the search for a partner by name, where objects have one.
type creations struct {
	byName  map[string][]*subject
	unnamed []*subject
}

func (c *creations) add(s *subject) {
	if name := s.change.After.Field("name"); name.IsScalar() {
		key := strings.ToLower(name.Text())
		c.byName[key] = append(c.byName[key], s)
	} else {
		c.unnamed = append(c.unnamed, s)
	}
}

func (c *creations) candidatesFor(old *subject) []*subject {
	name := strings.ToLower(old.change.Before.Field("name").Text())
	if short := lastSegment(name); short != name {
		return slices.Concat(c.byName[name], c.byName[short], c.unnamed)
	}
	return slices.Concat(c.byName[name], c.unnamed)
}

func lastSegment(link string) string { return link[strings.LastIndex(link, "/")+1:] }

func (m *moves) pair(old, fresh *subject) {
	sentence := fmt.Sprintf("%s and %s have the same values, and no moved block joins them.", old.change.Address, fresh.change.Address)
	m.of[old.change] = found(Unrequested, AddressChanged, OnPlan, sentence).involving(fresh.address).at(fresh.now.Location)
	m.of[fresh.change] = found(Unrequested, AddressChanged, OnPlan, sentence).involving(old.address)
}

// suspect leaves both unknown, unless one is paired for certain with another.
func (m *moves) suspect(old, fresh *subject) {
	paired := func(s *subject) bool { return m.of[s.change] != nil && m.of[s.change].Verdict == Unrequested }
	if paired(old) || paired(fresh) {
		return
	}
	if m.of[old.change] == nil {
		m.of[old.change] = ambiguousMove(fresh).involving(fresh.address)
	}
	if m.of[fresh.change] == nil {
		m.of[fresh.change] = ambiguousMove(old).involving(old.address)
	}
}

func ambiguousMove(other *subject) *Finding {
	sentence := fmt.Sprintf("It may be the same object as %s, but their values do not settle that.", other.change.Address)
	return undecided(OnPlan, sentence, "Add a moved block if it is the same object, or pass it with --approve.", AddressChanged, ConfigEdit)
}
