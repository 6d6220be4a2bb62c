package cause

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// Normalized means the same value in another spelling.
var Normalized = &Cause{
	Name: "normalized", Because: "the provider reads the value back spelled its own way", Remedy: Pin, Owner: Provider,
	Lasts: true,
	weigh: weighNormalized, explain: explainNormalized,
}

func weighNormalized(a Hearing) weight {
	switch {
	case a.Shape == likeness.Respelled, a.gainsOnlyNulls():
		return shown
	case a.Shape == likeness.Same:
		return when(a.After.IsEmpty(), likely)
	case a.HasNoAPI():
		return ruledOut
	case likeness.SeemSynonyms(a.From, a.To), a.differsInLayout():
		return shown
	case a.Shape == likeness.Swapped && a.Configured != facts.No && resembles(a.From, a.To):
		return possible
	}
	return when(a.Shape == likeness.Swapped && a.Before.Kind() == plan.KindString, remote)
}

// differsInLayout reports whether two texts are the same but for white space and quotes,
// as a statement that a server has parsed. Either may have a meaning, so it only ranks.
func (a Hearing) differsInLayout() bool {
	bare := func(value plan.Value) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(value.Text(), `"`, "")), "")
	}
	return a.Shape == likeness.Swapped && a.RefreshMoved != facts.Yes && bare(a.From) != "" && bare(a.From) == bare(a.To)
}

// MayBeByHand reports whether another spelling or order appeared only with this refresh, and could have a meaning.
func (a Hearing) MayBeByHand() bool {
	switch {
	case a.RefreshMoved != facts.Yes, a.Shown.Forces, a.HasNoAPI(), a.Before.IsEmpty():
		return false
	case a.IsLayout(), a.ProviderMove().Moved == facts.Yes:
		return false
	}
	// An API has its own spelling for its own fields, and seldom for what it only stores.
	isOnlyStored := a.isKey() || a.InDocument || strings.Contains(a.From.Text(), "\n")
	if a.Shape == likeness.Respelled && !isOnlyStored {
		return false
	}
	return !a.CameBack() && !a.Logged().Settles
}

func (a Hearing) gainsOnlyNulls() bool {
	items := a.After.Items()
	return a.Before.IsEmpty() && len(items) > 0 && !slices.ContainsFunc(items, func(item plan.Value) bool { return !item.IsNull() })
}

// resembles reports whether two texts share at least half the shorter's words,
// as another name for the same thing tends to.
func resembles(a, b plan.Value) bool {
	short, long := facts.Words(a), facts.Words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	const most = 200
	if a.Kind() != plan.KindString || len(short) == 0 || len(long) > most {
		return false
	}
	shared := len(slices.DeleteFunc(slices.Clone(short), func(word string) bool { return !slices.Contains(long, word) }))
	return 2*shared >= len(short)
}

func explainNormalized(a Hearing) string {
	if a.Shape == likeness.Same || a.gainsOnlyNulls() {
		return fmt.Sprintf("%s has not been edited, and the provider takes one way of writing nothing for a change from another.", a.Path)
	}
	if a.Spelling == "" {
		return fmt.Sprintf("%s has not been edited, and the two values seem to mean the same.", a.Path)
	}
	if a.MayBeByHand() {
		return fmt.Sprintf("The refresh found %s in another spelling, which differs only in %s. Either the API writes it so, or it was changed outside.", a.Path, a.Spelling)
	}
	if a.HasNoAPI() {
		return fmt.Sprintf("The state has %s in another spelling: the two values differ only in %s.", a.Path, a.Spelling)
	}
	return fmt.Sprintf("The API returns %s in its own spelling: the two values differ only in %s.", a.Path, a.Spelling)
}
