package cause

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// ModuleChanged means that a new module version sends something else for the same inputs.
var ModuleChanged = &Cause{
	Name: "module-changed", Because: "a new module version sends another value", Owner: Module,
	Advice: "Pass the module the input that keeps the old value, or stay on the earlier version.",
	weigh:  weighModuleChanged, explain: explainModuleChanged,
}

func weighModuleChanged(a Hearing) weight {
	switch {
	case a.RefreshMoved == facts.Yes, a.Shape == likeness.Pending && a.Configured != facts.Yes:
		return ruledOut
	case a.Now.Block == nil && a.Base == nil:
		return when(a.mayBeInModule() && !a.Alike(), remote)
	case slices.ContainsFunc(a.Base.Readable(), a.MovedIntoDownload):
		return shown
	}
	if moved := a.ModuleMove(a.Written.Reads).Moved; moved != facts.Yes {
		return when(moved == facts.Maybe, max(possible, when(a.Base == nil, likely)))
	}
	return [...]weight{facts.No: ruledOut, facts.Maybe: probable, facts.Yes: shown}[a.Argument.ModuleMakes()]
}

func explainModuleChanged(a Hearing) string {
	move := a.ModuleMove(a.Written.Reads)
	if move.Moved != facts.Yes {
		return fmt.Sprintf("Nothing was edited, and the module at %s is not pinned to one version.", facts.Place(move.Source.Location))
	}
	return fmt.Sprintf("%s, and for the same inputs it sends another %s.", move, a.Path)
}
