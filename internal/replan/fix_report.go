package replan

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

// FixReport is the outcome of `fix` as it is published, with every text redacted.
type FixReport struct {
	FormatVersion string        `json:"format_version"`
	Fixes         []ReportedFix `json:"fixes"`
	// Requested and Remaining hold the changes that the plan has after --write.
	Requested []ReportedChange `json:"requested"`
	Remaining []ReportedChange `json:"remaining"`
	// Files names what --write saves, and Written says that it did.
	Files   []string `json:"files"`
	Written bool     `json:"written"`
	Plans   int      `json:"plans"`
	// Error says what stops the plan even after --write.
	Error string   `json:"error,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// The values of ReportedFix.Status.
const (
	FixProved   = "proved"
	FixChoice   = "choice"
	FixUnproved = "unproved"
	FixNone     = "none"
)

// ReportedFix is the outcome for one problem.
type ReportedFix struct {
	Changes  []ReportedChange `json:"changes"`
	Cascades []ReportedChange `json:"cascades,omitempty"`
	Status   string           `json:"status"`
	Summary  string           `json:"summary,omitempty"`
	Caveat   string           `json:"caveat,omitempty"`
	// Choice says why --write leaves it out unless its address is named.
	Choice   string              `json:"choice,omitempty"`
	Diff     string              `json:"diff,omitempty"`
	Rejected []ReportedRejection `json:"rejected,omitempty"`
	// Advice is the next step when there is no fix.
	Advice string `json:"advice,omitempty"`
}

// ReportedChange is one change of a plan.
type ReportedChange struct {
	Address string `json:"address"`
	Action  string `json:"action"`
	Verdict string `json:"verdict"`
	Cause   string `json:"cause"`
}

// ReportedRejection is a candidate that failed.
type ReportedRejection struct {
	Summary string `json:"summary"`
	Why     string `json:"why"`
}

func reportedChange(j *blame.Judgement) ReportedChange {
	return ReportedChange{string(j.Change.Address), string(j.Change.Action), j.Verdict.String(), string(j.Likeliest())}
}

// Report returns the outcome as it is published.
func (r *Fixes) Report() FixReport {
	redact := r.Case.Secrets.Redact
	out := FixReport{FormatVersion: report.FormatVersion, Files: slices.Sorted(maps.Keys(r.Files)), Plans: r.Plans, Error: redact(r.After.Failure)}
	for _, note := range r.Case.Notes {
		out.Notes = append(out.Notes, redact(note))
	}
	for _, f := range r.Fixes {
		out.Fixes = append(out.Fixes, r.reportFix(f))
	}
	for _, j := range r.After.Judgements {
		if slices.Contains(r.Remaining, j) {
			out.Remaining = append(out.Remaining, reportedChange(j))
		} else if j.Verdict == blame.Requested {
			out.Requested = append(out.Requested, reportedChange(j))
		}
	}
	return out
}

func (r *Fixes) reportFix(f *Fix) ReportedFix {
	secrets := r.Case.Secrets
	out := ReportedFix{Status: FixProved}
	for _, t := range f.Targets {
		change := reportedChange(t.Judgement)
		change.Cause = string(t.Reason())
		out.Changes = append(out.Changes, change)
		for _, j := range r.Case.Judgements {
			if j.Root.Canonical() == t.Change.Address.Canonical() && j.Verdict != blame.Requested {
				out.Cascades = append(out.Cascades, reportedChange(j))
			}
		}
	}
	for _, rejection := range f.Rejected {
		out.Rejected = append(out.Rejected, ReportedRejection{secrets.Redact(rejection.Summary), secrets.Redact(rejection.Why)})
	}
	switch {
	case f.Found == nil:
		out.Status, out.Advice = FixNone, secrets.Redact(adviceFor(f))
		return out
	case !r.Proved:
		out.Status = FixUnproved
	case f.Held:
		out.Status, out.Choice = FixChoice, f.Found.Choice
	}
	out.Summary, out.Caveat, out.Diff = secrets.Redact(f.Found.Summary), secrets.Redact(f.Found.Caveat), r.diff(f.Found.Edits)
	return out
}

func adviceFor(f *Fix) string {
	first := f.Targets[0]
	if advice := fix.Advise(first.Judgement); advice != nil && advice.Lines == nil && len(f.Rejected) == 0 {
		return advice.Summary
	}
	if first.NextStep != "" && first.Verdict == blame.Unknown {
		return first.NextStep
	}
	return "`planblame explain --run` shows the evidence, and `planblame bisect` looks for a provider version that is mended."
}

// diff shows what one candidate's edits do, with no secret in any line.
func (r *Fixes) diff(edits []fix.Edit) string {
	files := r.originals
	contents, _ := fix.Apply(files, edits)
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		old, _ := files.ReadFile(name)
		b.WriteString(udiff.Unified("a/"+name, "b/"+name, r.redacted(old), r.redacted(contents[name])))
	}
	return b.String()
}

// redacted hides secrets before the text is cut into hunks, since one may span lines.
func (r *Fixes) redacted(content []byte) string {
	secrets := r.Case.Secrets
	text := strings.ReplaceAll(string(textfile.Decode(content)), "\r\n", "\n")
	lines := strings.Split(secrets.Redact(fix.WithoutHeredocs(text)), "\n")
	for i, line := range lines {
		lines[i] = secrets.RedactLine(line)
	}
	return strings.Join(lines, "\n")
}
