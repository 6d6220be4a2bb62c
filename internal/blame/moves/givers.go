package moves

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// shifting returns the known differences that make the change.
func shifting(o *facts.Object) []plan.Difference {
	return slices.DeleteFunc(slices.Clone(o.Differences), func(d plan.Difference) bool {
		incidental := o.NamesForcing() && !d.Forces
		return incidental || d.After.Has(plan.KindUnknown) || d.After.IsZero() || d.MarksOnly
	})
}

// giverIndex finds the instances whose old value at a path is a given one.
type giverIndex struct {
	*finder
	group   []*facts.Object
	byValue map[string]map[string][]*facts.Object
}

func (f *finder) givers(group []*facts.Object) *giverIndex {
	return &giverIndex{finder: f, group: group, byValue: map[string]map[string][]*facts.Object{}}
}

func valueKey(value plan.Value) string {
	if value = value.Reveal(); value.IsScalar() {
		// A link and its short form end alike.
		return value.Text()[strings.LastIndex(value.Text(), "/")+1:]
	}
	return ""
}

func (g *giverIndex) with(path plan.Path, value plan.Value) []*facts.Object {
	name := path.String()
	if g.byValue[name] == nil {
		g.byValue[name] = map[string][]*facts.Object{}
		for _, o := range g.group {
			if !o.Change.Before.IsNull() {
				key := valueKey(o.Change.Before.At(path))
				g.byValue[name][key] = append(g.byValue[name][key], o)
			}
		}
	}
	return g.byValue[name][valueKey(value)]
}

// giverFor returns another instance that gives up all that taker gets.
func (g *giverIndex) giverFor(taker *facts.Object) *facts.Object {
	if taker.Change.Action == plan.Create {
		return g.giverForNew(taker)
	}
	gets := shifting(taker)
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

func (g *giverIndex) giverForNew(taker *facts.Object) *facts.Object {
	for _, giver := range g.group {
		gives := shifting(giver)
		withheld := func(d plan.Difference) bool {
			return d.Before.IsZero() || !givesUp(giver, d.Path, taker.Change.After.At(d.Path))
		}
		if len(gives) > 0 && !slices.ContainsFunc(gives, withheld) && g.sameObject(giver, taker) == facts.Yes {
			return giver
		}
	}
	return nil
}

func givesUp(giver *facts.Object, path plan.Path, value plan.Value) bool {
	value = value.Reveal()
	before, after := giver.Change.Before.At(path).Reveal(), giver.Change.After.At(path).Reveal()
	return !value.IsZero() && !value.Has(plan.KindSensitive) && !value.Has(plan.KindUnknown) && likeness.Fits(value, before) && !value.Equal(after)
}
