package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// Bisection is the outcome of bisect. A version that was not found is nil.
type Bisection struct {
	FormatVersion string `json:"format_version"`
	Address       string `json:"address"`
	// Action and Attributes describe the change that was looked for.
	Action     string   `json:"action"`
	Attributes []string `json:"attributes"`
	Provider   string   `json:"provider"`
	Current    string   `json:"current"`

	LastGood   *string `json:"last_good"`
	FirstBad   string  `json:"first_bad"`
	LastBad    string  `json:"last_bad"`
	FirstFixed *string `json:"first_fixed"`
	// Constraint keeps the bad versions out. It is nil when all are bad.
	Constraint *string `json:"constraint"`

	Skipped []SkippedVersion `json:"skipped"`
	// Untried versions lie inside a long run of skipped ones.
	Untried []string `json:"untried"`
	Notes   []string `json:"notes"`
	// Versions counts the releases on offer, and Plans the plans that were made.
	Versions int `json:"versions"`
	Plans    int `json:"plans"`
}

// SkippedVersion is a version that gave no answer.
type SkippedVersion struct {
	Version string `json:"version"`
	Reason  string `json:"reason"`
}

// WriteBisection renders b as "json", or else as text.
func WriteBisection(w io.Writer, b Bisection, format string, o Options) error {
	if format == "json" {
		return WriteJSON(w, b)
	}
	t := newTerminal(o)
	change := b.Address + ": " + b.Action
	if len(b.Attributes) > 0 {
		change += ", because of " + someOf(b.Attributes)
	}
	t.hanging(bold, change)
	t.gap()
	t.rows(2, b.rows())
	t.gap()
	t.paragraph(0, plain, o.complete(b.conclusion()))
	if b.Constraint != nil {
		t.line(2, Printable(fmt.Sprintf("version = %q", *b.Constraint)))
	}
	if b.FirstFixed != nil && b.LastGood != nil {
		t.paragraph(0, plain, "Or, to stay before the break:")
		t.line(2, Printable(fmt.Sprintf("version = %q", "<= "+*b.LastGood)))
	}
	t.gap()
	for _, skipped := range b.Skipped {
		t.hanging(yellow, fmt.Sprintf("Skipped %s: %s.", skipped.Version, strings.TrimSuffix(skipped.Reason, ".")))
	}
	if len(b.Untried) > 0 {
		t.hanging(yellow, "Not tried, since they lie among skipped ones: "+someOf(b.Untried)+".")
	}
	for _, note := range b.Notes {
		t.hanging(plain, o.complete(note))
	}
	t.gap()
	t.paragraph(0, faint, fmt.Sprintf("%s for %s. Bisecting assumes one break and one fix.", words.Count(b.Plans, "plan"), words.Count(b.Versions, "version")))
	_, err := io.WriteString(w, t.String())
	return err
}

func (b Bisection) rows() []row {
	orElse := func(version *string, missing string) string {
		if version == nil {
			return missing
		}
		return *version
	}
	return []row{
		{name: "Provider", cells: []string{b.Provider + ", at " + b.Current + " today"}},
		{name: "Last good", cells: []string{orElse(b.LastGood, "none found")}},
		{name: "First bad", cells: []string{b.FirstBad}},
		{name: "Last bad", cells: []string{b.LastBad}},
		{name: "First fixed", cells: []string{orElse(b.FirstFixed, "none yet")}},
	}
}

func (b Bisection) conclusion() string {
	switch {
	case b.FirstFixed != nil:
		return "To keep the bad versions out, write in required_providers:"
	case b.LastGood != nil:
		return "There is no fixed version yet. To stay before the break, write in required_providers:"
	case b.Versions-len(b.Skipped)-len(b.Untried) <= 1:
		return "No other version could be tried, so nothing is known. Make more available from your registry or mirror."
	case len(b.Skipped) > 0:
		return "Every version that could be tried does this. See `planblame explain --run` for the cause."
	}
	return "Every version does this, as far back as your registry or mirror goes. See `planblame explain --run` for the cause."
}
