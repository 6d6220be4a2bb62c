package verdict

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

const (
	baseSentence    = "The base configuration, planned today, has this change too."
	upgradeSentence = "Planned with the base's provider version, the same configuration does not have this change."
)

func (q Question) trials() facts.Trials {
	if q.Object.Base == nil {
		return facts.Trials{}
	}
	return q.Object.Base.Trials
}

// persistsIn reports whether an experiment, which may be nil, has this very change.
func (q Question) persistsIn(trial *plan.Plan) bool {
	if trial == nil {
		return false
	}
	other := q.Object.InTrial(trial)
	if q.Attribute == nil {
		return other != nil && other.Action == q.Object.Change.Action
	}
	if !q.changesIn(trial) {
		return false
	}
	after := other.After.At(q.Attribute.Path).Reveal()
	return after.String() == q.Attribute.After.String() || after.Equivalent(q.Attribute.After)
}

// changesIn reports whether an experiment changes the attribute, to whatever value.
func (q Question) changesIn(trial *plan.Plan) bool {
	other, path := q.Object.InTrial(trial), q.Attribute.Path
	if other == nil || other.Before.IsNull() || other.After.IsNull() {
		return false
	}
	return !other.Before.At(path).Reveal().Equal(other.After.At(path).Reveal())
}

// stays reports whether an experiment, which may be nil, planned the object as one that stays.
func (q Question) stays(trial *plan.Plan) bool {
	if trial == nil {
		return false
	}
	if other := q.Object.InTrial(trial); other != nil {
		return !other.After.IsNull()
	}
	return slices.Contains(trial.Unchanged, q.Object.AppliedAddress())
}

// upgradeMakes reports whether the base's provider version lacks the change, or
// makes it in place.
func (q Question) upgradeMakes() bool {
	trial := q.trials().BaseProviders
	if !q.stays(trial) {
		return false
	}
	if !q.persistsIn(trial) {
		return true
	}
	return q.Attribute != nil && q.Attribute.Destroys() && q.Object.InTrial(trial).Action == plan.Update
}

// consultTrial lets the plan of the base configuration say whether an edit is necessary.
func (c *claim) consultTrial() {
	trials := c.trials()
	if trials.BaseConfig == nil || c.since == nil {
		return
	}
	if c.persistsIn(trials.BaseConfig) {
		if trials.Of != nil && c.setting.DiffersBetween(c.since, trials.Of) == facts.No {
			c.necessary = facts.No
		}
		return
	}
	// The experiment goes back to the base's modules too.
	if c.kind != OwnModule && c.Object.ModuleMove(c.reader().Now().Reads).Moved == facts.Yes {
		return
	}
	if a := c.Attribute; a != nil {
		unchanged := c.stays(trials.BaseConfig) && !c.changesIn(trials.BaseConfig)
		// What turns unknown may follow from a side effect of the edit.
		c.proved = unchanged && a.Shape != likeness.Pending
	} else {
		c.proved = true
	}
}
