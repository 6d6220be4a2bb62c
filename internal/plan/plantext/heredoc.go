package plantext

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// indentStep is how far the engines indent content. Its mark stands two columns before it.
const indentStep = 4

// document is the content of a heredoc.
type document struct {
	tag string
	// flush is <<EOT, whose content starts at the margin: an output or configuration, never a diff.
	flush bool
	// column is that of the attribute's name, and so of the closing tag.
	column int
	// indented means that the indentation is intact, so that no content can pass for the end.
	indented bool
	// crlf means that carriage returns belong to the file and not to the value.
	crlf  bool
	lines []string
}

// end reports whether text closes the heredoc, and returns what follows the tag.
func (d *document) end(text string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimLeft(text, " "), d.tag)
	isContent := d.indented && indentOf(text) > d.column+1
	if !ok || isContent {
		return "", false
	}
	_, arrow := cutArrow(rest)
	return rest, arrow || rest == "" || rest[0] == ',' || strings.HasPrefix(rest, " #")
}

func (d *document) add(l line) {
	text := l.text
	if l.cr && !d.crlf {
		text += "\r"
	}
	d.lines = append(d.lines, text)
}

// sides returns both texts. Only a heredoc that is a diff has marks in it.
func (d *document) sides(isDiff bool) (before, after plan.Value) {
	var old, updated []string
	marked, aligned := 0, d.isAligned()
	for _, text := range d.lines {
		if strings.TrimSpace(text) == "..." && indentOf(text) < d.column+indentStep {
			continue
		}
		m, content := d.split(text, aligned, isDiff)
		if m != added {
			old = append(old, content)
		}
		if m != removed {
			updated = append(updated, content)
		}
		if m != unmarked {
			marked++
		}
	}
	oldText, newText := strings.Join(old, "\n")+"\n", strings.Join(updated, "\n")+"\n"
	// Pasting loses white space at the ends of lines. If all of them differ
	// and nothing shows, it was the line endings.
	switch {
	case oldText != newText || marked == 0:
	case marked == len(d.lines):
		oldText = strings.ReplaceAll(oldText, "\n", "\r\n")
	default:
		oldText += "\n"
	}
	return plan.String(oldText), plan.String(newText)
}

// isAligned reports whether the margin holds nothing but marks, where the
// engine or Atlantis puts them.
func (d *document) isAligned() bool {
	for _, text := range d.lines {
		margin := strings.TrimSpace(text[:min(len(text), d.column+indentStep)])
		if margin != "" && margin != "+" && margin != "-" && margin != "..." {
			return false
		}
	}
	return true
}

func (d *document) split(text string, aligned, isDiff bool) (mark, string) {
	margin, content := "", strings.TrimLeft(text, " ")
	firstWord, _, _ := strings.Cut(content, " ")
	marked := firstWord == "+" || firstWord == "-"
	switch {
	case aligned:
		width := min(len(text), d.column+indentStep)
		margin, content = strings.TrimSpace(text[:width]), text[width:]
	case isDiff && marked:
		margin, content = content[:1], strings.TrimLeft(content[1:], " ")
	}
	if len(margin) != 1 {
		return unmarked, content
	}
	return marks[margin[0]], content
}
