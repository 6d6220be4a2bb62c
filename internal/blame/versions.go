package blame

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// ProviderVersions returns the version of a change's provider that the base
// has, and today's. Either is empty if no lock file gives it.
func (e Evidence) ProviderVersions(change *plan.Change) (was, now string) {
	j := &judge{Evidence: e, subjects: map[*plan.Change]*subject{}}
	move := j.subject(change).lastUpgrade()
	return move.from, move.to
}

// AppliedSource returns a module that is not local as the base has it.
func (e Evidence) AppliedSource(now config.Source) (was config.Source, known bool) {
	return (&judge{Evidence: e}).appliedSource(now)
}
