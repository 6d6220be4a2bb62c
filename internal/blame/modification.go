package blame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// modification judges an update or a replacement by its attributes.
func (j *judge) modification(o *facts.Object) (*Finding, []Attribute) {
	attributes := j.attributes(o)
	isForcedByRequest := func(a Attribute) bool { return a.Forces && a.Verdict.Requested() }
	if o.Change.Reason == plan.ReplaceTriggered && !slices.ContainsFunc(attributes, isForcedByRequest) {
		return j.triggered(o), attributes
	}
	deciding := slices.DeleteFunc(slices.Clone(attributes), func(a Attribute) bool { return !a.Decides })
	if len(deciding) == 0 {
		return withoutDifferences(o), attributes
	}
	// The best verdict wins: one request is enough to make the change.
	slices.SortStableFunc(deciding, func(a, b Attribute) int {
		return cmp.Or(a.Verdict.Compare(b.Verdict), compareBools(a.Cause == cause.Cascade, b.Cause == cause.Cascade))
	})
	best, worst := deciding[0], deciding[len(deciding)-1]
	if o.Replaces() && !o.NamesForcing() && best.Verdict.Requested() && !worst.Verdict.Requested() {
		const sentence = "This plan does not say which attribute forces the replacement, and only some of those that differ were edited."
		return undecided(best.Basis, sentence, verdict.NewerEngine, worst.Likeliest(), cause.ConfigEdit).at(worst.Location), attributes
	}
	return combine(slices.DeleteFunc(deciding, func(a Attribute) bool { return a.Verdict != best.Verdict })), attributes
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// maxSentences keeps a change with many attributes readable.
const maxSentences = 3

// combine merges the findings of attributes that have one verdict.
func combine(attributes []Attribute) *Finding {
	f := attributes[0].Finding
	f.Evidence, f.Candidates = nil, nil
	votes := map[*cause.Cause]int64{}
	for i, a := range attributes {
		f.Recurring = f.Recurring || a.Recurring
		if a.Step == verdict.Prove {
			// Settling any one of them may settle the change.
			f.Step = a.Step
		}
		for rank, candidate := range a.Candidates {
			if votes[candidate] == 0 {
				f.Candidates = append(f.Candidates, candidate)
			}
			// Leading for one attribute counts for more than trailing for all.
			votes[candidate] += 1 << (len(cause.All) - rank)
		}
		for _, sentence := range a.Evidence {
			hasRoom := i == 0 || len(f.Evidence) < maxSentences
			if hasRoom && !slices.Contains(f.Evidence, sentence) {
				f.Evidence = append(f.Evidence, sentence)
			}
		}
	}
	slices.SortStableFunc(f.Candidates, func(a, b *cause.Cause) int {
		return cmp.Or(compareBools(a != f.Cause, b != f.Cause), cmp.Compare(votes[b], votes[a]))
	})
	return &f
}

// withoutDifferences judges a change that shows no reason for itself.
func withoutDifferences(o *facts.Object) *Finding {
	candidates := []*cause.Cause{cause.ProviderUnknowns, cause.SensitivityOnly, cause.ConfigEdit}
	if o.Replaces() && o.Change.Reason == "" {
		candidates = []*cause.Cause{cause.OperatorRequest, cause.Cascade, cause.ProviderUnknowns, cause.ConfigEdit}
	}
	sentence := "The plan shows no difference that would explain it."
	if len(o.Change.Forcing) > 0 {
		sentence = fmt.Sprintf("The provider says that %s forces it, though the plan shows the same value on both sides.", o.Change.Forcing[0])
	}
	switch ruling := verdict.Decide(verdict.Question{Object: o}); {
	case ruling.Claim == verdict.Schedule:
		return granted(ruling)
	case isUpgrades(o, ruling):
		ruling.Evidence = slices.Concat([]string{sentence}, ruling.Evidence)
		return open(ruling, cause.ProviderUnknowns, cause.SensitivityOnly)
	}
	return undecided(verdict.OnPlan, sentence, verdict.Review, candidates...)
}

// isUpgrades reports whether an experiment has ruled out a request, while the provider moves.
func isUpgrades(o *facts.Object, ruling verdict.Ruling) bool {
	return ruling.Verdict == verdict.Unrequested && ruling.Basis == verdict.OnReplan && o.ProviderMove().Moved == facts.Yes
}

// attributes blames each difference that means something.
func (j *judge) attributes(o *facts.Object) []Attribute {
	var meant, incidental []plan.Difference
	for _, difference := range o.Differences {
		if !isIncidental(o, difference) {
			meant = append(meant, difference)
		} else if !o.Replaces() || difference.Forces {
			incidental = append(incidental, difference)
		}
	}
	if len(meant)+len(incidental) == 0 {
		meant = emptyForcing(o.Change)
	}
	decides := func(d plan.Difference) bool { return d.Forces || !o.NamesForcing() }
	// What is incidental counts only when nothing else accounts for the change.
	if !slices.ContainsFunc(meant, decides) {
		meant = append(meant, incidental...)
	}
	attributes := make([]Attribute, 0, len(meant))
	for _, difference := range meant {
		a := o.Attribute(difference)
		blamed := Attribute{Difference: difference, Finding: *j.attribute(a), Decides: decides(difference), Unstable: len(a.UnstableReads()) > 0}
		blamed.UndoesDrift = blamed.Verdict.Requested() && blamed.Claim != verdict.Schedule && a.HasDrifted()
		isNews := !a.Alike() && !a.After.IsZero()
		if blamed.Decides || blamed.Verdict.Requested() || isNews {
			attributes = append(attributes, blamed)
		}
	}
	echo(o, attributes)
	return attributes
}

// emptyForcing returns what forces a replacement and holds no value that differs,
// as when null becomes a map of nulls.
func emptyForcing(change *plan.Change) (differences []plan.Difference) {
	for _, path := range change.Forcing {
		before, after := change.Before.At(path), change.After.At(path)
		if before.String() != after.String() && !before.Has(plan.KindSensitive) && !after.Has(plan.KindSensitive) {
			differences = append(differences, plan.Difference{Path: path, Before: before, After: after, Forces: true})
		}
	}
	return differences
}

// isIncidental spots what differs in any update or replacement: a computed
// attribute that is to be read again, or one zero value for another.
func isIncidental(o *facts.Object, d plan.Difference) bool {
	switch {
	case o.Replaces() && o.Now.Ignores(d.Path):
		// The engine shows an ignored value only once something else replaces the object.
		return true
	case slices.ContainsFunc(o.Change.Forcing, func(forcing plan.Path) bool { return forcing.HasPrefix(d.Path) }):
		return false
	case d.MarksOnly:
		return d.Before.IsEmpty()
	case d.After.Reveal().Kind() == plan.KindSensitive && o.NamesForcing() && !d.Forces:
		// Plan text shows a secret that is made anew like one that changes.
		return o.Now.Block == nil || !slices.Contains(o.Now.Names(), d.Path.Root())
	case d.After.Kind() == plan.KindUnknown:
		return o.Now.Block == nil || !o.Now.Writes(d.Path.Root()) || o.Now.Argument(d.Path).Value.IsNull()
	case d.Before.Equivalent(d.After):
		// Where nothing names what forces, a new default of false may be it.
		return d.After.IsEmpty() || !o.Replaces() || o.NamesForcing()
	}
	return false
}

// echo gives an unset attribute the finding of a set one that it mirrors, as
// tags_all mirrors tags.
func echo(o *facts.Object, attributes []Attribute) {
	for i, copied := range attributes {
		if copied.Verdict.Requested() || len(copied.Path) < 2 || isWritten(o, copied.Path.Root()) {
			continue
		}
		for _, original := range attributes {
			mirrored := slices.Equal(original.Path[1:], copied.Path[1:]) && original.Before.Equal(copied.Before) && original.After.Equal(copied.After)
			if mirrored && isWritten(o, original.Path.Root()) {
				attributes[i].Finding = original.Finding
			}
		}
	}
}

// isWritten reports whether this configuration or the base has that argument.
func isWritten(o *facts.Object, name string) bool {
	return o.Now.Writes(name) || slices.ContainsFunc(o.Base.Readable(), func(r *facts.Revision) bool {
		return o.In(r.Config).Writes(name)
	})
}

// attributesSharing lists the attributes that make the change, with its finding.
func attributesSharing(o *facts.Object, f *Finding) (attributes []Attribute) {
	for _, difference := range o.Differences {
		decides := difference.Forces
		if !o.NamesForcing() {
			decides = !isIncidental(o, difference)
		}
		if decides {
			attributes = append(attributes, Attribute{Difference: difference, Finding: *f, Decides: true})
		}
	}
	return attributes
}
