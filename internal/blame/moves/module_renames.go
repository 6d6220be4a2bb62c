package moves

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// kinship is what the namesakes in two modules show, taken together.
type kinship struct{ alike, unlike, marked, renamed bool }

// findModuleRenames pairs objects of one name in two modules. Their siblings
// speak for those that have too few values to compare.
func (f *finder) findModuleRenames(objects []*facts.Object) {
	created := map[string][]*facts.Object{}
	name := func(o *facts.Object) string { return o.Instance.Resource() + o.Instance.Key.String() }
	for _, o := range f.free(objects, plan.Create) {
		created[name(o)] = append(created[name(o)], o)
	}
	kinships := map[[2]string]*kinship{}
	between := func(p pair) *kinship {
		key := [2]string{p.old.Instance.Module.Prefix(), p.fresh.Instance.Module.Prefix()}
		if kinships[key] == nil {
			kinships[key] = &kinship{}
		}
		return kinships[key]
	}
	var equal, edited []pair
	for _, old := range f.free(objects, plan.Delete) {
		if len(created[name(old)]) > maxCandidates {
			continue
		}
		for _, fresh := range created[name(old)] {
			p, before := pair{old, fresh}, f.census.before(old)
			c, k := compare(before, f.census.after(fresh)), between(p)
			switch likelihood := c.likelihood(before); {
			case c.differ == 0:
				equal, k.alike, k.marked = append(equal, p), k.alike || c.agree > 0, k.marked || c.shared > 0
			case likelihood == facts.No && c.otherMark:
				k.unlike = true
			default:
				edited, k.marked = append(edited, p), k.marked || c.sameName
			}
		}
	}
	var moved []pair
	var strangers []*facts.Object
	for _, p := range equal {
		if k := between(p); k.unlike && !k.marked {
			strangers = append(strangers, p.old, p.fresh)
		} else if k.alike {
			moved = append(moved, p)
		}
	}
	rivalled := f.pairOneToOne(moved)
	for _, p := range moved {
		between(p).renamed = between(p).renamed || f.of[p.old.Change] != nil
	}
	// In a module that was renamed, a namesake with other values may only be edited.
	for _, p := range edited {
		if between(p).renamed {
			f.suspect(p)
		}
	}
	for _, o := range strangers {
		f.distinct[o] = !slices.ContainsFunc(rivalled, func(p pair) bool { return p.old == o || p.fresh == o })
	}
}
