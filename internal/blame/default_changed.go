package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

func weighDefaultChanged(a *attribute) weight {
	scalars := a.before.IsScalar() && !a.before.IsEmpty() && (a.after.IsScalar() || a.after.IsNull())
	if a.configured == yes || a.refreshMoved == yes || a.isNewToState() || !scalars && a.shape() != likeness.Swapped {
		return ruledOut
	}
	if a.configured == maybe {
		return when(looksLikeDefault(a.after) && looksLikeDefault(a.before), max(possible, when(a.before.Kind() == plan.KindBool || a.before.Text() == "0", likely)))
	}
	if a.after.IsNull() {
		return [...]weight{no: ruledOut, maybe: possible, yes: probable}[a.lastUpgrade().moved]
	}
	return [...]weight{no: possible, maybe: probable, yes: shown}[a.lastUpgrade().moved]
}

func explainDefaultChanged(a *attribute) string {
	sentence := fmt.Sprintf("%s leaves %s unset, and %s.", place(a.now.Where(a.Path)), a.Path, a.lastUpgrade())
	if probed, ok := a.Defaults[a.key()]; ok && probed.Was.IsScalar() {
		sentence += fmt.Sprintf(" Asked directly, the old version defaults it to %s and the new one to %s.", quote(probed.Was), quote(probed.Now))
	}
	return sentence
}
