package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// moves holds the changes that come from an object's new address.
type moves struct {
	of map[*plan.Change]*Finding
}

func (s *subject) addressChanged() *Finding { return s.moves.of[s.change] }

func findMoves(j *judge) *moves {
	m := &moves{of: map[*plan.Change]*Finding{}}
	var movable []*subject
	for _, change := range j.Plan.Changes {
		s := j.subject(change)
		drift := j.Plan.Drift[s.address]
		if change.Deposed == "" && s.operatorRequest() == nil && (drift == nil || drift.Action != plan.Delete) {
			movable = append(movable, s)
		}
	}
	m.findShifts(movable)
	m.findRenames(movable)
	return m
}

// findRenames pairs what is deleted with what is created, by value.
func (m *moves) findRenames(subjects []*subject) {
	created := map[string]*creations{}
	for _, s := range subjects {
		if s.change.Action == plan.Create && m.of[s.change] == nil {
			if created[s.resourceType()] == nil {
				created[s.resourceType()] = &creations{byName: map[string][]*subject{}}
			}
			created[s.resourceType()].add(s)
		}
	}
	matches := map[*subject][]*subject{}
	for _, old := range subjects {
		if old.change.Action != plan.Delete || m.of[old.change] != nil || created[old.resourceType()] == nil {
			continue
		}
		for _, fresh := range created[old.resourceType()].candidatesFor(old) {
			switch sameObject(old, fresh) {
			case yes:
				matches[old], matches[fresh] = append(matches[old], fresh), append(matches[fresh], old)
			case maybe:
				m.suspect(old, fresh)
			}
		}
	}
	for one, others := range matches {
		other := others[0]
		if len(others) > 1 || len(matches[other]) > 1 {
			m.of[one.change] = ambiguousMove(other)
		} else if one.change.Action == plan.Delete {
			m.pair(one, other)
		}
	}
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
	if _, short, isPath := cutLast(name, "/"); isPath {
		return slices.Concat(c.byName[name], c.byName[short], c.unnamed)
	}
	return slices.Concat(c.byName[name], c.unnamed)
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	return text[:max(at, 0)], text[at+1:], at >= 0
}

func (m *moves) pair(old, fresh *subject) {
	sentence := fmt.Sprintf("%s and %s have the same values, and no moved block joins them.", old.change.Address, fresh.change.Address)
	m.of[old.change] = found(Unrequested, AddressChanged, OnPlan, sentence).involving(fresh.address).at(fresh.now.Location)
	m.of[fresh.change] = found(Unrequested, AddressChanged, OnPlan, sentence).involving(old.address)
}

func (m *moves) suspect(old, fresh *subject) {
	if m.of[old.change] == nil {
		m.of[old.change] = ambiguousMove(fresh).involving(fresh.address)
	}
}

func ambiguousMove(other *subject) *Finding {
	sentence := fmt.Sprintf("It may be the same object as %s, but their values do not settle that.", other.change.Address)
	return undecided(OnPlan, sentence, "Add a moved block if it is the same object, or pass it with --approve.", AddressChanged, ConfigEdit)
}

// sameObject compares what is deleted with what is created. It is maybe when
// they share a name and differ otherwise, or have nothing to compare.
func sameObject(old, fresh *subject) answer {
	before, after := old.change.Before.Reveal(), fresh.change.After.Reveal()
	agree, differ, named := 0, 0, false
	for name, value := range after.Fields() {
		switch was := before.Field(name); {
		case value.Kind() == plan.KindUnknown || value.Kind() == plan.KindSensitive || value.IsZero() && (was.IsZero() || value.IsNull()):
		case likeness.Fits(value, was):
			agree++
			named = named || identifies(name, value, before)
		case identifies(name, was, before):
			return no
		default:
			differ++
		}
	}
	switch {
	case differ == 0 && agree > 0 && !renamedOnPurpose(old, fresh):
		return yes
	case named, differ == 0 && !renamedOnPurpose(old, fresh):
		return maybe
	}
	return no
}

// renamedOnPurpose reports whether a configured argument that is not known yet
// tells the two apart: it refers to another object than the deleted one did.
func renamedOnPurpose(old, fresh *subject) bool {
	for _, read := range fresh.now.Reads().Of(config.ReadsObject) {
		root := fresh.Worlds.Change(read.Address)
		if root == nil || root.Action != plan.Create || !root.After.Field(read.Name).Has(plan.KindUnknown) {
			continue
		}
		if !slices.ContainsFunc(old.Plan.Changes, func(c *plan.Change) bool {
			return c.Action == plan.Delete && c.Type == root.Type && likeness.Fits(root.After.Field("name").Reveal(), c.Before.Field("name").Reveal())
		}) {
			return true
		}
	}
	return false
}

// identifies reports whether an attribute is the object's own name.
func identifies(name string, value, object plan.Value) bool {
	id, text := object.Field("id").Text(), value.Text()
	return value.Kind() == plan.KindString && text != "" &&
		(name == "name" || name == "identifier" || name == "filename" || id == text || strings.HasSuffix(id, "/"+text) || strings.HasSuffix(id, ":"+text))
}
