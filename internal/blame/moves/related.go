package moves

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
)

// related leaves out the objects that have no possible partner by type or name. Comparing
// values takes a census of the whole type, which is most of the work on a large plan.
func related(deleted, created []*facts.Object) (old, fresh []*facts.Object) {
	oldKinds, freshKinds := kindsOf(deleted), kindsOf(created)
	return oldKinds.meeting(freshKinds, deleted), freshKinds.meeting(oldKinds, created)
}

// kinds is what some objects have of types and names.
type kinds struct {
	// attributes holds, by type, each distinct list of attributes.
	attributes map[string][][]string
	names      map[string]bool
}

func kindsOf(objects []*facts.Object) kinds {
	k := kinds{map[string][][]string{}, map[string]bool{}}
	for _, o := range objects {
		values := o.Change.Before
		if values.IsNull() {
			values = o.Change.After
		}
		keys := values.Reveal().Keys()
		if !slices.ContainsFunc(k.attributes[o.Type()], func(known []string) bool { return slices.Equal(known, keys) }) {
			k.attributes[o.Type()] = append(k.attributes[o.Type()], keys)
		}
		k.names[o.Instance.Name] = true
	}
	return k
}

// meeting returns those of k's objects that may be one of the other's.
func (k kinds) meeting(other kinds, objects []*facts.Object) []*facts.Object {
	meets := map[string]bool{}
	for own := range k.attributes {
		for theirs := range other.attributes {
			meets[own] = meets[own] || k.isAkin(own, other, theirs)
		}
	}
	return slices.DeleteFunc(objects, func(o *facts.Object) bool { return !meets[o.Type()] && !other.names[o.Instance.Name] })
}

func (k kinds) isAkin(own string, other kinds, theirs string) bool {
	for _, attributes := range k.attributes[own] {
		if slices.ContainsFunc(other.attributes[theirs], func(others []string) bool { return akin(own, theirs, attributes, others) }) {
			return true
		}
	}
	return false
}

var typeVersion = regexp.MustCompile(`_v\d\w*$`)

func typeWords(resourceType string) []string {
	return strings.Split(typeVersion.ReplaceAllString(resourceType, ""), "_")
}

// akin reports whether one type may be the other's successor, by their names or their attributes.
func akin(one, other string, attributes, others []string) bool {
	words, otherWords := typeWords(one), typeWords(other)
	return isWithin(words, otherWords) || isWithin(otherWords, words) || mostlyShare(attributes, others)
}

func isWithin(few, many []string) bool {
	return !slices.ContainsFunc(few, func(word string) bool { return !slices.Contains(many, word) })
}

// mostlyShare reports whether two types have nearly the same attributes.
func mostlyShare(a, b []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(a), func(name string) bool { return !slices.Contains(b, name) }))
	const fewest = 5
	return shared >= fewest && 5*shared >= 4*max(len(a), len(b))
}
