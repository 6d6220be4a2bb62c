package cause

import (
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// FilledOnRead means that a read stores a value for an unset argument.
var FilledOnRead = &Cause{
	Name: "filled-on-read", Because: "the provider reads back a value that was never set", Remedy: Pin, Owner: Provider,
	Lasts: true,
	weigh: weighFilledOnRead, explain: explainFilledOnRead, shownBy: facts.ReturnedUnasked,
}

func weighFilledOnRead(a Hearing) weight {
	switch {
	case a.Shape != likeness.Lost:
		return ruledOut
	case a.Written.Value.IsScalar() && !a.Written.Value.IsZero() && !a.InDocument:
		// It is set, and the provider plans a value equal to its default as none.
		return ruledOut
	case a.keepsWhatIsRead():
		return ruledOut
	case a.After.IsScalar() && !a.InDocument:
		// The plan does not remove it: something sets it to false or 0.
		return when(a.Configured != facts.Yes, possible)
	case a.looksTyped():
		return plausible
	}
	return probable
}

// looksTyped reports whether what the plan removes is more like a person's
// addition than an API's: free text, a plain tag, a time, or an element of a list.
func (a Hearing) looksTyped() bool {
	if a.Shown.Forces || a.RefreshMoved == facts.No {
		return false
	}
	if a.InDocument {
		// An API fills in fields. One more statement or role is somebody's doing.
		return a.RefreshMoved == facts.Yes && a.ElementLost
	}
	switch name := a.Path.LastName(); {
	case likeness.IsTime(a.Before.Text()):
		// A time that appears after the first read is the stamp of a later action.
		return true
	case strings.HasPrefix(name, "goog-"):
		// The cloud keeps this prefix for itself.
		return false
	case a.gainsEntryLater():
		return true
	case a.Before.Kind() == plan.KindList:
		return !a.After.IsEmpty() || a.Before.Items()[0].IsScalar()
	case a.isKey():
		return !strings.ContainsAny(name, "/:.")
	}
	return strings.Contains(a.Before.Text(), " ")
}

// gainsEntryLater reports whether a map, or a list of named entries, has one that the same
// provider did not read after the last apply. A person or a controller has added it then.
func (a Hearing) gainsEntryLater() bool {
	if a.RefreshMoved != facts.Yes || a.ProviderMove().Moved == facts.Yes {
		return false
	}
	isWholeMap := a.Before.Kind() == plan.KindObject && !a.After.IsEmpty()
	return isWholeMap || likeness.HasNamedEntries(a.Before) || a.isKey()
}

// keepsWhatIsRead reports whether the provider would leave a value alone that a read had stored.
func (a Hearing) keepsWhatIsRead() bool {
	now, _ := argument(a.Schema.Now, a.Path)
	return now.Computed && a.Before.IsScalar() && !a.InDocument
}

// isKey reports whether the attribute is an entry of a map. Without the schema, a
// field of a nested object looks the same.
func (a Hearing) isKey() bool {
	if _, isArgument := argument(a.Schema.Now, a.Path); isArgument {
		return false
	}
	return len(a.Path) > 1 && !a.Path[len(a.Path)-2].IsIndex
}

func explainFilledOnRead(a Hearing) string {
	if a.Configured == facts.Yes {
		return fmt.Sprintf("Reading the object adds to %s what %s does not give, so the plan removes it.", a.Path, facts.Place(a.Where()))
	}
	stores := "reading the object stores"
	if a.RefreshMoved == facts.Yes {
		stores = "this refresh stored"
	}
	return fmt.Sprintf("%s leaves %s unset, but %s a value for it, so the plan removes that.", place(a.Where()), a.Path, stores)
}
