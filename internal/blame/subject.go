package blame

import (
	"cmp"
	"fmt"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// subject is one change, with what the configuration says of its address.
type subject struct {
	*judge
	change  *plan.Change
	address plan.Address
	// instance is the zero Instance when the address does not parse.
	instance    plan.Instance
	now         *config.Instance
	differences []plan.Difference
}

func (j *judge) subject(change *plan.Change) *subject {
	if known := j.subjects[change]; known != nil {
		return known
	}
	s := &subject{judge: j, change: change, address: change.Address.Canonical(), differences: change.Differences()}
	s.instance, _ = s.address.Parse()
	s.now = j.Now.Instance(s.instance)
	j.subjects[change] = s
	return s
}

func (s *subject) resourceType() string { return cmp.Or(s.change.Type, s.instance.Type) }

// was returns what an earlier configuration says of the object, under the
// address that it had then.
func (s *subject) was(earlier *config.Evaluator) *config.Instance {
	if from, moved := s.Plan.MovedFrom[s.address].Parse(); moved {
		if old := earlier.Instance(from); old.Presence != config.Absent {
			return old
		}
	}
	return earlier.Instance(s.instance)
}

// past yields the commits that declare the object, newest first, back to the
// one that first wrote it.
func (s *subject) past(yield func(*Revision, *config.Instance) bool) {
	for revision := range s.Base.history {
		if revision.Config == nil {
			continue
		}
		if old := s.was(revision.Config); old.Presence == config.Absent || !yield(revision, old) {
			return
		}
	}
}

// appliedAddress is the address that the object had at the last apply.
func (s *subject) appliedAddress() plan.Address {
	return cmp.Or(s.Plan.MovedFrom[s.address], s.address)
}

func (s *subject) decide() (*Finding, []Attribute) {
	if f := s.operatorRequest(); f != nil {
		return f, nil
	}
	if f := s.addressChanged(); f != nil {
		return f, s.attributesSharing(f)
	}
	switch action := s.change.Action; {
	case s.change.Deposed != "":
		return undecided(OnPlan, "This is a deposed object: an earlier replacement made its successor and did not get to destroy it.", stepReview, OperatorRequest, ConfigEdit), nil
	case action == plan.Create:
		return s.creation(), nil
	case action == plan.Delete, action == plan.Forget && s.change.After.IsNull():
		return s.deletion(), nil
	case action == plan.Update, action == plan.Replace, action == plan.Forget:
		return s.modification()
	default:
		sentence := fmt.Sprintf("planblame does not know the action %s, so it cannot take it for harmless.", plan.Quote(string(action)))
		return undecided(OnPlan, sentence, stepReview, ConfigEdit), nil
	}
}

func (s *subject) conclude() *Judgement {
	f, attributes := s.decide()
	judgement := &Judgement{Change: s.change, Finding: *f, Differences: s.differences, Attributes: attributes}
	if s.Trials != nil && judgement.NextStep == stepProve {
		judgement.NextStep = stepReview
	}
	if judgement.Location == (config.Location{}) {
		judgement.Location = s.now.Location
	}
	return judgement
}
