package facts

import (
	"cmp"
	"slices"
)

// Kind names a way in which two versions differ.
type Kind string

// The kinds of Finding.
const (
	DefaultChanged Kind = "default-changed"
	// DefaultAdded is a new argument with a default, or a default for an argument that had none.
	DefaultAdded       Kind = "default-added"
	DefaultRemoved     Kind = "default-removed"
	ReplacementAdded   Kind = "replacement-added"
	ReplacementRemoved Kind = "replacement-removed"
	ComputedGained     Kind = "computed-gained"
	ComputedLost       Kind = "computed-lost"
	NowRequired        Kind = "now-required"
	ArgumentRemoved    Kind = "argument-removed"
	TypeRemoved        Kind = "type-removed"
)

// Finding is one difference that an existing configuration can feel.
type Finding struct {
	Type string `json:"type"`
	// Argument is "" for TypeRemoved.
	Argument string `json:"argument"`
	Kind     Kind   `json:"kind"`
	// Destructive is set when the new version can replace an object that the old one kept.
	Destructive bool `json:"destructive"`
	// Old and New are nil where that version lacks the argument.
	Old *Argument `json:"old"`
	New *Argument `json:"new"`
}

// Diff compares two versions and puts destructive findings first. An undecided
// answer differs from nothing.
func Diff(older, newer Provider) []Finding {
	var findings []Finding
	for name, before := range older.Resources {
		if after, kept := newer.Resources[name]; kept {
			findings = append(findings, diffResource(name, before, after)...)
		} else {
			findings = append(findings, Finding{Type: name, Kind: TypeRemoved})
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Argument, b.Argument), cmp.Compare(a.Kind, b.Kind))
	})
	return findings
}

func (f Finding) rank() int {
	if f.Destructive {
		return 0
	}
	return 1
}

// CountDestructive returns how many of the findings are destructive.
func CountDestructive(findings []Finding) int {
	count := 0
	for _, finding := range findings {
		if finding.Destructive {
			count++
		}
	}
	return count
}

func diffResource(name string, before, after Resource) []Finding {
	var findings []Finding
	add := func(path string, older, newer *Argument, kinds ...Kind) {
		for _, kind := range kinds {
			findings = append(findings, Finding{Type: name, Argument: path, Kind: kind, Destructive: destructive(kind, newer), Old: older, New: newer})
		}
	}
	for path, older := range before {
		if newer, kept := after[path]; kept {
			add(path, &older, &newer, changes(older, newer)...)
		} else if after.lists(parentOf(path)) {
			add(path, &older, nil, ArgumentRemoved)
		}
	}
	for path, newer := range after {
		// No existing configuration has a block that is itself new.
		if _, existed := before[path]; existed || !before.lists(parentOf(path)) {
			continue
		}
		if newer.HasDefault() {
			add(path, nil, &newer, DefaultAdded)
		} else if newer.Required {
			add(path, nil, &newer, NowRequired)
		}
	}
	return findings
}

// lists reports whether r holds every argument directly inside parent.
func (r Resource) lists(parent string) bool {
	if parent == "" {
		return true
	}
	return r[parent].Nested && !r[parent].Truncated
}

func changes(older, newer Argument) []Kind {
	var kinds []Kind
	switch {
	case newer.Required && !older.Required:
		kinds = append(kinds, NowRequired)
	case older.Required:
		// Every configuration sets it, so what an unset one becomes is felt by none.
	case older.HasDefault() && newer.HasDefault():
		if !sameDefault(older, newer) {
			kinds = append(kinds, DefaultChanged)
		}
	case newer.HasDefault() && older.lacksDefault() && !sameDefault(older, newer):
		kinds = append(kinds, DefaultAdded)
	case older.HasDefault() && newer.lacksDefault() && !sameDefault(older, newer):
		kinds = append(kinds, DefaultRemoved)
	case older.Computed && !newer.Computed:
		kinds = append(kinds, ComputedLost)
	case newer.Computed && !older.Computed:
		kinds = append(kinds, ComputedGained)
	}
	switch {
	case older.Replacement == ReplacementInPlace && newer.MayReplace(),
		older.Replacement == ReplacementSometimes && newer.ForcesReplacement():
		kinds = append(kinds, ReplacementAdded)
	case older.MayReplace() && newer.Replacement == ReplacementInPlace:
		kinds = append(kinds, ReplacementRemoved)
	}
	return kinds
}

func sameDefault(a, b Argument) bool {
	if a.DefaultKind == DefaultNoneOrZero || b.DefaultKind == DefaultNoneOrZero {
		return a.Default.IsZero() && b.Default.IsZero()
	}
	if a.Default.IsScalar() && b.Default.IsScalar() && a.Default.Text() == b.Default.Text() {
		return true // A change of type alone, as from "80" to 80, moves nothing.
	}
	return a.Default.Equal(b.Default)
}

func destructive(kind Kind, newer *Argument) bool {
	switch kind {
	case ReplacementAdded:
		return true
	case DefaultChanged, ComputedLost:
		return newer.MayReplace()
	case DefaultAdded:
		return newer.MayReplace() && !newer.Default.IsEmpty()
	case DefaultRemoved:
		// A computed argument keeps the value that the state holds.
		return newer.MayReplace() && !newer.Computed
	default:
		return false
	}
}
