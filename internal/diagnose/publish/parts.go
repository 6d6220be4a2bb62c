package publish

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

const (
	// shortPair is the most that two values may spell together and still be read at a glance.
	shortPair = 60
	// deepestPart bounds the work on a document that nests without end.
	deepestPart = 32
)

// differingParts narrows two long values to the elements, fields or lines in which they
// differ. It returns none for values that have no parts, and when only order or layout differs.
func differingParts(before, after plan.Value, secrets *secret.Set) []report.Part {
	n := narrower{secrets: secrets}
	if !isShort(before, after) {
		n.descend(place{}, before, after)
	}
	return n.parts
}

func isShort(before, after plan.Value) bool {
	return len(before.String())+len(after.String()) <= shortPair
}

type narrower struct {
	secrets *secret.Set
	parts   []report.Part
}

// place is somewhere inside an attribute's value.
type place struct {
	path plan.Path
	// where tells the innermost element on the path from its siblings.
	where string
	// inDocument means inside JSON or YAML, where an empty field was written and is no schema's filler.
	inDocument bool
}

func (p place) at(step plan.Step) place {
	p.path = p.path.Append(step)
	return p
}

func (p place) same(a, b plan.Value) bool {
	if p.inDocument || a.Has(plan.KindSensitive) || b.Has(plan.KindSensitive) {
		return a.Equal(b)
	}
	return a.Equivalent(b)
}

func (p place) spell(value plan.Value) string {
	if p.inDocument {
		return value.String()
	}
	return withoutEmptyFields(value).String()
}

func (n *narrower) add(p place, before, after string) {
	path := slices.Clone(p.path)
	for i := range path {
		if n.secrets.Holds(path[i].Name) {
			path[i].Name = secret.Placeholder
		}
	}
	redact := n.secrets.Redact
	n.parts = append(n.parts, report.Part{Path: path.String(), Where: redact(p.where), Before: redact(before), After: redact(after)})
}

func (n *narrower) compare(p place, before, after plan.Value) {
	switch {
	case p.same(before, after):
	case before.Has(plan.KindSensitive) != after.Has(plan.KindSensitive):
		n.add(p, hidden(before), hidden(after))
	case !n.descend(p, before, after):
		n.add(p, p.spell(before), p.spell(after))
	}
}

// hidden spells what takes the place of a secret.
func hidden(value plan.Value) string {
	if value.IsNull() || value.Kind() == plan.KindUnknown {
		return value.String()
	}
	return plan.Sensitive(value).String()
}

// descend reports whether it found a part that differs.
func (n *narrower) descend(p place, before, after plan.Value) bool {
	known := len(n.parts)
	switch {
	case len(p.path) >= deepestPart:
	case before.Kind() == plan.KindObject && after.Kind() == plan.KindObject:
		for _, key := range plan.UnionKeys(before, after) {
			n.compare(p.at(plan.Attr(key)), before.Field(key), after.Field(key))
		}
	case isListOrNull(before) && isListOrNull(after):
		n.elements(p, before.Items(), after.Items())
	case before.Kind() == plan.KindString && after.Kind() == plan.KindString:
		n.texts(p, before, after)
	}
	return len(n.parts) > known
}

func isListOrNull(value plan.Value) bool { return value.Kind() == plan.KindList || value.IsNull() }

// elements lists those that go or come before those that are only altered.
func (n *narrower) elements(p place, before, after []plan.Value) {
	removed, added, pairs := pairElements(before, after, p.same)
	// Nothing shows which element took the place of a hidden one.
	secretive := slices.ContainsFunc(slices.Concat(removed, added), func(v plan.Value) bool { return v.Kind() == plan.KindSensitive })
	spell := p.spell
	if secretive {
		spell = hidden
	}
	for _, element := range removed {
		n.add(p, spell(element), "")
	}
	for _, element := range added {
		n.add(p, "", spell(element))
	}
	for _, pair := range pairs {
		inner := p.at(plan.Index(pair.index))
		inner.where = landmarks(pair.before, pair.after)
		n.compare(inner, pair.before, pair.after)
	}
}

func (n *narrower) texts(p place, before, after plan.Value) {
	was, wasDocument := n.document(before)
	now, isDocument := n.document(after)
	if wasDocument && isDocument {
		p.inDocument = true
		n.descend(p, was, now)
		return
	}
	// Lines would show what only decoding hides.
	if was.Has(plan.KindSensitive) || now.Has(plan.KindSensitive) {
		n.add(p, hidden(before), hidden(after))
	} else if strings.Contains(before.Text(), "\n") && strings.Contains(after.Text(), "\n") {
		n.lines(p, before.Text(), after.Text())
	}
}

// document hides the secrets that the text's escapes and indentation kept from being seen.
func (n *narrower) document(text plan.Value) (plan.Value, bool) {
	document, ok := likeness.Document(text)
	return n.secrets.Hide(secret.ByName(document, secret.SureName)), ok
}

// lines lists none if their endings differ, since all would.
func (n *narrower) lines(p place, before, after string) {
	if strings.Contains(before, "\r\n") != strings.Contains(after, "\r\n") {
		return
	}
	line, done := 1, 0
	for _, edit := range udiff.Lines(before, after) {
		line, done = line+strings.Count(before[done:edit.Start], "\n"), edit.Start
		removed, added := slices.Collect(strings.Lines(before[edit.Start:edit.End])), slices.Collect(strings.Lines(edit.New))
		for i := range max(len(removed), len(added)) {
			p.where = "line = " + strconv.Itoa(line+min(i, len(removed)))
			n.add(p, n.line(removed, i), n.line(added, i))
		}
	}
}

func (n *narrower) line(lines []string, i int) string {
	if i >= len(lines) {
		return ""
	}
	return n.secrets.Hide(plan.String(lines[i])).String()
}
