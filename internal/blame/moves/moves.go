// Package moves finds the objects that somebody meant to keep: which deletion and
// which creation, here or elsewhere, are one object.
package moves

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Move says that a change comes from an object's new address.
type Move struct {
	// Sure is Yes or Maybe.
	Sure     facts.Answer
	Sentence string
	// Other is the other half in this plan, if there is one.
	Other    plan.Address
	Location config.Location
	// ByBase means that the plan alone does not show it.
	ByBase bool
}

type finder struct {
	scene *facts.Scene
	of    map[*plan.Change]*Move
	// distinct holds the objects whose siblings show that their module is another one.
	distinct map[*facts.Object]bool
	// succeeds tells whether a created object may take a deleted one's place.
	succeeds map[*facts.Object]bool
	census   census
	// listShifts holds the moved indexes of each counted list, by its two versions.
	listShifts map[[2]plan.Value]map[int]bool
}

// Find returns the plan's moves by change.
func Find(scene *facts.Scene) map[*plan.Change]*Move {
	f := &finder{
		scene: scene, of: map[*plan.Change]*Move{}, distinct: map[*facts.Object]bool{}, succeeds: map[*facts.Object]bool{},
		census: newCensus(scene), listShifts: map[[2]plan.Value]map[int]bool{},
	}
	var movable []*facts.Object
	for _, change := range scene.Plan.Changes {
		if o := scene.Object(change); change.Deposed == "" && o.OperatorFlag() == "" && o.Vanished() == nil {
			movable = append(movable, o)
		}
	}
	for _, find := range []func([]*facts.Object){f.findShifts, f.findCrossings, f.findTakeovers, f.findModuleRenames, f.findRenames, f.findAstray, f.findElsewhere} {
		find(movable)
	}
	return f.of
}

// free returns the objects with that action that are not accounted for yet.
func (f *finder) free(objects []*facts.Object, action plan.Action) []*facts.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *facts.Object) bool { return o.Change.Action != action || !f.isFree(o) })
}

func (f *finder) isFree(o *facts.Object) bool { return f.of[o.Change] == nil && !f.distinct[o] }

type pair struct{ old, fresh *facts.Object }

// findRenames pairs what is deleted with what is created, by value.
func (f *finder) findRenames(objects []*facts.Object) {
	deleted, fresh := related(f.free(objects, plan.Delete), f.free(objects, plan.Create))
	created := f.index(fresh)
	var certain, possible []pair
	for _, old := range deleted {
		for _, fresh := range f.candidatesFor(old, created) {
			switch f.sameObject(old, fresh) {
			case facts.Yes:
				certain = append(certain, pair{old, fresh})
			case facts.Maybe:
				possible = append(possible, pair{old, fresh})
			case facts.No:
			}
		}
	}
	for _, p := range slices.Concat(nearestFirst(f.pairOneToOne(nearest(certain))), nearestFirst(possible)) {
		f.suspect(p)
	}
}

// maxCandidates bounds the objects that one is compared with for want of a mark.
const maxCandidates = 50

// creations narrows the search for a partner.
type creations struct {
	byMark                           map[mark][]*facts.Object
	bySeat, byType, unmarked, byName map[string][]*facts.Object
}

func (f *finder) index(created []*facts.Object) creations {
	c := creations{
		byMark: map[mark][]*facts.Object{}, bySeat: map[string][]*facts.Object{}, byType: map[string][]*facts.Object{},
		unmarked: map[string][]*facts.Object{}, byName: map[string][]*facts.Object{},
	}
	for _, o := range created {
		marks := f.census.after(o).marks
		for m := range marks {
			c.byMark[m] = append(c.byMark[m], o)
		}
		if len(marks) == 0 {
			c.unmarked[o.Type()] = append(c.unmarked[o.Type()], o)
		}
		c.bySeat[seat(o)] = append(c.bySeat[seat(o)], o)
		c.byType[o.Type()], c.byName[o.Instance.Name] = append(c.byType[o.Type()], o), append(c.byName[o.Instance.Name], o)
	}
	return c
}

// candidatesFor looks beyond those that share a mark only if none of them is the same object for certain.
func (f *finder) candidatesFor(o *facts.Object, c creations) []*facts.Object {
	old := f.census.before(o)
	var lists [][]*facts.Object
	for _, m := range old.sortedMarks() {
		lists = append(lists, c.byMark[m])
	}
	marked := firstOfEach(lists...)
	if slices.ContainsFunc(marked, func(fresh *facts.Object) bool { return f.sameObject(o, fresh) == facts.Yes }) {
		return marked
	}
	return firstOfEach(append([][]*facts.Object{c.bySeat[seat(o)], c.byType[old.resourceType], c.unmarked[old.resourceType], c.byName[old.name]}, lists...)...)
}

func firstOfEach(lists ...[]*facts.Object) (found []*facts.Object) {
	for _, list := range lists {
		for _, o := range list[:min(len(list), maxCandidates)] {
			if !slices.Contains(found, o) {
				found = append(found, o)
			}
		}
	}
	return found
}

// pairOneToOne pairs those that have no rival, and returns the rest.
func (f *finder) pairOneToOne(pairs []pair) (rivalled []pair) {
	partners := map[*facts.Object]int{}
	for _, p := range pairs {
		partners[p.old]++
		partners[p.fresh]++
	}
	for _, p := range pairs {
		if partners[p.old] > 1 || partners[p.fresh] > 1 {
			rivalled = append(rivalled, p)
			continue
		}
		sentence := fmt.Sprintf("%s and %s have the same values, and no moved block joins them.", p.old.Change.Address, p.fresh.Change.Address)
		f.of[p.old.Change] = &Move{Sure: facts.Yes, Sentence: sentence, Other: p.fresh.Address, Location: p.fresh.Now.Location}
		f.of[p.fresh.Change] = &Move{Sure: facts.Yes, Sentence: sentence, Other: p.old.Address}
	}
	return rivalled
}

// suspect leaves both in doubt, unless one is paired for certain with another.
func (f *finder) suspect(p pair) {
	isPaired := func(o *facts.Object) bool { return f.of[o.Change] != nil && f.of[o.Change].Sure == facts.Yes }
	if isPaired(p.old) || isPaired(p.fresh) {
		return
	}
	for _, half := range []pair{p, {p.fresh, p.old}} {
		if f.of[half.old.Change] == nil {
			sentence := fmt.Sprintf("It may be the same object as %s, but their values do not settle that.", half.fresh.Change.Address)
			f.of[half.old.Change] = &Move{Sure: facts.Maybe, Sentence: sentence, Other: half.fresh.Address}
		}
	}
}
