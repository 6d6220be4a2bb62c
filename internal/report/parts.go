package report

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Part is one element, field or line in which an attribute's long values differ.
type Part struct {
	// Path leads to it from the attribute, also into JSON or YAML. For an element
	// or a line, it leads to the list or the text.
	Path string `json:"path,omitzero"`
	// Where tells the element or the line from the others: `name = "web"`, `line = 3`.
	Where string `json:"where,omitzero"`
	// Before is empty for an element or a line that is added, and After for one that is removed.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
}

// LongestElement is the most that people are shown of an element that is added or removed.
const LongestElement = 300

// The signs of a partLine. A heading has none.
const (
	removedSign = "- "
	addedSign   = "+ "
)

// partLine is one line of what differs, in hostile text.
type partLine struct {
	indent     int
	sign, text string
}

// partLines lays out the parts, each value that has a counterpart in width columns.
func (a Attribute) partLines(width int) []partLine {
	isPending := func(p Part) bool { return p.After == plan.Unknown().String() && p.Before != "" }
	parts, pending := a.Parts, filter(a.Parts, isPending)
	if len(pending) > 1 {
		parts = filter(parts, func(p Part) bool { return !isPending(p) })
	}
	var lines []partLine
	shown, rest := head(parts, shownParts)
	last := ""
	for _, p := range shown {
		heading, indent := p.heading(), 0
		if heading != "" {
			indent = 2
		}
		if heading != last && heading != "" {
			lines = append(lines, partLine{text: heading})
		}
		last = heading
		before, after := clip(Printable(p.Before), LongestElement), clip(Printable(p.After), LongestElement)
		if before != "" && after != "" {
			before, after = clipPair(Printable(p.Before), Printable(p.After), width-indent)
		}
		if before != "" {
			lines = append(lines, partLine{indent, removedSign, before})
		}
		if after != "" {
			lines = append(lines, partLine{indent, addedSign, after})
		}
	}
	if len(rest) > 0 {
		lines = append(lines, partLine{text: andMore(len(rest)) + " differences"})
	}
	if len(pending) > 1 {
		lines = append(lines, partLine{text: "Known after apply: " + someOf(distinct(pending, func(p Part) string { return p.Path }))})
	}
	return lines
}

func (p Part) heading() string {
	if p.Where == "" {
		return p.Path
	}
	return clip(joinNonEmpty(" ", p.Path, "where", p.Where), LongestElement)
}

// diff spells the parts beneath their attribute, with the signs in the first column.
func (a Attribute) diff(remark string) []string {
	lines := []string{"  " + a.Path + remark}
	for _, line := range a.partLines(shownValue) {
		lines = append(lines, line.sign+spaces(4+line.indent-len(line.sign))+line.text)
	}
	return lines
}

func (t *terminal) parts(indent int, a Attribute) {
	for _, line := range a.partLines(t.width - indent - len(addedSign)) {
		at := indent + line.indent
		sign := map[string]string{removedSign: t.paint(red, removedSign), addedSign: t.paint(green, addedSign)}[line.sign]
		hang := len(addedSign)
		if line.sign == "" {
			hang *= 2 // Clear of the signs beneath.
		}
		for i, text := range wrapFields(Printable(line.text), t.width-at-hang) {
			if i > 0 {
				sign = spaces(hang)
			}
			t.line(at, sign+defuse(text))
		}
	}
}

// wrapFields breaks a long value after its commas, and keeps every other space.
func wrapFields(text string, width int) []string {
	fields := strings.SplitAfter(text, ", ")
	for i := range fields {
		fields[i] = strings.TrimSuffix(fields[i], " ")
	}
	return fill(fields, width)
}
