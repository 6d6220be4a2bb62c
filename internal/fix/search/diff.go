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
func (r *Fixes) diff(edits []fix.Edit) string {
	contents, _ := fix.Apply(r.originals, edits)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		old, _ := r.originals.ReadFile(name)
		b.WriteString(udiff.Unified("a/"+name, "b/"+name, r.shown(old), r.shown(contents[name])))
	}
	return b.String()
}

// shown hides secrets before the text is cut into hunks, since one may span lines.
func (r *Fixes) shown(content []byte) string {
	if r.veil == nil {
		r.veil = fix.NewVeil(r.Case.Plan, r.Case.Evidence.Now, r.Case.Secrets)
	}
	return r.veil.Over(textfile.Unix(textfile.Decode(content)))
}
