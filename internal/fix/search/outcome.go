package search

import (
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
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

// Commands spells command lines that work where this one was typed.
type Commands interface {
	Own(secrets *secret.Set, name string, arguments ...string) string
	Engine(arguments ...string) string
}

// Report returns the outcome as it is published.
func (r *Fixes) Report(commands Commands) report.FixReport {
	secrets := r.Case.Secrets
	out := report.FixReport{FormatVersion: report.FormatVersion, Files: slices.Sorted(maps.Keys(r.Files)), Plans: r.Plans, Error: secrets.Redact(r.After.Failure)}
	for _, note := range slices.Concat(r.Case.Notes(), r.notes) {
		out.Notes = append(out.Notes, secrets.RedactSentence(note))
	}
	for _, f := range r.Fixes {
		out.Fixes = append(out.Fixes, r.reportFix(f, commands))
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

func (r *Fixes) reportFix(f *Fix, commands Commands) report.FixOutcome {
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
	if f.Found == nil {
		out.Status = report.FixNone
		out.Advice, out.Commands = r.nextStep(f, commands)
		return out
	}
	out.Summary, out.Caveat, out.Diff = redact(f.Found.Summary), redact(f.Found.Caveat), r.diff(f.Found.Edits)
	switch {
	case !r.Proved:
		out.Status = report.FixUnproved
	case f.Held:
		out.Status, out.Choice = report.FixChoice, redact(f.Found.Choice)
	}
	if f.Found.Shift != nil {
		for _, m := range f.Found.Shift.Moves {
			out.Commands = append(out.Commands, commands.Engine("state", "mv", m.From, m.To))
		}
	} else if f.Held {
		out.Commands = []string{r.writeCommand(f, commands)}
	}
	return out
}

func (r *Fixes) writeCommand(f *Fix, commands Commands) string {
	arguments := []string{"--write"}
	for _, t := range f.Targets {
		arguments = append(arguments, string(t.Change.Address))
	}
	return commands.Own(r.Case.Secrets, "fix", arguments...)
}

// nextStep says what to do about a problem that has no fix.
func (r *Fixes) nextStep(f *Fix, commands Commands) (advice string, lines []string) {
	first, secrets := f.Targets[0], r.Case.Secrets
	step := r.Case.Situation().ByHand(first)
	switch {
	case first.EndsWithApply() && !f.named:
		return step + " If it comes back, ask for an edit:", []string{r.writeCommand(f, commands)}
	case step != "":
		return step, nil
	case first.Verdict == verdict.Unknown && first.Step != 0:
		return first.Step.String(), nil
	case first.Reason().Owner == cause.Provider && r.Case.Facts(first.Change).ProviderMove().Moved == facts.Yes:
		return "Look for a provider version that is mended:", []string{commands.Own(secrets, "bisect", string(first.Change.Address))}
	}
	return "See the evidence:", []string{commands.Own(secrets, "explain", "--run")}
}
