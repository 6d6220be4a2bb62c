package auditlog

import (
	"reflect"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// change is what a write must have done to make one attribute differ.
type change struct {
	path  plan.Path
	moved bool
	// gained is in the object and not in the plan; lost is the reverse.
	gained, lost []part
}

// part is a scalar, or an element of a list of blocks, that only one side has.
type part struct {
	facts []fact
	// key is set for an entry of a map, which a request may remove by its key alone.
	key string
}

// fact is one scalar of a part.
type fact struct {
	words []string
	text  string
	// shared means that the other side has it too, in another element.
	shared bool
}

func changesOf(differences []Difference) (changes []change) {
	for _, d := range differences {
		if d.Planned.Has(plan.KindUnknown) || d.Found.Kind() == plan.KindSensitive {
			continue
		}
		var at leaf
		for _, step := range d.Path {
			if !step.IsIndex {
				at = at.below(step.Name)
			}
		}
		found, planned := decode(d.Found.AppendJSON(nil)), decode(d.Planned.AppendJSON(nil))
		changes = append(changes, change{path: d.Path, moved: d.Moved, gained: onlyIn(found, planned, at), lost: onlyIn(planned, found, at)})
	}
	return changes
}

// onlyIn returns the parts of one side that the other lacks.
func onlyIn(side, other any, at leaf) (parts []part) {
	other = opened(other)
	switch side := opened(side).(type) {
	case map[string]any:
		fields, _ := other.(map[string]any)
		for key, field := range side {
			parts = append(parts, onlyIn(field, fields[key], at.below(key))...)
		}
	case []any:
		elements, _ := other.([]any)
		if len(side) == 1 && len(elements) == 1 {
			return onlyIn(side[0], elements[0], at)
		}
		others := flatten(nil, other, at)
		for _, element := range side {
			if !slices.ContainsFunc(elements, func(e any) bool { return reflect.DeepEqual(e, element) }) {
				// A block's unset arguments are stored as zeros, which no request spells.
				parts = append(parts, partOf(slices.DeleteFunc(flatten(nil, element, at), isZero), others))
			}
		}
	default:
		p := partOf(flatten(nil, side, at), flatten(nil, other, at))
		if other == nil {
			p.key = at.key
		}
		parts = append(parts, p)
	}
	return slices.DeleteFunc(parts, func(p part) bool {
		return !slices.ContainsFunc(p.facts, func(f fact) bool { return !f.shared })
	})
}

func isZero(l leaf) bool { return l.text == "" || l.text == "0" || l.text == "false" }

func partOf(leaves, others []leaf) (p part) {
	for _, l := range leaves {
		shared := slices.ContainsFunc(others, func(o leaf) bool { return o.name == l.name && strings.EqualFold(o.text, l.text) })
		p.facts = append(p.facts, fact{words: nameWords(l), text: l.text, shared: shared})
	}
	return p
}

func nameWords(l leaf) []string { return without(wordsOf(l.name), fillers) }

// isMadeBy looks at the request alone: a response repeats what was there already.
func (c change) isMadeBy(e *event) bool {
	request := e.request.leaves()
	if !startsWithAny(e.action(), removeVerbs) {
		return slices.ContainsFunc(c.gained, func(p part) bool { return p.isIn(request) })
	}
	return slices.ContainsFunc(c.lost, func(p part) bool { return p.isIn(request) || p.isKeyIn(request) })
}

func (c change) isUndoneBy(e *event) bool { return change{gained: c.lost, lost: c.gained}.isMadeBy(e) }

// isIn reports whether the request holds, by name and value, something that sets
// the part apart, and gives no other value for the rest of it.
func (p part) isIn(request []leaf) bool {
	shown := false
	for _, f := range p.facts {
		held := false
		for _, l := range request {
			if !strings.EqualFold(l.text, f.text) {
				continue
			}
			held = true
			if !f.shared && f.isNamed(nameWords(l)) {
				shown = true
			}
		}
		if !held && slices.ContainsFunc(request, func(l leaf) bool { return overlap(f.words, nameWords(l)) }) {
			return false
		}
	}
	return shown
}

// isNamed takes a name with words added or left out: visibility_timeout_seconds is VisibilityTimeout.
func (f fact) isNamed(words []string) bool {
	return within(f.words, words) || within(words, f.words)
}

func (p part) isKeyIn(request []leaf) bool {
	return p.key != "" && slices.ContainsFunc(request, func(l leaf) bool {
		return l.text == p.key && slices.Contains(wordsOf(l.key), "key")
	})
}
