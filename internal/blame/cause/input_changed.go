package cause

import (
	"cmp"
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// InputChanged means that a data source, a remote state or another unit returns something new.
var InputChanged = &Cause{
	Name: "input-changed", Because: "something that it reads has a new value", Remedy: Ignore,
	Choice: "it holds on to an earlier value of what the argument reads",
	weigh:  weighInputChanged, explain: explainInputChanged, involves: Hearing.movedInput,
}

func weighInputChanged(a Hearing) weight {
	input := a.Argument.MovedInput()
	hiddenByOutline := !a.HasSources() && input == "" && a.Written.Reads.Has(config.ReadsOpaque)
	switch {
	case a.Configured == facts.No || a.Shape == likeness.Pending || a.Shape == likeness.Same:
		return ruledOut
	case a.Argument.OtherUnit() != nil:
		return when(a.RefreshMoved != facts.Yes, shown)
	case a.Configured == facts.Maybe, hiddenByOutline:
		lookedUp := a.isWithheld() || a.swapsIdentifiers() || a.swapsDigests()
		return when(a.Shape == likeness.Swapped && a.RefreshMoved != facts.Yes, max(possible, when(lookedUp, likely)))
	case a.upgradedInput() != nil:
		return shown
	case a.unshownInput() != nil:
		// Little of what forces a replacement can be changed outside.
		return max(possible, when(a.Shown.Forces, probable))
	case input == "":
		return ruledOut
	}
	pastKnown := a.Scene.Plan.Stored.Object(input) != nil || !facts.IsData(input)
	switch explains := a.Argument.Sides(a.Argument.Alone().Value, a.Written.Value).Explains(); {
	case explains == facts.Yes:
		return shown
	case explains == facts.No && pastKnown, a.RefreshMoved == facts.Yes:
		return ruledOut
	case a.Before.IsZero() || a.Alike():
		return possible
	}
	return probable
}

// IsNewResult reports whether the state shows that a look-up's new result makes the difference.
func (a Hearing) IsNewResult() bool {
	return facts.IsData(a.Argument.MovedInput()) && weighInputChanged(a) == shown
}

func (a Hearing) movedInput() plan.Address {
	if read := cmp.Or(a.upgradedInput(), a.unshownInput()); read != nil {
		return read.Address
	}
	return a.Argument.MovedInput()
}

// upgradedInput returns an attribute of another resource that gives the new part of
// the value, under a new provider version. A state upgrade leaves no trace in the plan.
func (a Hearing) upgradedInput() *config.Read {
	if a.Shape != likeness.Swapped || a.RefreshMoved == facts.Yes || a.Argument.MovedInput() != "" {
		return nil
	}
	for _, read := range a.Written.Reads.Of(config.ReadsObject) {
		values, _ := a.Scene.Worlds.At(config.Refreshed).Object(read.Address)
		if facts.Carries(a.After, a.Before, values.Field(read.Name)) && a.DataSource(read.Address).LastUpgrade().Moved == facts.Yes {
			return &read
		}
	}
	return nil
}

// unshownInput is upgradedInput for plan text, which leaves the other resource's values out.
func (a Hearing) unshownInput() *config.Read {
	if a.Scene.Shows.Unchanged || a.Shape != likeness.Swapped || a.RefreshMoved == facts.Yes || a.Argument.MovedInput() != "" {
		return nil
	}
	for _, read := range a.Written.Reads.Of(config.ReadsObject) {
		if a.DataSource(read.Address).LastUpgrade().Moved == facts.Yes {
			return &read
		}
	}
	return nil
}

func explainInputChanged(a Hearing) string {
	if read := a.unshownInput(); read != nil {
		return fmt.Sprintf("%s is built from %s.%s, which probably has another value since %s.", a.Path, read.Address, read.Name, a.DataSource(read.Address).LastUpgrade())
	}
	if read := a.upgradedInput(); read != nil {
		return fmt.Sprintf("%s is built from %s.%s, which has another value since %s.", a.Path, read.Address, read.Name, a.DataSource(read.Address).LastUpgrade())
	}
	if unit := a.Argument.OtherUnit(); unit != nil {
		return unit.Story
	}
	if input := a.Argument.MovedInput(); input != "" {
		return fmt.Sprintf("%s comes from %s, which returns something new.", a.Path, input)
	}
	return fmt.Sprintf("%s has not been edited, so something that it is looked up from has probably changed.", a.Path)
}
