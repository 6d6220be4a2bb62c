package cause

import (
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// DeferredRead means that a data source is read only at apply.
var DeferredRead = &Cause{
	Name: "deferred-read", Because: "a data source is read only at apply", Remedy: ReadEarly, Owner: Author,
	Advice: "Have the data source read while planning: pass it its arguments through local values, and drop any depends_on.",
	weigh:  weighDeferredRead,
}

func weighDeferredRead(a Hearing) weight {
	switch text := a.Scene.Plan.Text; {
	case a.Shape != likeness.Pending || a.Configured == facts.No || a.HasSources():
		return ruledOut
	case len(a.Scene.Plan.Reads) > 0:
		return probable
	default:
		// Only a fragment can leave the read out.
		return when(text != nil && !text.Whole, likely)
	}
}
