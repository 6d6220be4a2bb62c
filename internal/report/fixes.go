package report

import (
	"io"
	"slices"
	"strings"
)

// FixReport is the outcome of `fix` as it is published, with every text redacted.
type FixReport struct {
	FormatVersion string       `json:"format_version"`
	Fixes         []FixOutcome `json:"fixes"`
	// Requested and Remaining hold the changes that the plan has after --write.
	Requested []FixChange `json:"requested"`
	Remaining []FixChange `json:"remaining"`
	// Files names what --write saves, and Written says that it did.
	Files   []string `json:"files"`
	Written bool     `json:"written"`
	Plans   int      `json:"plans"`
	// PatchCommand is set when Files has an override, and installs that after an init.
	PatchCommand string `json:"patch_command,omitempty"`
	// Error says what stops the plan even after --write.
	Error string   `json:"error,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// The values of FixOutcome.Status.
const (
	FixProved   = "proved"
	FixChoice   = "choice"
	FixUnproved = "unproved"
	FixNone     = "none"
)

// FixOutcome is the outcome for one problem.
type FixOutcome struct {
	Changes  []FixChange `json:"changes"`
	Cascades []FixChange `json:"cascades,omitempty"`
	Status   string      `json:"status"`
	Summary  string      `json:"summary,omitempty"`
	Caveat   string      `json:"caveat,omitempty"`
	// Choice says why --write leaves it out unless its address is named.
	Choice   string         `json:"choice,omitempty"`
	Diff     string         `json:"diff,omitempty"`
	Rejected []FixRejection `json:"rejected,omitempty"`
	// Afterwards holds what to type once the fix is written.
	Afterwards []string `json:"afterwards,omitempty"`
	// Elsewhere is HCL for another stack, which is neither proved nor written.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Advice is the next step when there is no fix.
	Advice string `json:"advice,omitempty"`
	// Commands holds what to type next. With a Summary and no Diff, they are the fix.
	Commands []string `json:"commands,omitempty"`
}

// FixChange is one change of a plan.
type FixChange struct {
	Address string `json:"address"`
	Action  string `json:"action"`
	Verdict string `json:"verdict"`
	Cause   string `json:"cause"`
}

// FixRejection is a candidate that failed.
type FixRejection struct {
	Summary string `json:"summary"`
	Why     string `json:"why"`
}

// WriteFixes renders r as "json", or else as text.
func WriteFixes(w io.Writer, r FixReport, format string, o Options) error {
	if format == "json" {
		return WriteJSON(w, r)
	}
	t := fixText{newTerminal(o)}
	for _, f := range r.Fixes {
		t.fix(f)
	}
	t.outcome(r)
	_, err := io.WriteString(w, t.String())
	return err
}

type fixText struct{ *terminal }

func (t fixText) changes(indent int, changes []FixChange) {
	for _, c := range changes {
		t.line(indent, t.symbol(&Change{Action: c.Action})+Printable(c.Address+" ["+c.Cause+"]"))
	}
}

func (t fixText) fix(f FixOutcome) {
	const inner = bodyIndent + 2
	t.changes(0, f.Changes)
	t.changes(bodyIndent, f.Cascades)
	t.gap()
	for _, rejected := range f.Rejected {
		t.wrapped(bodyIndent, inner, plain, "Rejected: "+rejected.Summary)
		t.paragraph(inner, faint, rejected.Why)
	}
	switch f.Status {
	case FixNone:
		if len(f.Rejected) > 0 {
			f.Advice = "No fix was proved. " + f.Advice
		}
		t.paragraph(bodyIndent, yellow, f.Advice)
		t.commands(inner, f.Commands)
		return
	case FixUnproved:
		t.wrapped(bodyIndent, inner, yellow, "Unproved: "+f.Summary)
	default:
		t.wrapped(bodyIndent, inner, green, "Proved: "+f.Summary)
		t.paragraph(inner, plain, "Planned with it: this is gone, requests are kept, nothing is new.")
	}
	t.paragraph(inner, plain, f.Caveat)
	t.commands(inner+2, slices.Concat(f.Afterwards, f.Elsewhere))
	for line := range strings.Lines(f.Diff) {
		t.line(bodyIndent, Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
	t.gap()
	if f.Status == FixChoice {
		t.paragraph(bodyIndent, plain, "This is your choice: "+f.Choice+".")
	}
	if f.Status != FixProved && f.Diff != "" && f.Commands != nil {
		t.paragraph(bodyIndent, plain, "It is written only when named:")
	}
	t.commands(inner, f.Commands)
}

// commands leaves each on one line, to be copied.
func (t fixText) commands(indent int, commands []string) {
	for _, command := range commands {
		t.line(indent, Printable(command))
	}
	t.gap()
}

func (t fixText) list(heading string, changes []FixChange) {
	if len(changes) > 0 {
		t.paragraph(0, bold, heading)
		t.changes(0, changes)
		t.gap()
	}
}

func (t fixText) outcome(r FixReport) {
	t.list("Asked for, and still in the plan:", r.Requested)
	t.list("Not known to be asked for, and still in the plan after --write:", r.Remaining)
	for _, note := range r.Notes {
		t.hanging(plain, "Note: "+strings.Join(strings.Fields(note), " "))
	}
	if r.Error != "" {
		t.hanging(red, "The plan still stops: "+r.Error)
	}
	switch files := strings.Join(r.Files, ", "); {
	case r.Written:
		t.paragraph(0, plain, "Wrote "+files+".")
	case len(r.Files) > 0:
		t.paragraph(0, plain, "Nothing was written. Run again with --write to change "+files+".")
	case len(r.Fixes)+len(r.Remaining) == 0 && r.Error == "":
		t.paragraph(0, plain, "Nothing to fix: the plan has no change that nobody asked for.")
	default:
		t.paragraph(0, plain, "Nothing was written.")
	}
	if r.PatchCommand != "" {
		t.paragraph(0, plain, "Commit the override, and run this after each init:")
		t.commands(2, []string{r.PatchCommand})
	}
}
