package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// APIOverrode means that the API keeps another value than the one sent.
var APIOverrode = &Cause{
	Name: "api-overrode", Because: "the API keeps another value than the one sent", Remedy: Pin, Owner: Provider,
	Choice: "it gives up a value that the configuration asks for and the API overrode",
	Lasts:  true, Presumed: true,
	weigh: weighAPIOverrode, explain: explainAPIOverrode, shownBy: facts.AnsweredOtherwise,
}

func weighAPIOverrode(a Hearing) weight {
	zeroed, switchedOn := a.Shape == likeness.Lost && a.After.IsScalar(), a.Shape == likeness.Gained && a.Before.Kind() == plan.KindBool
	swapped := a.Shape == likeness.Swapped || zeroed || switchedOn
	switch {
	case a.HasNoAPI():
		return ruledOut
	case a.losesElements():
		return max(plausible, when(a.Shown.Forces, likely))
	case !swapped || a.Before.Kind() == plan.KindSensitive:
		return when(a.Shape == likeness.Respelled, remote)
	case a.RefreshMoved == facts.Yes:
		// Little of what forces a replacement can be changed in place.
		return max(possible, when(a.Shown.Forces, likely))
	case a.ReadsLocalFiles() && facts.IsHash(a.To) && !facts.IsHash(a.From):
		// Other content would have another digest of the same form.
		return probable
	case a.Configured == facts.No, a.RefreshMoved == facts.Maybe:
		return plausible
	}
	return likely
}

// losesElements reports whether a list that is set has more plain elements in the object.
func (a Hearing) losesElements() bool {
	return a.Shape == likeness.Lost && a.After.Kind() == plan.KindList && !a.After.IsEmpty() && a.After.Items()[0].IsScalar()
}

func explainAPIOverrode(a Hearing) string {
	has, wanted := a.quote(a.Shown.Before), a.quote(a.Shown.After)
	if has == wanted { // Both are hidden, or cut short.
		has, wanted = "another value", "the configured one"
	}
	if a.Logged().Exchange == facts.AnsweredOtherwise || a.CameBack() {
		return fmt.Sprintf("%s has not been edited, but the API keeps %s where %s was sent.", a.Path, has, wanted)
	}
	return fmt.Sprintf("%s has not been edited, but the object has %s and not %s, so the API probably keeps a value of its own.", a.Path, has, wanted) + a.hint()
}
