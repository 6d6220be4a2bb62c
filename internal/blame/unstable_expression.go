package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

func weighUnstable(a *attribute) weight {
	switch {
	case len(a.unstableReads()) > 0:
		return shown
	case a.configured == no || a.hasSources():
		return ruledOut
	case a.shape() == likeness.Pending:
		return max(plausible, when(likeness.IsTime(a.relation.From.Text()) || a.configured == yes, probable))
	}
	return when(a.shape() == likeness.Swapped, max(when(likeness.IsTime(a.relation.To.Text()), probable), when(a.before.Has(plan.KindSensitive), possible)))
}

func explainUnstable(a *attribute) string {
	function := "a function"
	if reads := a.unstableReads(); len(reads) > 0 {
		function = reads[0].Name + "()"
	}
	return fmt.Sprintf("%s is computed from %s, which answers differently on every run.", a.Path, function)
}

// unstableReads also looks in the provider's block, for an unset argument such as a default tag.
func (a *attribute) unstableReads() config.Reads {
	if a.configured == no && a.hasSources() && len(a.Path) > 1 {
		provider, _ := a.now.Provider()
		// A steady setting is on one side of the plan.
		if setting := settingNamed(provider.Value, a.Path.LastName()); !likeness.Fits(setting, a.before) && !likeness.Fits(setting, a.after) {
			return provider.Reads.Of(config.ReadsUnstable)
		}
	}
	return a.written.Reads.Of(config.ReadsUnstable)
}
