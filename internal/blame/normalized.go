package blame

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighNormalized(a *attribute) weight {
	switch {
	case a.shape() == likeness.Respelled:
		return shown
	case a.shape() == likeness.Same:
		return when(a.after.IsEmpty(), likely)
	case a.hasNoAPI():
		return ruledOut
	case a.shape() == likeness.Swapped && a.configured != no && resembles(a.relation.From, a.relation.To):
		return max(plausible, when(a.configured == maybe, likely))
	}
	return when(a.shape() == likeness.Swapped && a.before.Kind() == plan.KindString, remote)
}

// resembles reports whether two texts share at least half the shorter's words,
// as another name for the same thing tends to.
func resembles(a, b plan.Value) bool {
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	const most = 200
	if a.Kind() != plan.KindString || len(short) == 0 || len(long) > most {
		return false
	}
	shared := len(slices.DeleteFunc(slices.Clone(short), func(word string) bool { return !slices.Contains(long, word) }))
	return 2*shared >= len(short) || strings.HasPrefix(a.Text(), "arn:") != strings.HasPrefix(b.Text(), "arn:")
}

func words(value plan.Value) []string {
	return strings.FieldsFunc(strings.ToLower(value.Text()), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func explainNormalized(a *attribute) string {
	if a.relation.Spelling == "" {
		return fmt.Sprintf("%s has not been edited, and the two values seem to mean the same.", a.Path)
	}
	return fmt.Sprintf("The API returns %s in its own spelling: the two values differ only in %s.", a.Path, a.relation.Spelling)
}
