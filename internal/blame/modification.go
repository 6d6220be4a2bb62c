package blame

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// modification judges an update or a replacement by its attributes.
func (s *subject) modification() (*Finding, []Attribute) {
	attributes := s.attributes()
	if s.change.Reason == plan.ReplaceTriggered && !slices.ContainsFunc(attributes, func(a Attribute) bool { return a.Forces && a.Verdict == Requested }) {
		return s.triggered(), attributes
	}
	deciding := slices.DeleteFunc(slices.Clone(attributes), func(a Attribute) bool { return !a.Decides })
	if len(deciding) == 0 {
		return s.withoutDifferences(), attributes
	}
	// The best verdict wins: one request is enough to make the change.
	slices.SortStableFunc(deciding, func(a, b Attribute) int {
		return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), compareBools(a.Cause == Cascade, b.Cause == Cascade))
	})
	best, worst := deciding[0], deciding[len(deciding)-1]
	if s.replaces() && !s.namesForcing() && best.Verdict == Requested && worst.Verdict != Requested {
		const sentence = "This plan does not say which attribute forces the replacement, and only some of those that differ were edited."
		return undecided(best.Basis, sentence, "Plan with Terraform 0.15.3 or later, or run again with --prove.", worst.Likeliest(), ConfigEdit).at(worst.Location), attributes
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

func (s *subject) replaces() bool { return s.change.Action != plan.Update }

func (s *subject) namesForcing() bool { return len(s.change.Forcing) > 0 }

// maxSentences keeps a change with many attributes readable.
const maxSentences = 3

// combine merges the findings of attributes that have one verdict.
func combine(attributes []Attribute) *Finding {
	f := attributes[0].Finding
	f.Evidence, f.Candidates = nil, nil
	votes := map[Cause]int{}
	for _, a := range attributes {
		f.Recurring = f.Recurring || a.Recurring
		for rank, cause := range a.Candidates {
			if votes[cause] == 0 {
				f.Candidates = append(f.Candidates, cause)
			}
			votes[cause] += len(Causes) - rank
		}
		for _, sentence := range a.Evidence {
			if !slices.Contains(f.Evidence, sentence) && (len(f.Evidence) < maxSentences || a.Path.String() == attributes[0].Path.String()) {
				f.Evidence = append(f.Evidence, sentence)
			}
		}
	}
	slices.SortStableFunc(f.Candidates, func(a, b Cause) int {
		return cmp.Or(compareBools(a != f.Cause, b != f.Cause), cmp.Compare(votes[b], votes[a]))
	})
	return &f
}

// withoutDifferences judges a change that shows no reason for itself.
func (s *subject) withoutDifferences() *Finding {
	sentence := "The plan shows no difference that would explain it."
	if s.replaces() && s.change.Reason == "" {
		return undecided(s.basis(), sentence, stepReview, OperatorRequest, Cascade, ProviderUnknowns, ConfigEdit)
	}
	return undecided(s.basis(), sentence, stepReview, ProviderUnknowns, SensitivityOnly, ConfigEdit)
}

// attributes blames each difference that means something.
func (s *subject) attributes() []Attribute {
	var meant []*attribute
	var incidental []plan.Difference
	for _, difference := range s.differences {
		if !s.isIncidental(difference) {
			meant = append(meant, s.attribute(difference))
		} else if !s.replaces() || difference.Forces {
			incidental = append(incidental, difference)
		}
	}
	// What is incidental counts only when nothing else accounts for the change.
	if !slices.ContainsFunc(meant, func(a *attribute) bool { return a.Forces || !s.namesForcing() }) {
		for _, difference := range incidental {
			meant = append(meant, s.attribute(difference))
		}
	}
	attributes := make([]Attribute, 0, len(meant))
	for _, a := range meant {
		blamed := Attribute{Difference: a.Difference, Finding: *a.blame(), Decides: a.Forces || !s.namesForcing()}
		if blamed.Decides || blamed.Verdict == Requested || !a.relation.Alike() && !a.after.IsZero() {
			attributes = append(attributes, blamed)
		}
	}
	s.echo(attributes)
	return attributes
}

// isIncidental spots what differs in any update or replacement: a computed
// attribute that is to be read again, or one zero value for another.
func (s *subject) isIncidental(d plan.Difference) bool {
	switch {
	case s.replaces() && s.now.Ignores(d.Path):
		// The engine shows an ignored value only once something else replaces the object.
		return true
	case slices.ContainsFunc(s.change.Forcing, func(forcing plan.Path) bool { return forcing.HasPrefix(d.Path) }):
		return false
	case d.MarksOnly:
		return d.Before.IsEmpty()
	case d.After.Kind() == plan.KindUnknown:
		return s.now.Block == nil || !slices.Contains(s.now.Names(), d.Path.Root()) || s.now.Argument(d.Path).Value.IsNull()
	case d.Before.Equivalent(d.After):
		// Where nothing names what forces, a new default of false may be it.
		return d.After.IsEmpty() || !s.replaces() || s.namesForcing()
	}
	return false
}

// echo gives an unset attribute the finding of a set one that it mirrors, as
// tags_all mirrors tags.
func (s *subject) echo(attributes []Attribute) {
	for i, copied := range attributes {
		if copied.Verdict == Requested || s.isWritten(copied.Path.Root()) {
			continue
		}
		for _, original := range attributes {
			if len(original.Path) > 1 && s.isWritten(original.Path.Root()) && slices.Equal(original.Path[1:], copied.Path[1:]) &&
				original.Before.Equal(copied.Before) && original.After.Equal(copied.After) {
				attributes[i].Finding = original.Finding
			}
		}
	}
}

// isWritten reports whether this configuration or the base has that argument.
func (s *subject) isWritten(name string) bool {
	return slices.Contains(s.now.Names(), name) || slices.ContainsFunc(s.revisions(), func(r *Revision) bool {
		return slices.Contains(s.was(r.Config).Names(), name)
	})
}

// attributesSharing lists the attributes that make the change, with its finding.
func (s *subject) attributesSharing(f *Finding) (attributes []Attribute) {
	for _, difference := range s.differences {
		if difference.Forces || !s.namesForcing() && !s.isIncidental(difference) {
			attributes = append(attributes, Attribute{Difference: difference, Finding: *f, Decides: true})
		}
	}
	return attributes
}
