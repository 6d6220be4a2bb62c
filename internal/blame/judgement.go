package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Finding is a ruling with its cause, for a change or for one attribute.
type Finding struct {
	verdict.Ruling
	// Cause is cause.Unknown when the verdict is unknown and no one cause is certain.
	Cause *cause.Cause
	// Candidates holds the causes that the evidence leaves open, likeliest first.
	Candidates []*cause.Cause
	// Root is the change that a cascade starts from.
	Root plan.Address
	// FromFiles means that the value is made of the content of files.
	FromFiles bool
	// MayBeDrift means that a change made outside would look just like the cause.
	MayBeDrift bool
	// Other is the address that the cause involves: the data source, the other
	// owner, or the other half of a rename.
	Other plan.Address

	// unaided is set when probes had a part in the cause.
	unaided *Finding
}

// Unaided returns the finding as a machine with no cached probes has it. The gate goes by that.
func (f Finding) Unaided() Finding {
	if f.unaided != nil {
		return *f.unaided
	}
	return f
}

// Likeliest returns the cause, or failing that the first candidate.
func (f Finding) Likeliest() *cause.Cause {
	if f.Cause == cause.Unknown && len(f.Candidates) > 0 {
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
	// Unstable means that the sources show it to be new on every run.
	Unstable bool
	// UndoesDrift means that it is requested, and also takes back what was changed outside.
	UndoesDrift bool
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
	// SchemaSecrets holds the values that cached probes call sensitive. Attributes has
	// them marked; Change and Differences, which a fingerprint covers, do not.
	SchemaSecrets []string
}

// found puts a sentence, if any, before the ruling's own.
func found(ruling verdict.Ruling, certain *cause.Cause, sentence string, others ...*cause.Cause) *Finding {
	if sentence != "" {
		ruling.Evidence = slices.Concat([]string{sentence}, ruling.Evidence)
	}
	return &Finding{Ruling: ruling, Cause: certain, Candidates: append([]*cause.Cause{certain}, others...)}
}

func open(ruling verdict.Ruling, candidates ...*cause.Cause) *Finding {
	return &Finding{Ruling: ruling, Cause: cause.Unknown, Candidates: candidates}
}

// undecided is for a change that gives the rule nothing to work on.
func undecided(basis verdict.Basis, sentence string, step verdict.Step, candidates ...*cause.Cause) *Finding {
	return open(verdict.Ruling{Verdict: verdict.Unknown, Basis: basis, Evidence: []string{sentence}, Step: step}, candidates...)
}

// granted names the cause of what was requested.
func granted(ruling verdict.Ruling) *Finding {
	switch ruling.Claim {
	case verdict.Operator:
		return found(ruling, cause.OperatorRequest, "")
	case verdict.Schedule:
		return found(ruling, cause.Scheduled, "")
	case verdict.Handed:
		return found(ruling, cause.Cascade, "")
	case verdict.OwnModule:
		return found(ruling, cause.ModuleChanged, "")
	default:
		return found(ruling, cause.ConfigEdit, "")
	}
}

func (f *Finding) at(location config.Location) *Finding {
	f.Location = location
	return f
}

// orAt gives the finding a location if it has none.
func (f *Finding) orAt(location config.Location) *Finding {
	if f.Location == (config.Location{}) {
		f.Location = location
	}
	return f
}

func (f *Finding) involving(other plan.Address) *Finding {
	f.Other = other
	return f
}
