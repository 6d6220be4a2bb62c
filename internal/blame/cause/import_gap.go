package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// ImportGap means that an imported object lacks create-only arguments.
var ImportGap = &Cause{
	Name: "import-gap", Because: "the object was imported without this value", Remedy: Adopt, Settles: true, Owner: Provider,
	Lasts: true,
	weigh: weighImportGap, explain: explainImportGap,
}

func weighImportGap(a Hearing) weight {
	if a.HasNoAPI() && a.RefreshMoved != facts.Yes && a.Shape != likeness.Pending && a.IsAdopted() {
		return likely
	}
	if a.Shape != likeness.Gained || a.Configured == facts.No || a.RefreshMoved == facts.Yes || !a.Before.IsZero() {
		return ruledOut
	}
	if a.Shown.Forces {
		return max(plausible, when(!facts.LooksLikeDefault(a.After) && a.Base == nil, likely))
	}
	return remote
}

// Recovered reports whether an imported object's value is its own. For what an import
// cannot read it fills in a zero, and with no API to ask, each switch's default.
func Recovered(o *facts.Object, value plan.Value) bool {
	isGuessed := o.HasNoAPI() && value.Reveal().Kind() == plan.KindBool
	return !value.IsZero() && !isGuessed
}

// explainImportGap states an import only where the plan shows one. An apply by hand leaves the same traces as the command.
func explainImportGap(a Hearing) string {
	const adopted = "The state has the object although its block is new"
	switch recovered := Recovered(a.Object, a.Before); {
	case a.Change.Importing && recovered:
		return fmt.Sprintf("The plan imports the object, which has another %s than the configuration gives it.", a.Path)
	case a.Change.Importing:
		return fmt.Sprintf("The plan imports the object, and the import did not recover %s.", a.Path)
	case a.IsAdopted() && recovered:
		return fmt.Sprintf("%s. It was imported, or applied by hand, with another %s than the configuration gives it.", adopted, a.Path)
	case a.IsAdopted():
		return fmt.Sprintf("%s, as after an import that did not recover %s.", adopted, a.Path)
	}
	return fmt.Sprintf("The object has no %s, as after an import that does not recover it.", a.Path)
}
