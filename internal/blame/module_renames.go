package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// maxNamesakes bounds the modules that one object is compared across.
const maxNamesakes = 50

// findModuleRenames pairs objects of one name in two modules. Their siblings
// speak for those that have too few values to compare.
func (m *moves) findModuleRenames(subjects []*subject) {
	created := map[string][]*subject{}
	name := func(s *subject) string { return s.instance.Resource() + s.instance.Key.String() }
	for _, s := range subjects {
		if s.change.Action == plan.Create && m.isFree(s) {
			created[name(s)] = append(created[name(s)], s)
		}
	}
	type between [2]string
	modules := func(pair [2]*subject) between {
		return between{pair[0].instance.Module.Prefix(), pair[1].instance.Module.Prefix()}
	}
	var pairs, edited [][2]*subject
	alike, unlike, named := map[between]bool{}, map[between]bool{}, map[between]bool{}
	for _, old := range subjects {
		if old.change.Action != plan.Delete || !m.isFree(old) || len(created[name(old)]) > maxNamesakes {
			continue
		}
		for _, fresh := range created[name(old)] {
			pair, c := [2]*subject{old, fresh}, compareObjects(old, fresh)
			key := modules(pair)
			alike[key], unlike[key], named[key] = alike[key] || c.agree > 0 && c.differ == 0, unlike[key] || c.otherName, named[key] || c.sameName
			if c.differ == 0 && !c.otherName {
				pairs = append(pairs, pair)
			} else if !c.otherName {
				edited = append(edited, pair)
			}
		}
	}
	var moved [][2]*subject
	var strangers []*subject
	for _, pair := range pairs {
		if key := modules(pair); unlike[key] && !named[key] {
			strangers = append(strangers, pair[:]...)
		} else if alike[key] {
			moved = append(moved, pair)
		}
	}
	rivalled := m.pairOneToOne(moved)
	renamed := map[between]bool{}
	for _, pair := range moved {
		renamed[modules(pair)] = renamed[modules(pair)] || m.of[pair[0].change] != nil
	}
	// In a module that was renamed, a namesake with other values may only be edited.
	for _, pair := range edited {
		if renamed[modules(pair)] {
			m.suspect(pair[0], pair[1])
		}
	}
	for _, s := range strangers {
		m.distinct[s] = !slices.ContainsFunc(rivalled, func(pair [2]*subject) bool { return slices.Contains(pair[:], s) })
	}
}
