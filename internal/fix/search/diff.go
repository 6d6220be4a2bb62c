package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/textfile"
)

// diff shows what one candidate's edits do, with no secret in any line.
func (r *Fixes) diff(c *fix.Candidate) string {
	contents, _ := fix.Apply(r.originals, c.Edits)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		old, _ := r.originals.ReadFile(name)
		before, after := r.shown(old), r.shown(contents[name])
		if c.Takeover.Holds(name) {
			before, after = onlyAdded(before, after)
		}
		b.WriteString(udiff.Unified("a/"+name, "b/"+name, before, after))
	}
	return b.String()
}

// onlyAdded blanks the lines that a file had before something was appended. What is
// secret in another stack is not known here.
func onlyAdded(before, after string) (blanked, appended string) {
	lines := len(slices.Collect(strings.Lines(before)))
	blanked = strings.Repeat("...\n", lines)
	return blanked, blanked + strings.Join(slices.Collect(strings.Lines(after))[lines:], "")
}

// shown hides secrets before the text is cut into hunks, since one may span lines.
func (r *Fixes) shown(content []byte) string {
	if r.veil == nil {
		r.veil = fix.NewVeil(r.Case.Plan, r.Case.Evidence.Now, r.Case.Secrets)
	}
	return r.veil.Over(textfile.Unix(textfile.Decode(content)))
}
