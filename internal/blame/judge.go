package blame

import (
	"cmp"
	"fmt"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Judge returns a judgement for each of the plan's changes, in order.
func Judge(e Evidence) []*Judgement {
	j := &judge{
		Evidence: e, judged: map[*plan.Change]*Judgement{}, subjects: map[*plan.Change]*subject{},
		whenPlanned: e.Now.In(e.Worlds.At(config.Planned)), whenStored: e.Now.In(e.Worlds.At(config.Stored)),
		lookups: map[plan.Address]bool{}, applied: map[*Revision]bool{},
	}
	j.moves = findMoves(j)
	judgements := make([]*Judgement, len(e.Plan.Changes))
	for i, change := range e.Plan.Changes {
		judgements[i] = j.judgement(change)
	}
	j.addAffected(judgements)
	return judgements
}

type judge struct {
	Evidence
	// whenPlanned and whenStored evaluate Now at the other two moments.
	whenPlanned, whenStored *config.Evaluator

	judged   map[*plan.Change]*Judgement
	subjects map[*plan.Change]*subject
	moves    *moves
	// lookups holds the data sources being followed, to stop a cycle.
	lookups map[plan.Address]bool
	applied map[*Revision]bool
	owners  *ownerIndex
}

// judgement is memoised, since a cascade asks for its root's.
func (j *judge) judgement(change *plan.Change) *Judgement {
	if known := j.judged[change]; known != nil {
		return known
	}
	// A cycle, which only an outline's guesses can form, meets this.
	j.judged[change] = &Judgement{Change: change, Finding: *undecided(OnPlan, "", stepGiveBase, ConfigEdit)}
	judgement := j.subject(change).conclude()
	if judgement.Verdict == Requested && j.Plan.Text != nil && j.Base == nil {
		// Text alone may be anybody's edit of a plan.
		judgement.Verdict, judgement.NextStep = Unknown, stepGiveBase
	}
	j.judged[change] = judgement
	return judgement
}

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
	if judgement.Location == (config.Location{}) {
		judgement.Location = s.now.Location
	}
	return judgement
}

// basis is the strongest evidence at hand.
func (j *judge) basis() Basis {
	if j.Base != nil {
		return OnBase
	}
	return OnPlan
}

// revisions returns the candidates for the last applied version that can be evaluated.
func (j *judge) revisions() (loaded []*Revision) {
	if j.Base != nil {
		for _, revision := range j.Base.Revisions {
			if revision.Config != nil {
				loaded = append(loaded, revision)
			}
		}
	}
	return loaded
}

// receipt returns the receipt that matches the state, or nil.
func (j *judge) receipt() *receipt.Receipt {
	if j.Base == nil {
		return nil
	}
	return j.Base.Receipt
}

// place names a location in a sentence, or what stands for it.
func place(location config.Location) string {
	if location.File == "" {
		return "The configuration"
	}
	return location.String()
}

// lowerPlace is place in the middle of a sentence.
func lowerPlace(location config.Location) string {
	if location.File == "" {
		return "the configuration"
	}
	return location.String()
}

// maxQuoted bounds a value inside a sentence; the report shows it whole above.
const maxQuoted = 60

// quote shows one side of a Difference, whose secrets are marked.
func quote(value plan.Value) string {
	text := []rune(value.String())
	if len(text) > maxQuoted {
		return string(text[:maxQuoted-3]) + "..."
	}
	return string(text)
}
