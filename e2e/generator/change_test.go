package generator

import (
	"maps"
	"slices"
)

// A valueChange makes a new value from an old one, and leaves the old one as it is.
type valueChange struct {
	text    string
	apply   func(any) any
	shrinks bool // an element goes
	shifts  bool // elements move to other indexes
}

func (s *story) drawChange(in *input) valueChange {
	word := s.fresh()
	switch in.value.(type) {
	case int:
		if s.chance(20) {
			return valueChange{text: "goes up by one", apply: func(v any) any { return v.(int) + 1 }}
		}
		return valueChange{text: "goes down by one", apply: func(v any) any { return v.(int) - 1 }}
	case []string:
		return pick(s, listChanges(word)...)
	case map[string]string:
		return pick(s, mapChanges(word, s.rng.IntN(2))...)
	}
	return valueChange{text: "becomes " + word, apply: func(any) any { return word }}
}

func listChanges(word string) []valueChange {
	on := func(change func([]string) []string) func(any) any {
		return func(v any) any { return change(slices.Clone(v.([]string))) }
	}
	return []valueChange{
		{text: "loses its first element", shrinks: true, shifts: true, apply: on(func(l []string) []string { return l[1:] })},
		{text: "loses its last element", shrinks: true, apply: on(func(l []string) []string { return l[:len(l)-1] })},
		{text: "ends in " + word + " instead", shrinks: true, apply: on(func(l []string) []string { return append(l[:len(l)-1], word) })},
		{text: "gains a" + word + " in front", shifts: true, apply: on(func(l []string) []string { return slices.Insert(l, 0, "a"+word) })},
	}
}

func mapChanges(word string, index int) []valueChange {
	on := func(change func(entries map[string]string, key string)) func(any) any {
		return func(v any) any {
			entries := maps.Clone(v.(map[string]string))
			change(entries, slices.Sorted(maps.Keys(entries))[index])
			return entries
		}
	}
	return []valueChange{
		{text: "has " + word + " in one entry", apply: on(func(m map[string]string, key string) { m[key] = word })},
		{text: "loses an entry", shrinks: true, apply: on(func(m map[string]string, key string) { delete(m, key) })},
		{text: "has the entry " + word + " for another", shrinks: true, apply: on(func(m map[string]string, key string) {
			delete(m, key)
			m[word] = word
		})},
	}
}
