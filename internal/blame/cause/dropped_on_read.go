package cause

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// DroppedOnRead means that reads do not return a configured value.
var DroppedOnRead = &Cause{
	Name: "dropped-on-read", Because: "the provider does not read this back", Remedy: Ignore, Owner: Provider,
	Lasts: true,
	weigh: weighDroppedOnRead, explain: explainDroppedOnRead, shownBy: facts.NotReturned,
}

func weighDroppedOnRead(a Hearing) weight {
	setAgain := a.Shape == likeness.Same && !a.After.IsEmpty()
	canSwitchOff := a.Before.Kind() != plan.KindString || strings.Contains(a.After.Text(), " ") || a.isKey()
	switch {
	case mask.MatchString(a.Before.Text()):
		return shown
	case a.Before.Kind() == plan.KindSensitive:
		return likely
	case a.Shape != likeness.Gained && !setAgain:
		return ruledOut
	case a.Configured == facts.Maybe && facts.LooksLikeDefault(a.After):
		return likely
	case a.Configured == facts.No:
		return max(plausible, when(a.RefreshMoved == facts.Yes && a.Before.IsEmpty(), likely))
	case a.RefreshMoved == facts.Yes && !a.Shown.Forces && canSwitchOff:
		// It was returned until now.
		return plausible
	}
	return probable
}

// mask matches what an API answers in a secret's place.
var mask = regexp.MustCompile(`^[*•]{4,}$|^[\W_]*(?i:redacted|masked)[\W_]*$`)

func explainDroppedOnRead(a Hearing) string {
	if a.Before.Kind() == plan.KindSensitive {
		return fmt.Sprintf("%s has not been edited, and this plan hides both values. Reads may not return it, or it was changed outside.", a.Path)
	}
	if a.Configured == facts.No {
		return fmt.Sprintf("Reading the object does not return %s, so the plan sets the provider's default again.", a.Path)
	}
	return fmt.Sprintf("%s sets %s, but reading the object does not return it, so the plan sets it again.", place(a.Where()), a.Path)
}
