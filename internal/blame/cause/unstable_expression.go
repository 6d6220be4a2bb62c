package cause

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// UnstableExpression means a function that answers differently on every run.
var UnstableExpression = &Cause{
	Name: "unstable-expression", Because: "the value is new on every run", Remedy: Ignore, Owner: Author,
	Lasts: true,
	weigh: weighUnstable, explain: explainUnstable,
}

func weighUnstable(a Hearing) weight {
	switch {
	case len(a.UnstableReads()) > 0:
		return shown
	case a.Configured == facts.No || a.HasSources():
		return ruledOut
	case a.Shape == likeness.Pending:
		return max(plausible, when(likeness.IsTime(a.From.Text()) || a.Configured == facts.Yes, probable))
	}
	return when(a.swapsTimes(), probable)
}

func explainUnstable(a Hearing) string {
	function := "a function"
	if reads := a.UnstableReads(); len(reads) > 0 {
		function = reads[0].Name + "()"
	}
	return fmt.Sprintf("%s is computed from %s, which answers differently on every run.", a.Path, function)
}
