package report

import (
	"cmp"
	"strings"
)

// style holds the parameters of a terminal's "select graphic rendition".
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// terminal lays out lines of text.
type terminal struct {
	strings.Builder
	color bool
	width int
	// gapDue means that the next line starts a new paragraph.
	gapDue bool
}

func newTerminal(o Options) *terminal {
	const usual, narrowest, widest = 80, 40, 120
	return &terminal{color: o.Color, width: min(max(cmp.Or(o.Width, usual), narrowest), widest)}
}

func (c *Change) style() style {
	switch {
	case c.Blocked:
		return red
	case c.Verdict == Requested:
		return green
	}
	return yellow
}

func (t *terminal) paint(s style, text string) string {
	if !t.color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// symbol returns the action's sign, bodyIndent columns wide.
func (t *terminal) symbol(c *Change) string {
	s, symbol := yellow, c.symbol()
	if c.destroys() {
		s = red
	} else if symbol == "+" {
		s = green
	}
	return spaces(bodyIndent-1-len(symbol)) + t.paint(s, symbol) + " "
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (t *terminal) gap() { t.gapDue = t.Len() > 0 }

// line prints text that is already printable. It defuses the whole again,
// because joining and wrapping can form a log command.
func (t *terminal) line(indent int, text string) {
	if t.gapDue {
		t.WriteByte('\n')
		t.gapDue = false
	}
	t.WriteString(strings.TrimRight(spaces(indent)+defuse(text), " ") + "\n")
}

// paragraph wraps hostile text.
func (t *terminal) paragraph(indent int, s style, text string) { t.wrapped(indent, indent, s, text) }

// hanging starts a paragraph at the margin, and indents its later lines.
func (t *terminal) hanging(s style, text string) { t.wrapped(0, 2, s, text) }

func (t *terminal) wrapped(indent, later int, s style, text string) {
	if text == "" {
		return
	}
	for _, line := range wrap(Printable(text), t.width-later) {
		t.line(indent, t.paint(s, defuse(line)))
		indent = later
	}
}
