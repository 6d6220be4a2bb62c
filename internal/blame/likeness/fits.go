package likeness

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// Fits reports whether an object's value is what a configuration's value asks
// for, in any spelling or order. What the configuration leaves unset, and what
// either side does not know, fits anything.
func Fits(written, actual plan.Value) bool { return fits(written, actual, false) }

// FitsExactly is Fits in the same spelling and order.
func FitsExactly(written, actual plan.Value) bool { return fits(written, actual, true) }

func fits(written, actual plan.Value, exact bool) bool {
	written, actual = Single(written), Single(actual)
	switch {
	case written.IsNull(), written.Kind() == plan.KindUnknown, actual.Kind() == plan.KindUnknown, actual.Kind() == plan.KindSensitive:
		return true
	case written.IsZero() && actual.IsZero():
		return written.IsScalar() == actual.IsScalar() || written.IsEmpty() || actual.IsNull()
	case written.Kind() == plan.KindObject:
		return actual.Kind() == plan.KindObject && !slices.ContainsFunc(written.Keys(), func(key string) bool {
			return key != jsonComment && !fits(written.Field(key), actual.Field(key), exact)
		})
	case written.Kind() == plan.KindList:
		return fitsList(written.Items(), actual.Items(), exact)
	case exact:
		return written.Text() == actual.Text()
	}
	return actual.IsScalar() && Relate(written, actual).Alike()
}

// jsonComment is the key of a comment in HCL's JSON syntax.
const jsonComment = "//"

func fitsList(written, actual []plan.Value, exact bool) bool {
	if slices.EqualFunc(written, actual, func(w, a plan.Value) bool { return fits(w, a, exact) }) {
		return true
	}
	if exact || len(written) != len(actual) {
		return false
	}
	written, actual = Unmatched(written, actual)
	for _, item := range written {
		at := slices.IndexFunc(actual, func(candidate plan.Value) bool { return fits(item, candidate, false) })
		if at < 0 {
			return false
		}
		actual = slices.Delete(actual, at, at+1)
	}
	return true
}

// Single unwraps a list of one object. Without the schema, a single nested
// block may be either.
func Single(value plan.Value) plan.Value {
	if items := value.Items(); value.Kind() == plan.KindList && len(items) == 1 && items[0].Kind() == plan.KindObject {
		return items[0]
	}
	return value
}
