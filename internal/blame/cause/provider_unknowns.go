package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// ProviderUnknowns means that only computed attributes turn unknown.
var ProviderUnknowns = &Cause{
	Name: "provider-unknowns", Remedy: Wait, Owner: Provider, ByHand: true,
	Advice: "Report it to the provider with `planblame bug-report`, and keep the earlier version meanwhile.",
	weigh:  weighProviderUnknowns, explain: explainProviderUnknowns,
}

func weighProviderUnknowns(a Hearing) weight {
	switch {
	case a.Shape != likeness.Pending:
		return ruledOut
	case a.Configured == facts.No:
		return shown
	case a.Configured == facts.Yes:
		return [...]weight{facts.No: ruledOut, facts.Maybe: remote, facts.Yes: plausible}[a.Schema.computes(a.Path)]
	}
	return max(possible, when(!a.Shown.Forces && len(a.Scene.Plan.Reads) == 0, probable))
}

func explainProviderUnknowns(a Hearing) string {
	if a.Shown.Forces {
		return fmt.Sprintf("The provider marks %s as unknown, in whole or in part, and that forces the replacement.", a.Path)
	}
	return "No argument changes; the provider only marks computed attributes as unknown."
}
