package plantext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// flatLine is a line of Terraform 0.11 with the part of its key that is still to be followed.
type flatLine struct {
	*token
	key string
}

var (
	flatIndex = regexp.MustCompile(`^~?\d+$`)
	// nestedKey tells a path into blocks from a map key with dots in it.
	nestedKey = regexp.MustCompile(`^\w+\.(?:[#%]$|~?\d+(?:$|\.))`)
)

// unflatten rewrites the keys of Terraform 0.11, such as rule.1234.ports.0, as
// the tokens that later versions print.
func unflatten(tokens []*token) []*token {
	var nested []*token
	var lines []flatLine
	for _, t := range tokens {
		switch {
		case t.kind != flat:
			nested = append(nested, t)
		case t.opened() == nil:
			lines = append(lines, flatLine{t, t.name})
		}
	}
	return append(nested, flatFields(lines, false)...)
}

// flatGroups splits lines by the first step of their keys, in order of appearance.
func flatGroups(lines []flatLine, inMap bool) (names []string, groups map[string][]flatLine) {
	groups = map[string][]flatLine{}
	for _, l := range lines {
		name, rest, _ := strings.Cut(l.key, ".")
		if inMap && !nestedKey.MatchString(l.key) {
			name, rest = l.key, ""
		}
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], flatLine{l.token, rest})
	}
	return names, groups
}

func flatFields(lines []flatLine, inMap bool) []*token {
	var fields []*token
	names, groups := flatGroups(lines, inMap)
	for _, name := range names {
		field := flatValue(groups[name], false)
		field.name = name
		fields = append(fields, field)
	}
	return fields
}

// flatValue builds the value that lines describe.
func flatValue(lines []flatLine, inList bool) *token {
	var count *token
	var members []flatLine
	isList := true
	for _, l := range lines {
		step, _, _ := strings.Cut(l.key, ".")
		switch {
		case l.key == "":
			return flatLeaf(l.token)
		case l.givesCount():
			count = flatLeaf(l.token)
			isList = isList && l.key == "#"
		default:
			members = append(members, l)
			fitsList := step == "#" || flatIndex.MatchString(step)
			isList = isList && fitsList
		}
	}
	collection := &token{kind: flat, value: &term{shape: object}}
	if isList {
		collection.value = &term{shape: list, children: flatElements(members, count != nil && count.mark == changed)}
	} else {
		collection.value.children = flatFields(members, !inList)
	}
	if count != nil {
		applyCount(collection, count)
	}
	return collection
}

// givesCount tells the size of a list or a map from a key that is spelled like it.
func (l flatLine) givesCount() bool {
	if l.key != "#" && l.key != "%" {
		return false
	}
	nextCounts := l.next == nil || isCount(l.next)
	return isCount(l.value) && nextCounts
}

func isCount(t *term) bool {
	_, err := strconv.Atoi(t.value.Text())
	return err == nil || t.value.Text() == ""
}

// applyCount adds what the .# or .% line knows beyond the members.
func applyCount(collection, count *token) {
	collection.forces = count.forces
	switch {
	case orNull(count.sides().after).Kind() == plan.KindUnknown:
		collection.mark, collection.next = changed, &term{value: plan.Unknown()}
	case count.mark != changed:
	case isBlank(count.value) && isBlank(count.next):
		collection.mark = added
	default:
		collection.mark = changed
	}
}

func flatLeaf(t *token) *token {
	leaf := &token{kind: flat, value: t.value, next: t.next, forces: t.forces, mark: changed}
	if t.next == nil {
		leaf.mark = added
		leaf.value = interpolated(t.value)
		return leaf
	}
	leaf.next = interpolated(t.next)
	// Every replacement says so of its id.
	if t.name == "id" && leaf.next.value.Kind() == plan.KindUnknown {
		leaf.forces = false
	}
	if t.value.value.Equal(leaf.next.value) && !t.forces {
		leaf.mark, leaf.next = unmarked, nil
	}
	return leaf
}

var interpolation = regexp.MustCompile(`\$\{(?:[\w-]+\(|(?:var|local|module|data|[a-z0-9]+_\w+)\.)`)

// interpolated turns "${aws_vpc.main.id}", which 0.11 prints for a value that
// it cannot work out yet, into an unknown.
func interpolated(t *term) *term {
	if interpolation.MatchString(t.value.Text()) {
		return &term{value: plan.Unknown()}
	}
	return t
}

// flatElements builds a list. An element that is blank on one side is not on
// that side, unless it is a block that keeps its place and shows only some fields.
func flatElements(lines []flatLine, resized bool) []*token {
	var elements []*token
	names, groups := flatGroups(lines, false)
	for _, name := range names {
		e := flatValue(groups[name], true)
		isHash := len(name) > 4
		switch comes, goes := isNew(groups[name]), isGone(groups[name], isHash); {
		case !isHash && !resized && e.value.shape != scalar:
		case comes && !goes:
			e = oneSided(e, added)
		case goes && !comes:
			e = oneSided(e, removed)
		}
		e.kind = element
		elements = append(elements, e)
	}
	return elements
}

func oneSided(t *token, m mark) *token {
	t.mark = m
	if m == added && t.next != nil && t.value.shape == scalar {
		t.value = t.next
	}
	t.next = nil
	return t
}

func isNew(lines []flatLine) bool {
	return !slices.ContainsFunc(lines, func(l flatLine) bool {
		counts := strings.HasSuffix(l.key, "#") || strings.HasSuffix(l.key, "%")
		countedNone := counts && isBlank(l.value)
		return l.next != nil && !l.value.value.IsEmpty() && !countedNone
	})
}

// isGone allows for the zero values with which 0.11 fills a set's removed element.
func isGone(lines []flatLine, isHash bool) bool {
	return !slices.ContainsFunc(lines, func(l flatLine) bool {
		switch {
		case l.next == nil:
			return true
		case isHash:
			return !isBlank(l.next)
		}
		return !l.next.value.IsEmpty()
	})
}

func isBlank(t *term) bool {
	return t.value.IsEmpty() || t.value.Text() == "0" || t.value.Text() == "false"
}
