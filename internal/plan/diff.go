package plan

import (
	"slices"
	"sync"
)

// Difference is one place at which a change's two sides differ.
type Difference struct {
	Path          Path
	Before, After Value
	// Forces means that the engine names this place as forcing the replacement.
	Forces bool
	// MarksOnly means that only the sensitive marks differ.
	MarksOnly bool
}

// Differences lists where an updated or replaced object differs. It goes into
// a list only where elements can be paired: when each side has one, or along
// a forcing path, because a set's order means nothing. It stops at a
// sensitive value, and hides both sides if either is hidden.
func (c *Change) Differences() []Difference {
	if c.Before.IsNull() || c.After.IsNull() {
		return nil
	}
	d := differs.Get().(*differ)
	defer differs.Put(d)
	d.forcing, d.found = c.Forcing, d.found[:0]
	d.fields(d.steps[:0], c.Before, c.After)
	for _, path := range c.Remarked {
		if !slices.ContainsFunc(d.found, func(found Difference) bool { return found.Path.Overlaps(path) }) {
			d.add(path, Sensitive(c.Before.At(path)), Sensitive(c.After.At(path)), true)
		}
	}
	return append([]Difference(nil), d.found...)
}

// NoteMarks fills Remarked. Call it before hiding more than the engine did.
func (c *Change) NoteMarks() {
	if c.Action != Update || c.Remarked != nil || neitherMarked(c.Before, c.After) {
		return
	}
	for _, d := range c.Differences() {
		if d.MarksOnly {
			c.Remarked = append(c.Remarked, d.Path)
		}
	}
}

type differ struct {
	forcing []Path
	found   []Difference
	// steps has room for the path to most places.
	steps [8]Step
}

// differs spares each list of differences its growth.
var differs = sync.Pool{New: func() any { return new(differ) }}

func (d *differ) fields(path Path, before, after Value) {
	if before.kind == KindObject && after.kind == KindObject && slices.Equal(before.Keys(), after.Keys()) {
		for i, key := range before.Keys() {
			d.compare(append(path, Attr(key)), before.items()[i], after.items()[i])
		}
		return
	}
	for _, key := range UnionKeys(before.unwrap(), after.unwrap()) {
		d.compare(append(path, Attr(key)), before.Field(key), after.Field(key))
	}
}

func (d *differ) compare(path Path, before, after Value) {
	switch {
	case before.Equal(after):
		if !sameMarks(before, after) && !before.IsNull() {
			d.add(path, Sensitive(before), Sensitive(after), true)
		}
	case before.kind == KindSensitive || after.kind == KindSensitive:
		d.add(path, hide(before), hide(after), false)
	case isMapOrNull(before) && isMapOrNull(after) && len(before.Keys())+len(after.Keys()) > 0:
		d.fields(path, before, after)
	case before.kind == KindList && after.kind == KindList && d.pairable(path, before, after):
		for i := range before.items() {
			d.compare(append(path, Index(i)), before.items()[i], after.items()[i])
		}
	case before.Has(KindSensitive) != after.Has(KindSensitive):
		d.add(path, hide(before), hide(after), false)
	default:
		d.add(path, before, after, false)
	}
}

func (d *differ) pairable(path Path, before, after Value) bool {
	if len(before.items()) != len(after.items()) || before.items()[0].kind != KindObject {
		return false
	}
	return len(before.items()) == 1 || slices.ContainsFunc(d.forcing, func(forcing Path) bool {
		return len(forcing) > len(path) && forcing.HasPrefix(path)
	})
}

func (d *differ) add(path Path, before, after Value, marksOnly bool) {
	d.found = append(d.found, Difference{
		Path: slices.Clone(path), Before: before, After: after, MarksOnly: marksOnly,
		Forces: !marksOnly && slices.ContainsFunc(d.forcing, path.Overlaps),
	})
}

func hide(v Value) Value {
	if v.IsNull() || v.unwrap().kind == KindUnknown {
		return v.unwrap()
	}
	return Sensitive(v)
}

func isMapOrNull(v Value) bool { return v.kind == KindObject || v.kind == KindNull }

func neitherMarked(a, b Value) bool { return !a.Has(KindSensitive) && !b.Has(KindSensitive) }

func sameMarks(a, b Value) bool {
	if a == b || neitherMarked(a, b) {
		return true
	}
	if a.kind == KindSensitive || b.kind == KindSensitive {
		return a.kind == b.kind
	}
	return len(a.items()) != len(b.items()) || slices.EqualFunc(a.items(), b.items(), sameMarks)
}
