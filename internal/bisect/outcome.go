package bisect

import (
	"fmt"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/report"
)

// outcome returns a finding as it is published. good is what --good gave.
func (s *bisection) outcome(finding badRange, good string) report.Bisection {
	b := report.Bisection{
		FormatVersion: report.FormatVersion, Address: string(s.symptom.address), Action: string(s.symptom.action),
		Provider: s.provider, Current: s.current,
		LastGood: orNil(finding.LastGood), FirstBad: finding.FirstBad, LastBad: finding.LastBad, FirstFixed: orNil(finding.FirstFixed),
		Constraint: orNil(finding.Constraint()), Untried: finding.Untried, Notes: s.notes(finding, good),
		Versions: len(s.available), Plans: s.Plans(),
	}
	for version := range s.attempts {
		if !slices.Contains(s.available, version) {
			b.Versions++
		}
	}
	for _, path := range s.symptom.paths {
		b.Attributes = append(b.Attributes, s.control.Secrets.Redact(path.String()))
	}
	for _, version := range finding.Skipped {
		b.Skipped = append(b.Skipped, report.SkippedVersion{Version: version, Reason: s.attempts[version].failed})
	}
	return b
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (s *bisection) notes(finding badRange, good string) (notes []string) {
	note := func(format string, arguments ...any) { notes = append(notes, fmt.Sprintf(format, arguments...)) }
	switch {
	case compareVersions(s.current, finding.FirstBad) < 0:
		note("Today's version, %s, is before the break.", s.current)
	case compareVersions(s.current, finding.LastBad) > 0:
		note("Today's version, %s, is past the fix already.", s.current)
	}
	switch {
	case good == "" || s.attempts[good].failed != "":
	case finding.GoodWasBad:
		note("--good %s is not good: it makes this change too.", good)
	case compareVersions(good, finding.LastBad) > 0:
		note("--good %s is newer than the bad versions, so it only narrowed the search for the fix.", good)
	}
	for _, version := range []string{finding.LastGood, finding.FirstFixed} {
		if a := s.attempts[version]; a.in != nil {
			if other := a.in.Plan.ChangeOf(s.symptom.address); other != nil {
				note("With %s the object has another change (%s); `planblame upgrade %s %[1]s` shows it.", version, other.Action, path.Base(s.provider))
			}
		}
	}
	unsure := slices.Concat(finding.Skipped, finding.Untried)
	between := func(older, newer string) bool {
		return older != "" && newer != "" && slices.ContainsFunc(unsure, func(version string) bool {
			return compareVersions(older, version) < 0 && compareVersions(version, newer) < 0
		})
	}
	if between(finding.LastGood, finding.FirstBad) {
		note("The break may be in a skipped version before %s.", finding.FirstBad)
	}
	if between(finding.LastBad, finding.FirstFixed) {
		note("The fix may be in a skipped version before %s.", finding.FirstFixed)
	}
	return notes
}
