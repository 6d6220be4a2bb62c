package cause

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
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
		// A new block or flag inside a module is what its upgrades look like.
		inModule := a.Address == "" || len(a.Instance.Module) > 0
		newBlock := a.Shape == likeness.Gained && a.After.Kind() == plan.KindList && !a.After.Items()[0].IsScalar()
		return when(inModule && !a.Alike(), max(remote, when(newBlock, plausible)))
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
