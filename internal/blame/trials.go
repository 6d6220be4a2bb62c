package blame

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// Trials holds the experiments. A plan is nil if it was not made or failed.
type Trials struct {
	// BaseConfig is the base configuration on today's providers.
	BaseConfig *plan.Plan
	// BaseProviders is today's configuration on the base's providers.
	BaseProviders *plan.Plan
}

// counterpart returns the same object's change in another plan.
func (s *subject) counterpart(trial *plan.Plan) *plan.Change {
	return cmp.Or(trial.ChangeOf(s.change.Key()), trial.ChangeOf(s.appliedAddress()+plan.Address(s.change.Deposed)))
}

// persistsIn reports whether another plan does the same to the object.
func (s *subject) persistsIn(trial *plan.Plan) bool {
	other := s.counterpart(trial)
	return other != nil && other.Action == s.change.Action
}

// changesIn reports whether another plan changes the attribute, to whatever value.
func (a *attribute) changesIn(trial *plan.Plan) bool {
	other := a.counterpart(trial)
	return other != nil && !other.Before.IsNull() && !other.After.IsNull() && !other.Before.At(a.Path).Reveal().Equal(other.After.At(a.Path).Reveal())
}

// differsIn reports whether another plan has this very difference.
func (a *attribute) differsIn(trial *plan.Plan) bool {
	if !a.changesIn(trial) {
		return false
	}
	after := a.counterpart(trial).After.At(a.Path).Reveal()
	return after.String() == a.after.String() || after.Equivalent(a.after)
}

// holdsObject reports whether the trial planned the object as one that stays.
func (s *subject) holdsObject(trial *plan.Plan) bool {
	if other := s.counterpart(trial); other != nil {
		return !other.After.IsNull()
	}
	return slices.Contains(trial.Unchanged, s.appliedAddress())
}

func (a *attribute) goneWithBaseConfig() bool {
	return a.Trials != nil && a.Trials.BaseConfig != nil && a.holdsObject(a.Trials.BaseConfig) && !a.differsIn(a.Trials.BaseConfig)
}

// settleByTrial lets the experiments settle what is not plainly requested.
func (a *attribute) settleByTrial(f *Finding) *Finding {
	if a.Trials == nil || f.Verdict == Requested && f.Cause != ModuleChanged || f.Cause == Cascade {
		return f
	}
	withoutEdits, withoutUpgrade := a.Trials.BaseConfig, a.Trials.BaseProviders
	switch {
	case withoutUpgrade != nil && a.providerMove().moved == yes && a.holdsObject(withoutUpgrade) && !a.differsIn(withoutUpgrade) && !a.goneWithBaseConfig(),
		withoutUpgrade != nil && a.configured == no && a.holdsObject(withoutUpgrade) && !a.differsIn(withoutUpgrade):
		return a.provedUnasked("Planned with the base's provider version, the same configuration does not have this change.")
	case f.Verdict == Unknown && !f.provable:
		return f
	case withoutEdits != nil && a.differsIn(withoutEdits):
		return a.provedUnasked("The base configuration, planned today, has this change too.")
	case !a.goneWithBaseConfig():
		return f
	case f.Cause == ModuleChanged:
		f.Basis = OnReplan
	case f.Verdict == Unknown && a.changesIn(withoutEdits):
		f.Evidence, f.NextStep = append(slices.Clone(f.Evidence), "The base configuration, planned today, changes it too, to another value."), stepReview
	case f.Verdict == Unknown && a.moduleMove().moved != yes && a.shape() != likeness.Pending &&
		(a.configured == yes || a.providerMove().moved == no || withoutUpgrade != nil && a.differsIn(withoutUpgrade)):
		return found(Requested, ConfigEdit, OnReplan, "The base configuration, planned today, does not have this change, so an edit makes it.").at(f.Location)
	}
	return f
}

func (a *attribute) provedUnasked(proof string) *Finding {
	a.edit = edit{state: unedited}
	f := a.unasked()
	f.Basis, f.Evidence, f.Recurring = OnReplan, append(f.Evidence, proof), a.cameBack()
	return f
}

func (s *subject) settlePresenceByTrial(f *Finding) *Finding {
	if s.Trials == nil || s.Trials.BaseConfig == nil || f.Verdict == Requested || f.Cause == Cascade {
		return f
	}
	persists := s.persistsIn(s.Trials.BaseConfig)
	switch {
	case f.Verdict == Unrequested && (persists || f.Cause == ModuleChanged):
		f.Basis = OnReplan
	case f.provable && persists:
		return found(Unrequested, InputChanged, OnReplan, "The base configuration, planned today, has this change too.")
	case f.provable && s.moduleMoveOf(s.now.Repeats).moved != yes:
		return found(Requested, ConfigEdit, OnReplan, "The base configuration, planned today, does not have this change, so an edit makes it.").at(f.Location)
	}
	return f
}
