package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// shifting returns the known differences that make the change.
func (s *subject) shifting() []plan.Difference {
	return slices.DeleteFunc(slices.Clone(s.differences), func(d plan.Difference) bool {
		return d.After.Has(plan.KindUnknown) || d.After.IsZero() || d.MarksOnly || s.namesForcing() && !d.Forces
	})
}

// giverIndex finds the instances whose old value at a path is a given one.
type giverIndex struct {
	group   []*subject
	byValue map[string]map[string][]*subject
}

func newGiverIndex(group []*subject) *giverIndex {
	return &giverIndex{group: group, byValue: map[string]map[string][]*subject{}}
}

func valueKey(value plan.Value) string {
	if value = value.Reveal(); value.IsScalar() {
		// A link and its short form end alike.
		return lastSegment(value.Text())
	}
	return ""
}

func (g *giverIndex) with(path plan.Path, value plan.Value) []*subject {
	name := path.String()
	if g.byValue[name] == nil {
		g.byValue[name] = map[string][]*subject{}
		for _, s := range g.group {
			if !s.change.Before.IsNull() {
				key := valueKey(s.change.Before.At(path))
				g.byValue[name][key] = append(g.byValue[name][key], s)
			}
		}
	}
	return g.byValue[name][valueKey(value)]
}

// giverFor returns another instance that gives up all that taker gets.
func (g *giverIndex) giverFor(taker *subject) *subject {
	if taker.change.Action == plan.Create {
		return g.giverForNew(taker)
	}
	gets := taker.shifting()
	if len(gets) == 0 {
		return nil
	}
	for _, giver := range g.with(gets[0].Path, gets[0].After) {
		withheld := func(d plan.Difference) bool {
			return !givesUp(giver, d.Path, d.After) || likeness.Relate(d.Before.Reveal(), d.After.Reveal()).Alike()
		}
		if giver != taker && !slices.ContainsFunc(gets, withheld) {
			return giver
		}
	}
	return nil
}

func (g *giverIndex) giverForNew(taker *subject) *subject {
	for _, giver := range g.group {
		gives := giver.shifting()
		if len(gives) > 0 && !slices.ContainsFunc(gives, func(d plan.Difference) bool {
			return d.Before.IsZero() || !givesUp(giver, d.Path, taker.change.After.At(d.Path))
		}) && sameObject(giver, taker) == yes {
			return giver
		}
	}
	return nil
}

func givesUp(giver *subject, path plan.Path, value plan.Value) bool {
	value = value.Reveal()
	before, after := giver.change.Before.At(path).Reveal(), giver.change.After.At(path).Reveal()
	return !value.IsZero() && !value.Has(plan.KindSensitive) && !value.Has(plan.KindUnknown) && likeness.Fits(value, before) && !value.Equal(after)
}
