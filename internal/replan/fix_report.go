package replan

import (
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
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
	secrets := r.Case.Secrets
	out := report.FixReport{FormatVersion: report.FormatVersion, Files: slices.Sorted(maps.Keys(r.Files)), Plans: r.Plans, Error: secrets.Redact(r.After.Failure)}
	for _, note := range r.Case.Notes {
		out.Notes = append(out.Notes, secrets.RedactSentence(note))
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
	var paths []plan.Path
	redact := func(sentence string) string { return r.Case.Secrets.RedactSentence(sentence, paths...) }
	out := report.FixOutcome{Status: report.FixProved}
	for _, t := range f.Targets {
		for _, a := range t.Attributes {
			paths = append(paths, a.Path)
		}
		out.Changes = append(out.Changes, reportedTarget(t))
		for _, j := range r.Case.Judgements {
			if j.Root.Canonical() == t.Change.Address.Canonical() && !j.Verdict.Requested() {
				out.Cascades = append(out.Cascades, reportedChange(j))
			}
		}
	}
	for _, rejection := range f.Rejected {
		out.Rejected = append(out.Rejected, report.FixRejection{Summary: redact(rejection.Summary), Why: redact(rejection.Why)})
	}
	switch {
	case f.Found == nil:
		out.Status, out.Advice = report.FixNone, redact(adviceFor(f))
		return out
	case !r.Proved:
		out.Status = report.FixUnproved
	case f.Held:
		out.Status, out.Choice = report.FixChoice, f.Found.Choice
	}
	out.Summary, out.Caveat, out.Diff = redact(f.Found.Summary), redact(f.Found.Caveat), r.diff(f.Found.Edits)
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
