package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Drift means that the object was changed or deleted outside.
var Drift = &Cause{
	Name: "drift", Because: "it was changed outside the configuration", ByHand: true,
	Advice:   "Find out how the object came to differ. Then apply to undo that, or write it into the configuration to keep it.",
	Choice:   "it adopts a change that somebody made outside the configuration",
	Presumed: true,
	weigh:    weighDrift, explain: explainDrift, shownBy: facts.ChangedLater,
}

func weighDrift(a Hearing) weight {
	switch {
	case a.Shape == likeness.Pending || a.Shape == likeness.Same:
		return ruledOut
	case a.HasNoAPI() && a.RefreshMoved != facts.Yes:
		return ruledOut
	case a.Alike(), a.RefreshMoved == facts.No, a.Before.Kind() == plan.KindSensitive:
		// An earlier apply may have stored what was changed outside.
		return remote
	case a.RefreshMoved == facts.Yes && a.Shape == likeness.Swapped:
		return probable
	case a.Shown.Forces:
		return max(possible, when(a.Shape == likeness.Swapped, plausible))
	case a.RefreshMoved == facts.Yes:
		return likely
	}
	return max(plausible, when(a.Shape != likeness.Gained, likely))
}

func explainDrift(a Hearing) string {
	if a.RefreshMoved == facts.Yes {
		return fmt.Sprintf("The refresh found %s changed outside since the last apply, and the plan changes it back.", a.Path)
	}
	if a.RefreshMoved == facts.Maybe {
		return fmt.Sprintf("%s has not been edited, so the object was changed outside, or the API keeps a value of its own: this plan does not show which.", a.Path) + a.hint()
	}
	return fmt.Sprintf("%s has not been edited, so the object was probably changed outside.", a.Path) + a.hint()
}

// hint asks about variables, or else about the base.
func (a Hearing) hint() string {
	if doubted := a.DoubtedVariable(); doubted != nil {
		return " " + doubted.Story
	}
	if base := a.UnconfirmedBase(); base != nil && a.mayBeAppliedSo() {
		return fmt.Sprintf(" That holds if %s is what was last applied.", base)
	}
	return ""
}

// mayBeAppliedSo reports whether the object's value may be the very one that the last apply sent.
func (a Hearing) mayBeAppliedSo() bool {
	return a.RefreshMoved != facts.Yes && a.Shape == likeness.Swapped && a.Receipt() == nil && a.Logged().Exchange != facts.AnsweredOtherwise
}

// DoubtedVariable returns a variable that the last apply may have had another value for, or nil.
func (a Hearing) DoubtedVariable() *facts.Source {
	if !a.mayBeAppliedSo() {
		return nil
	}
	for _, source := range a.Argument.Sources() {
		route := a.Scene.Arrivals[source.Name].Route
		automatic := route.File != "" && route.Fallbacks == 0 && !config.NeedsNaming(route.File)
		if source.Kind == config.ReadsVariable && !automatic {
			return &source
		}
	}
	return nil
}
