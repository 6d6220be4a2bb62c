package replan

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

func reportedChange(j *blame.Judgement) report.FixChange {
	return report.FixChange{Address: string(j.Change.Address), Action: string(j.Change.Action), Verdict: j.Verdict.String(), Cause: j.Likeliest().Name}
}

// reportedTarget gives the cause of the part that nobody asked for.
func reportedTarget(t fix.Target) report.FixChange {
	change := reportedChange(t.Judgement)
	change.Cause = t.Reason().Name
	return change
}

// Report returns the outcome as it is published.
func (r *Fixes) Report() report.FixReport {
	redact := r.Case.Secrets.Redact
	out := report.FixReport{FormatVersion: report.FormatVersion, Files: slices.Sorted(maps.Keys(r.Files)), Plans: r.Plans, Error: redact(r.After.Failure)}
	for _, note := range r.Case.Notes {
		out.Notes = append(out.Notes, redact(note))
	}
	for _, f := range r.Fixes {
		out.Fixes = append(out.Fixes, r.reportFix(f))
	}
	for _, j := range r.After.Judgements {
		if slices.Contains(r.Remaining, j) {
			target, _ := fix.TargetOf(j)
			out.Remaining = append(out.Remaining, reportedTarget(target))
		} else if j.Verdict.Requested() {
			out.Requested = append(out.Requested, reportedChange(j))
		}
	}
	return out
}

func (r *Fixes) reportFix(f *Fix) report.FixOutcome {
	secrets := r.Case.Secrets
	out := report.FixOutcome{Status: report.FixProved}
	for _, t := range f.Targets {
		out.Changes = append(out.Changes, reportedTarget(t))
		for _, j := range r.Case.Judgements {
			if j.Root.Canonical() == t.Change.Address.Canonical() && !j.Verdict.Requested() {
				out.Cascades = append(out.Cascades, reportedChange(j))
			}
		}
	}
	for _, rejection := range f.Rejected {
		out.Rejected = append(out.Rejected, report.FixRejection{Summary: secrets.Redact(rejection.Summary), Why: secrets.Redact(rejection.Why)})
	}
	switch {
	case f.Found == nil:
		out.Status, out.Advice = report.FixNone, secrets.Redact(adviceFor(f))
		return out
	case !r.Proved:
		out.Status = report.FixUnproved
	case f.Held:
		out.Status, out.Choice = report.FixChoice, f.Found.Choice
	}
	out.Summary, out.Caveat, out.Diff = secrets.Redact(f.Found.Summary), secrets.Redact(f.Found.Caveat), r.diff(f.Found.Edits)
	return out
}

func adviceFor(f *Fix) string {
	first := f.Targets[0]
	if advice := fix.Advise(first.Judgement); advice != nil && advice.Lines == nil && len(f.Rejected) == 0 {
		return advice.Summary
	}
	if first.Step != 0 && first.Verdict == verdict.Unknown {
		return first.Step.String()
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
	text := textfile.Unix(textfile.Decode(content))
	lines := strings.Split(secrets.Redact(fix.WithoutHeredocs(text)), "\n")
	for i, line := range lines {
		lines[i] = secrets.RedactLine(line)
	}
	return strings.Join(lines, "\n")
}
