package plantext

import "strings"

// attentiveLines is how many lines are read in full at the start, and after a
// change that belongs to no object. A fragment needs all its lines.
const attentiveLines = 200

// skimmer passes over the other lines of a long log without taking them apart.
type skimmer struct {
	attention, left int
	// open has the streams that are inside an object or a list of changes.
	open map[*stream]bool
}

// signs holds a piece of each line that can start an object, be a landmark or
// show a change. None spans the place of a colour code.
var signs = []string{
	"will be", "will no", "must be", " has been", " has changed", " has moved", "was deferred", "resource ", `data "`, `action "`, `ephemeral "`,
	" = ", " -> ", "m->", "=>", "&gt; ", "→", "~", "-/+", "+/-", "forces ", "EOT",
	"Error", "ERROR", "Warning: ", "Note: ", "Plan", "No changes", "Outputs:", "Terraform", "OpenTofu", "execution plan", "You can apply",
	"Unless you", "refresh-only", "Do you really", "workspace: ", "ing...", "state...", "──────────", "--------------------",
	`"msg":`,
}

// signsByStart finds them in one pass, by their first byte.
var signsByStart = func() (table [256][]string) {
	for _, sign := range signs {
		table[sign[0]] = append(table[sign[0]], sign)
	}
	return table
}()

func hasSign(text string) bool {
	for i := range len(text) {
		for _, sign := range signsByStart[text[i]] {
			if end := i + len(sign); end <= len(text) && text[end-1] == sign[len(sign)-1] && strings.HasPrefix(text[i:], sign) {
				return true
			}
		}
	}
	return strings.HasSuffix(strings.TrimSpace(text), " {")
}

func (k *skimmer) skips(text string) bool {
	switch {
	case k.left > 1:
		k.left--
	case hasSign(text):
		k.left = 1 // A stream reads a line only when it has seen the next.
	case k.left == 1:
		k.left--
	default:
		return len(k.open) == 0
	}
	return false
}

// observe follows a stream that has just been given l.
func (k *skimmer) observe(s *stream, l line) {
	listing := s.run().announced && s.run().summary == nil && !s.run().plan.Errored
	if listing || s.isInsideObject() {
		k.open[s] = true
	} else {
		delete(k.open, s)
	}
	if e := s.entry; e != nil && e.showsChange && e.tokens[len(e.tokens)-1].source.number == l.number-1 {
		k.left = max(k.left, k.attention)
	}
}
