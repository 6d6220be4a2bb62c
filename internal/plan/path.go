package plan

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Step is one step into a value: an attribute or map key, or a list index.
type Step struct {
	Name    string
	Index   int
	IsIndex bool
}

// Attr returns the step to an attribute or map key.
func Attr(name string) Step { return Step{Name: name} }

// Index returns the step to a list element.
func Index(i int) Step { return Step{Index: i, IsIndex: true} }

// Path leads from an object to a value inside it.
type Path []Step

// Append returns a longer path that shares nothing with p.
func (p Path) Append(steps ...Step) Path { return slices.Concat(p, steps) }

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Overlaps reports whether one of the paths holds the other.
func (p Path) Overlaps(other Path) bool { return p.HasPrefix(other) || other.HasPrefix(p) }

// Root returns the top-level attribute's name.
func (p Path) Root() string {
	if len(p) == 0 {
		return ""
	}
	return p[0].Name
}

// LastName returns the name of the last step that has one.
func (p Path) LastName() string {
	for _, step := range slices.Backward(p) {
		if !step.IsIndex {
			return step.Name
		}
	}
	return ""
}

// String spells the path as HCL does: oidc[0].labels["a.b"].
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case !isIdentifier(step.Name):
			b.WriteString("[" + Quote(step.Name) + "]")
		case i > 0:
			b.WriteString("." + step.Name)
		default:
			b.WriteString(step.Name)
		}
	}
	return b.String()
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if unicode.IsLetter(r) || r == '_' {
			continue
		}
		mayFollow := unicode.IsDigit(r) || r == '-'
		if i == 0 || !mayFollow {
			return false
		}
	}
	return name != ""
}
