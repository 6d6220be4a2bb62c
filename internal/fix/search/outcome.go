package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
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
	Own(name string, arguments ...string) string
	Engine(command []string, operands ...string) string
	// Complete gives the commands in a sentence about an address their flags.
	Complete(sentence, address string) string
}

// Report returns the outcome as it is published.
func (r *Fixes) Report(commands Commands) report.FixReport {
	secrets := r.Case.Secrets
	out := report.FixReport{FormatVersion: report.FormatVersion, Files: slices.Sorted(maps.Keys(r.Files)), Plans: r.Plans, Error: secrets.RedactMessage(r.After.Failure)}
	for _, note := range slices.Concat(r.Case.Notes(), r.Case.PassedLimits(), r.notes) {
		out.Notes = append(out.Notes, commands.Complete(secrets.RedactSentence(note), ""))
	}
	if r.refreshed != nil {
		out.Fixes = append(out.Fixes, reportRefresh(r.refreshed, commands))
	}
	if slices.ContainsFunc(out.Files, isOverride) {
		out.PatchCommand = commands.Own("patch")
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

func isOverride(name string) bool {
	_, kept := fix.KeptKey(name)
	return kept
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
		advice, lines := r.nextStep(f, commands)
		out.Status, out.Advice, out.Commands = report.FixNone, commands.Complete(redact(advice), out.Changes[0].Address), lines
		return out
	}
	out.Summary, out.Diff = redact(f.Found.Summary), r.diff(f.Found)
	out.Caveat, out.Afterwards = redact(f.Found.Caveat), r.afterwards(f, commands)
	if left := r.stillUpdated(f); left != nil {
		out.Caveat = strings.TrimSpace(out.Caveat + redact(" An update in place is left, for "+words.List(left)+"."))
	}
	for _, line := range f.Found.Elsewhere {
		out.Elsewhere = append(out.Elsewhere, redact(line))
	}
	switch {
	case !r.Proved:
		out.Status = report.FixUnproved
	case f.Held:
		out.Status, out.Choice = report.FixChoice, redact(f.Found.Choice)
	}
	if f.Found.Shift != nil {
		for _, m := range f.Found.Shift.Moves {
			out.Commands = append(out.Commands, commands.Engine([]string{"state", "mv"}, m.From, m.To))
		}
	} else if f.Held {
		out.Commands = []string{r.writeCommand(f, commands)}
	}
	return out
}

// afterwards returns what to run once a fix that goes back to a version is written.
func (r *Fixes) afterwards(f *Fix, commands Commands) (lines []string) {
	if f.Found.GoesBack {
		lines = append(lines, commands.Engine([]string{"init"}))
	}
	if f.Found.Provider != "" {
		bad := r.Case.Config().Providers[f.Found.Provider]
		lines = append(lines, commands.Own("bisect", string(f.Targets[0].Change.Address), "--good", f.Found.Version, "--bad", bad))
	}
	return lines
}

// stillUpdated names the arguments in which the targets of a written fix differ still.
func (r *Fixes) stillUpdated(f *Fix) (names []string) {
	if !r.Proved || f.Held {
		return nil
	}
	for _, t := range f.Targets {
		left := r.After.JudgementAt(t.Change.Address)
		if left == nil || left.Change.Action != plan.Update || !slices.Contains(r.Remaining, left) {
			continue
		}
		for _, a := range left.Attributes {
			names = append(names, a.Path.Root())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *Fixes) writeCommand(f *Fix, commands Commands) string {
	arguments := []string{"--write"}
	for _, t := range f.Targets {
		arguments = append(arguments, string(t.Change.Address))
	}
	return commands.Own("fix", arguments...)
}

// needsExplain reports whether a step names a flag that fix lacks.
func needsExplain(step verdict.Step) bool {
	return slices.Contains([]verdict.Step{verdict.Prove, verdict.NewerEngine, verdict.GiveSavedPlan}, step)
}

// nextStep says what to do about a problem that has no fix.
func (r *Fixes) nextStep(f *Fix, commands Commands) (advice string, lines []string) {
	first := f.Targets[0]
	step := r.Case.Situation().ByHand(first)
	switch {
	case f.before != "" && !f.named:
		return f.before, []string{r.writeCommand(f, commands)}
	case step != "":
		return step, nil
	case first.Verdict == verdict.Unknown && needsExplain(first.Step):
		return "To settle who asked, plan the base configuration too:", []string{commands.Own("explain", "--run", "--prove")}
	case first.Verdict == verdict.Unknown && first.Step != 0:
		return first.Step.String(), nil
	case first.Reason().Owner == cause.Provider && r.Case.Facts(first.Change).ProviderMove().Moved == facts.Yes:
		return "Look for a provider version that is mended:", []string{commands.Own("bisect", string(first.Change.Address))}
	}
	return "See the evidence:", []string{commands.Own("explain", "--run")}
}
