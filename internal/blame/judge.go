package blame

import (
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
	lookups     map[plan.Address]bool
	applied     map[*Revision]bool
	strayBlocks map[plan.Address]bool
	owners      *ownerIndex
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
