package secret

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// addCounterparts notes each text that takes a secret's place on the other side.
// It reports whether one was new.
func (s *Set) addCounterparts(one, other plan.Value) (found bool) {
	switch {
	case !one.Has(plan.KindSensitive):
	case one.Kind() == plan.KindSensitive:
		if other.Kind() != plan.KindString || len(other.Text()) < minInside || s.whole[other.Text()] {
			return false
		}
		s.Add(other.Text())
		return true
	case one.Kind() == plan.KindObject:
		for key, item := range one.Fields() {
			found = s.addCounterparts(item, other.Field(key)) || found
		}
	case len(one.Items()) == 1 && len(other.Items()) == 1:
		// The elements of a longer list may be a set's, and cannot be paired.
		return s.addCounterparts(one.Items()[0], other.Items()[0])
	}
	return found
}

// HideAt marks a place as sensitive on both sides of a change.
func HideAt(change *plan.Change, path plan.Path) {
	change.NoteMarks()
	change.Hide(func(side plan.Value) plan.Value { return markAt(side, path) })
}

func markAt(value plan.Value, path plan.Path) plan.Value {
	switch {
	case value.IsEmpty(), value.Kind() == plan.KindUnknown:
		return value
	case len(path) == 0:
		return plan.Sensitive(value)
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value {
		if step != path[0] {
			return item
		}
		return markAt(item, path[1:])
	})
}

// payloads names the maps in which a Kubernetes object keeps its content.
var payloads = []string{"data", "stringData", "binaryData"}

// hidePayloads marks the content of a Secret that an argument spells as a free-form
// object, where no schema marks it. Plan text leaves out the kind, so there any counts.
func hidePayloads(object plan.Value, kindShown bool) plan.Value {
	return object.Map(func(_ plan.Step, argument plan.Value) plan.Value {
		kind := argument.Field("kind")
		mayBeSecret := !kindShown && kind.IsNull()
		if !mayBeSecret && kind.Text() != "Secret" {
			return argument
		}
		for _, name := range payloads {
			for _, key := range argument.Field(name).Keys() {
				argument = markAt(argument, plan.Path{plan.Attr(name), plan.Attr(key)})
			}
		}
		return argument
	})
}

// Places lists where a value is marked as sensitive.
func Places(value plan.Value) (paths []plan.Path) {
	if value.Kind() == plan.KindSensitive {
		return []plan.Path{{}}
	}
	for i, item := range value.Items() {
		step := plan.Index(i)
		if value.Kind() == plan.KindObject {
			step = plan.Attr(value.Keys()[i])
		}
		for _, inner := range Places(item) {
			paths = append(paths, slices.Concat(plan.Path{step}, inner))
		}
	}
	return paths
}
