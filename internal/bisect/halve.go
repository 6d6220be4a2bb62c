package bisect

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/lockfile"
)

// behaviour is what trying a version showed. The zero value is invalid.
type behaviour int

// A version is good when it lacks the change, bad when it shows it, and skipped when it cannot be tried.
const (
	isGood behaviour = iota + 1
	isBad
	isSkipped
)

// badRange is the result of a search that assumes one break and one fix.
type badRange struct {
	// LastGood is empty when no older version was found to be good.
	LastGood string
	// FirstBad and LastBad are the ends of the range that was seen to be bad.
	FirstBad, LastBad string
	// FirstFixed is empty when no newer version was found to be good.
	FirstFixed string
	// Skipped lists the versions that could not be tried, oldest first.
	Skipped []string
	// Untried lists those that were passed over in a long run of skipped ones.
	Untried []string
	// GoodWasBad is set when the version given as good makes the change too.
	GoodWasBad bool
}

// Constraint returns a version constraint that keeps the bad range out,
// skipped neighbours included, or "" when there is none.
func (f badRange) Constraint() string {
	switch {
	case f.FirstFixed != "":
		return ">= " + f.FirstFixed
	case f.LastGood != "":
		return "<= " + f.LastGood
	}
	return ""
}

// halve finds the range of bad versions around current, which is taken to be
// bad. good may be empty, and is checked. No version is tried twice, and an
// error from try ends the search.
func halve(available []string, good, current string, try func(version string) (behaviour, error)) (badRange, error) {
	all, err := ordered(available, good, current)
	if err != nil {
		return badRange{}, err
	}
	s := &halving{try: try, outcomes: map[string]behaviour{current: isBad}}
	at := slices.Index(all, current)
	older, newer := slices.Clone(all[:at+1]), all[at:]
	slices.Reverse(older)

	var finding badRange
	finding.FirstBad, finding.LastGood = s.edge(older, good)
	finding.LastBad, finding.FirstFixed = s.edge(newer, good)
	if s.err != nil {
		return badRange{}, s.err
	}
	finding.GoodWasBad = s.outcomes[good] == isBad
	for _, version := range all {
		if s.outcomes[version] == isSkipped {
			finding.Skipped = append(finding.Skipped, version)
		} else if slices.Contains(s.untried, version) {
			finding.Untried = append(finding.Untried, version)
		}
	}
	return finding, nil
}

// ordered sorts the versions, with good and current among them.
func ordered(available []string, good, current string) ([]string, error) {
	all := slices.Concat(available, []string{current})
	if good != "" {
		all = append(all, good)
	}
	parsed := map[string]*version.Version{}
	for _, name := range all {
		if !lockfile.IsVersion(name) {
			return nil, fmt.Errorf("%q is no provider version; write it in full, such as 4.61.0", name)
		}
		parsed[name] = version.Must(version.NewSemver(name))
	}
	slices.SortFunc(all, func(a, b string) int { return parsed[a].Compare(parsed[b]) })
	return slices.Compact(all), nil
}

type halving struct {
	try      func(string) (behaviour, error)
	outcomes map[string]behaviour
	untried  []string
	err      error
}

func (s *halving) outcome(version string) behaviour {
	if _, known := s.outcomes[version]; !known && s.err == nil {
		s.outcomes[version], s.err = s.try(version)
	}
	return s.outcomes[version]
}

// edge finds where the bad versions end. line leads away from the current
// version, which is its first.
func (s *halving) edge(line []string, hint string) (lastBad, firstGood string) {
	bad, good := 0, len(line)
	// The far end comes first unless there is a hint: when it is bad, so is the rest.
	next := len(line) - 1
	if i := slices.Index(line, hint); i > 0 {
		next = i
	}
	for ; next > 0 && s.err == nil; next = s.pick(line, bad, good) {
		switch s.outcome(line[next]) {
		case isGood:
			good = next
		case isBad:
			bad = next
		}
	}
	for _, version := range line[bad+1 : good] {
		if s.outcomes[version] != isSkipped {
			s.untried = append(s.untried, version)
		}
	}
	if good == len(line) {
		return line[bad], ""
	}
	return line[bad], line[good]
}

// patience is the number of skipped versions in one run after which its inside is left untried.
const patience = 12

// pick returns the next position to try between bad and good, or 0. Skipped
// versions come in runs, as when all old ones cannot read the state, so it
// first closes in on the run from both sides, and only then samples its inside.
func (s *halving) pick(line []string, bad, good int) int {
	bounds := []int{bad}
	for i := bad + 1; i < good; i++ {
		if s.outcomes[line[i]] == isSkipped {
			bounds = append(bounds, i)
		}
	}
	bounds = append(bounds, good)
	last := len(bounds) - 2
	for _, gap := range []int{0, last} {
		if bounds[gap+1]-bounds[gap] > 1 {
			return (bounds[gap] + bounds[gap+1]) / 2
		}
	}
	widest := 0
	for gap := range last {
		if bounds[gap+1]-bounds[gap] > bounds[widest+1]-bounds[widest] {
			widest = gap
		}
	}
	if bounds[widest+1]-bounds[widest] == 1 || last >= patience {
		return 0
	}
	return (bounds[widest] + bounds[widest+1]) / 2
}
