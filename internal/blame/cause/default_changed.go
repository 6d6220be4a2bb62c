package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// DefaultChanged means that an upgrade moved the default of an unset argument.
var DefaultChanged = &Cause{
	Name: "default-changed", Because: "a provider upgrade moved the default", Remedy: Pin, Owner: Provider, ByUpgrade: true,
	weigh: weighDefaultChanged, explain: explainDefaultChanged,
}

func weighDefaultChanged(a Hearing) weight {
	unset := a.After.IsNull() && a.Before.IsScalar()
	scalars := a.Before.IsScalar() && a.After.IsScalar()
	plain := unset || scalars
	comparable := plain && !a.Before.IsEmpty()
	swapped := comparable || a.Shape == likeness.Swapped
	if a.Configured == facts.Yes || a.RefreshMoved == facts.Yes || a.IsNewToState() || !swapped {
		return ruledOut
	}
	switch {
	case lacks(a.Schema.Was, a.Path), defaultIs(a.Schema.Was, a.Path, a.After) == facts.Yes, defaultIs(a.Schema.Now, a.Path, a.After) == facts.No:
		return ruledOut
	case defaultIs(a.Schema.Was, a.Path, a.Before) == facts.Yes:
		return shown
	}
	if a.Configured == facts.Maybe {
		return when(a.swapsConstants() && !a.isKey(), possible)
	}
	if a.After.IsNull() {
		return [...]weight{facts.No: ruledOut, facts.Maybe: possible, facts.Yes: probable}[a.LastUpgrade().Moved]
	}
	return [...]weight{facts.No: possible, facts.Maybe: probable, facts.Yes: shown}[a.LastUpgrade().Moved]
}

func explainDefaultChanged(a Hearing) string {
	sentence := fmt.Sprintf("%s leaves %s unset, and %s.", place(a.Where()), a.Path, a.LastUpgrade())
	if probed, ok := a.Scene.Defaults[a.Key()]; ok && probed.Was.IsScalar() {
		sentence += fmt.Sprintf(" Asked directly, the old version defaults it to %s and the new one to %s.", a.quote(probed.Was), a.quote(probed.Now))
	} else if defaultIs(a.Schema.Was, a.Path, a.Before) == facts.Yes {
		sentence += fmt.Sprintf(" Probed earlier, the old version defaulted it to %s.", a.quote(a.Shown.Before))
	}
	return sentence
}
