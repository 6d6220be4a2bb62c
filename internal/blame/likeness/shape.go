package likeness

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Shape is how one value becomes another.
type Shape uint8

// The shapes, from the least difference to the most.
const (
	// Same takes null and every zero value for one.
	Same Shape = iota
	Reordered
	Respelled
	// Gained means that the second has all of the first, and more.
	Gained
	// Lost means that the first has all of the second, and more.
	Lost
	Swapped
	// Pending means that part of the second is known only after apply.
	Pending
)

// Relation is a Shape with the innermost values that show it best.
type Relation struct {
	Shape    Shape
	From, To plan.Value
	// Spelling says what Respelled values differ in.
	Spelling string
	// InDocument means that the difference is inside a JSON or YAML string.
	InDocument bool
	// ElementLost means that From is an element that a list loses.
	ElementLost bool
}

// Alike reports whether the two mean the same.
func (r Relation) Alike() bool { return r.Shape <= Respelled }

const documentLayout = "how the JSON or YAML is laid out"

// IsLayout reports whether the two differ only in white space that has no meaning to anybody.
func (r Relation) IsLayout() bool {
	isPadded := r.From.IsScalar() && strings.TrimSpace(r.From.Text()) == strings.TrimSpace(r.To.Text())
	return r.Spelling == documentLayout || isPadded
}

func (r Relation) with(other Relation) Relation {
	if other.Shape > r.Shape {
		r, other = other, r
	}
	if r.Shape == Lost && other.Shape == Gained {
		r.Shape = Swapped
	}
	return r
}

// Relate compares two values that have no sensitive marks.
func Relate(from, to plan.Value) Relation {
	r := Relation{From: from, To: to}
	switch {
	case to.Kind() == plan.KindUnknown:
		r.Shape = Pending
	case from.Equivalent(to), from.IsScalar() && to.IsScalar() && from.Text() == to.Text():
	case from.IsZero():
		if r.Shape = Gained; to.Has(plan.KindUnknown) {
			r.Shape = Pending
		}
	case to.IsZero():
		r.Shape = Lost
	case from.Kind() == plan.KindObject && to.Kind() == plan.KindObject:
		for _, key := range plan.UnionKeys(from, to) {
			r = r.with(Relate(from.Field(key), to.Field(key)))
		}
	case from.Kind() == plan.KindList && to.Kind() == plan.KindList:
		return relateLists(from, to)
	case from.IsScalar() && to.IsScalar():
		return relateScalars(from, to)
	case len(from.Items()) == 1 && from.Items()[0].Equal(to), len(to.Items()) == 1 && to.Items()[0].Equal(from):
		r.Shape, r.Spelling = Respelled, "writing one element with or without a list"
	default:
		r.Shape = Swapped
	}
	return r
}

func relateScalars(from, to plan.Value) Relation {
	if spelling, alike := Spelling(from.Text(), to.Text()); alike {
		return Relation{Shape: Respelled, From: from, To: to, Spelling: spelling}
	}
	if first, ok := Document(from); ok {
		if second, ok := Document(to); ok {
			r := Relate(first, second)
			if r.InDocument = true; r.Shape == Same {
				return Relation{Shape: Respelled, From: from, To: to, Spelling: documentLayout}
			}
			return r
		}
	}
	return Relation{Shape: Swapped, From: from, To: to}
}

// maxPairs bounds the search for respelled elements.
const maxPairs = 2500

func relateLists(from, to plan.Value) Relation {
	lost, gained := Unmatched(from.Items(), to.Items())
	r := Relation{Shape: Reordered, From: from, To: to}
	if len(lost)*len(gained) <= maxPairs {
		lost = slices.DeleteFunc(lost, func(old plan.Value) bool {
			for i, candidate := range gained {
				if inner := Relate(old, candidate); inner.Alike() {
					r, gained = r.with(inner), slices.Delete(gained, i, i+1)
					return true
				}
			}
			return false
		})
	}
	for i := range max(len(lost), len(gained)) {
		old, fresh := plan.List(lost...).At(plan.Path{plan.Index(i)}), plan.List(gained...).At(plan.Path{plan.Index(i)})
		inner := Relate(old, fresh)
		if inner.Shape == Same {
			// An element that is zero still counts.
			if inner.Shape = Gained; i >= len(gained) {
				inner.Shape = Lost
			}
		}
		inner.ElementLost = inner.ElementLost || i >= len(gained)
		r = r.with(inner)
	}
	return r
}

// RelateKnown is Relate that takes the unknown parts of a list's block for those of
// the old block that it otherwise fits. It stays Pending if they are all that differs.
func RelateKnown(from, to plan.Value) Relation {
	whole := Relate(from, to)
	if whole.Shape != Pending || to.Kind() != plan.KindList || len(from.Items())*len(to.Items()) > maxPairs {
		return whole
	}
	free := slices.Clone(from.Items())
	known := to.Map(func(_ plan.Step, block plan.Value) plan.Value {
		at := slices.IndexFunc(free, func(old plan.Value) bool { return block.Kind() == plan.KindObject && Fits(block, old) })
		if at < 0 {
			return block
		}
		old := free[at]
		free = slices.Delete(free, at, at+1)
		return old
	})
	if r := Relate(from, known); !r.Alike() {
		return r
	}
	return whole
}

// Unmatched returns the elements of each list that the other has no equivalent for.
func Unmatched(a, b []plan.Value) (onlyA, onlyB []plan.Value) {
	waiting := map[string]int{}
	keys := make([]string, len(b))
	for i, item := range b {
		keys[i] = identity(item)
		waiting[keys[i]]++
	}
	for _, item := range a {
		if key := identity(item); waiting[key] > 0 && !item.Has(plan.KindUnknown) && !item.Has(plan.KindSensitive) {
			waiting[key]--
		} else {
			onlyA = append(onlyA, item)
		}
	}
	for i, item := range slices.Backward(b) {
		if waiting[keys[i]] > 0 {
			waiting[keys[i]]--
			onlyB = append(onlyB, item)
		}
	}
	slices.Reverse(onlyB)
	return onlyA, onlyB
}

// identity is the same text for equivalent values.
func identity(value plan.Value) string {
	switch value.Kind() {
	case plan.KindObject:
		text := "{"
		for key, field := range value.Fields() {
			if !field.IsZero() {
				text += plan.Quote(key) + identity(field)
			}
		}
		return text + "}"
	case plan.KindList:
		var text strings.Builder
		for _, item := range value.Items() {
			text.WriteString(identity(item))
		}
		return "[" + text.String() + "]"
	}
	if value.IsScalar() {
		return plan.Quote(value.Text())
	}
	return value.String()
}

// HasNamedEntries reports whether a value is a list that serves as a map, as a container's env does.
func HasNamedEntries(value plan.Value) bool {
	if value.Kind() != plan.KindList || len(value.Items()) == 0 {
		return false
	}
	first := value.Items()[0]
	return first.Field("name").Text()+first.Field("key").Text() != "" && slices.Contains(first.Keys(), "value")
}
