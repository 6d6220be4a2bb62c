package blame

import (
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighFilledOnRead(a *attribute) weight {
	switch {
	case a.shape() != likeness.Lost:
		return ruledOut
	case a.written.Value.IsScalar() && !a.written.Value.IsZero() && !a.relation.InDocument:
		// It is set, and the provider plans a value equal to its default as none.
		return ruledOut
	case a.after.IsScalar() && !a.relation.InDocument:
		// The plan does not remove it: something sets it to false or 0.
		return when(a.configured != yes, possible)
	case a.looksTyped():
		return plausible
	}
	return probable
}

// looksTyped reports whether what the plan removes is more like a person's
// addition than an API's: free text, a plain tag, or an element of a list.
func (a *attribute) looksTyped() bool {
	if a.Forces || a.relation.InDocument || a.refreshMoved == no {
		return false
	}
	isKey := len(a.Path) > 1 && !a.Path[len(a.Path)-2].IsIndex
	name := a.Path.LastName()
	return isKey && !strings.ContainsAny(name, "/:.") && !strings.HasPrefix(name, "goog-") ||
		!isKey && strings.Contains(a.before.Text(), " ") || a.before.Kind() == plan.KindList && (!a.after.IsEmpty() || a.before.Items()[0].IsScalar())
}

func explainFilledOnRead(a *attribute) string {
	if a.configured == yes {
		return fmt.Sprintf("Reading the object adds to %s what %s does not give, so the plan removes it.", a.Path, lowerPlace(a.now.Where(a.Path)))
	}
	stores := "reading the object stores"
	if a.refreshMoved == yes {
		stores = "this refresh stored"
	}
	return fmt.Sprintf("%s leaves %s unset, but %s a value for it, so the plan removes that.", place(a.now.Where(a.Path)), a.Path, stores)
}
