package blame

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Finding is a verdict with its reasons, for a change or for one attribute.
type Finding struct {
	Verdict Verdict
	// Cause is UnknownCause when the verdict is Unknown and no one cause is certain.
	Cause Cause
	// Candidates holds the causes that the evidence leaves open, likeliest first.
	Candidates []Cause
	// Root is the change that a cascade starts from.
	Root  plan.Address
	Basis Basis
	// Evidence holds plain sentences, with no secret in them.
	Evidence []string
	// Location is the edit if there is one, and else the argument or its block.
	Location config.Location
	// Removed means that the edit removed something, and Location is where from.
	Removed bool
	// FromFiles means that the value is made of the content of files.
	FromFiles bool
	// Recurring means that the change was applied and came back.
	Recurring bool
	// NextStep would settle an Unknown verdict.
	NextStep string
	// Other is the address that the cause involves: the data source, the other
	// owner, or the other half of a rename.
	Other plan.Address

	// provable means that planning the base configuration would settle it.
	provable bool
}

// Likeliest returns the cause, or failing that the first candidate.
func (f Finding) Likeliest() Cause {
	if f.Cause == UnknownCause && len(f.Candidates) > 0 {
		return f.Candidates[0]
	}
	return f.Cause
}

// Attribute is the finding for one difference.
type Attribute struct {
	plan.Difference
	Finding
	// Decides means that the change's verdict takes this attribute into account.
	Decides bool
}

// Judgement is the finding for one change.
type Judgement struct {
	Change *plan.Change
	Finding
	// Differences is Change.Differences(), worked out once.
	Differences []plan.Difference
	// Attributes leaves out what differs only because the object is made anew.
	Attributes []Attribute
	// Affected objects refer to a destroyed one and are not in the plan.
	Affected []plan.Address
}

func found(verdict Verdict, cause Cause, basis Basis, sentence string) *Finding {
	return &Finding{Verdict: verdict, Cause: cause, Candidates: []Cause{cause}, Basis: basis, Evidence: []string{sentence}}
}

func undecided(basis Basis, sentence, nextStep string, candidates ...Cause) *Finding {
	f := &Finding{Verdict: Unknown, Cause: UnknownCause, Candidates: candidates, Basis: basis, NextStep: nextStep}
	if sentence != "" {
		f.Evidence = []string{sentence}
	}
	return f
}

func (f *Finding) at(location config.Location) *Finding {
	f.Location = location
	return f
}

func (f *Finding) involving(other plan.Address) *Finding {
	f.Other = other
	return f
}
