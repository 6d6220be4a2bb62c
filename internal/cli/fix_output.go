package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/report"
)

func writeFixReport(w io.Writer, r replan.FixReport, format string) error {
	if format == "json" {
		encoded, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = fmt.Fprintf(w, "%s\n", encoded)
		}
		return err
	}
	var t fixText
	for _, f := range r.Fixes {
		t.fix(f)
	}
	t.outcome(r)
	_, err := io.WriteString(w, t.String())
	return err
}

// fixText builds the text form of a report of fixes.
type fixText struct{ strings.Builder }

func (t *fixText) line(format string, arguments ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, arguments...), "\t", "  ")
	t.WriteString(strings.TrimRight(report.Printable(text), " ") + "\n")
}

var fixSymbols = map[string]string{"create": "  +", "update": "  ~", "replace": "-/+", "delete": "  -", "forget": "  ."}

func (t *fixText) changes(indent string, changes []replan.ReportedChange) {
	for _, c := range changes {
		t.line("%s%3s %s [%s]", indent, fixSymbols[c.Action], c.Address, c.Cause)
	}
}

func (t *fixText) fix(f replan.ReportedFix) {
	t.changes("", f.Changes)
	t.changes("    ", f.Cascades)
	t.line("")
	for _, rejected := range f.Rejected {
		t.line("    Rejected: %s", rejected.Summary)
		t.line("      %s", rejected.Why)
	}
	switch f.Status {
	case replan.FixNone:
		t.line("    No fix was proved. %s", f.Advice)
		t.line("")
		return
	case replan.FixUnproved:
		t.line("    Unproved: %s", f.Summary)
	default:
		t.line("    Proved: %s", f.Summary)
		t.line("      Planned with it: this is gone, requests are kept, nothing is new.")
	}
	if f.Caveat != "" {
		t.line("      %s", f.Caveat)
	}
	t.line("")
	for line := range strings.Lines(f.Diff) {
		t.line("    %s", strings.TrimSuffix(line, "\n"))
	}
	t.line("")
	if f.Status == replan.FixChoice {
		t.line("    This is your choice: %s.", f.Choice)
	}
	if f.Status != replan.FixProved {
		var words []string
		for _, c := range f.Changes {
			words = append(words, "'"+strings.ReplaceAll(c.Address, "'", `'\''`)+"'")
		}
		t.line("    It is written only when named: planblame fix --write %s", strings.Join(words, " "))
		t.line("")
	}
}

func (t *fixText) outcome(r replan.FixReport) {
	if len(r.Requested) > 0 {
		t.line("Asked for, and still in the plan:")
		t.changes("", r.Requested)
		t.line("")
	}
	if len(r.Remaining) > 0 {
		t.line("Not known to be asked for, and still in the plan after --write:")
		t.changes("", r.Remaining)
		t.line("")
	}
	for _, note := range r.Notes {
		t.line("Note: %s", strings.Join(strings.Fields(note), " "))
	}
	if r.Error != "" {
		t.line("The plan still stops: %s", r.Error)
	}
	switch files := strings.Join(r.Files, ", "); {
	case r.Written:
		t.line("Wrote %s.", files)
	case len(r.Files) > 0:
		t.line("Nothing was written. Run again with --write to change %s.", files)
	case len(r.Fixes)+len(r.Remaining) == 0 && r.Error == "":
		t.line("Nothing to fix: the plan has no change that nobody asked for.")
	default:
		t.line("Nothing was written.")
	}
	if strings.Contains(strings.Join(r.Files, " "), ".planblame/") {
		t.line("Commit the override, and run `planblame patch` after each init.")
	}
}
