package blame

import (
	"github.com/planblame/planblame/internal/blame/likeness"
)

// LogEvidence is what debug logs show of one attribute.
type LogEvidence struct {
	// Cause is the cause that the exchange with the API shows, if any.
	Cause Cause
	// Settles means that the logs hold the write too, so no edit is pending.
	Settles  bool
	Sentence string
}

func (a *attribute) key() AttributeKey { return AttributeKey{a.address, a.Path.String()} }

func (a *attribute) logged() LogEvidence { return a.Logs[a.key()] }

func (a *attribute) weightFromLogs(cause Cause) weight {
	return when(a.logged().Cause == cause && !a.relation.Alike(), shown)
}

// logsExplain reports whether the logs show that the planned value was sent
// before. That the API filled something in cannot overrule an edit.
func (a *attribute) logsExplain() bool {
	return a.logged().Settles && (a.shape() != likeness.Lost || a.edit.state == noBase)
}
