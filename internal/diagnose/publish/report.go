// Package publish turns a judged and gated plan into its report, with every text redacted.
package publish

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// maxCandidates keeps the list to those worth reading.
const maxCandidates = 5

// Publisher publishes one case.
type Publisher struct {
	*diagnose.Case
	clearance *clearance.Clearance
}

// For puts a case to its gate.
func For(c *diagnose.Case) Publisher { return Publisher{c, clearance.Of(c)} }

// Report returns the whole case as it is published.
func (c Publisher) Report() report.Plan {
	p := report.Plan{Name: c.Name, Engine: strings.TrimSpace(c.Plan.Engine + " " + c.Plan.EngineVersion), Partial: c.Plan.Partial, Dir: shownDir(c.Case)}
	if c.Plan.Errored || c.Failure != "" {
		p.Error = "planning failed or prevent_destroy stopped it, so changes may be missing; remove the cause, then run `terraform plan -out=tfplan` again"
		if c.Failure != "" {
			p.Error += ". " + c.Secrets.RedactMessage(c.Failure)
		}
	}
	if c.Baseline != nil {
		p.Base = &report.Base{Kind: string(c.Baseline.Kind), Description: c.Baseline.Description, Commit: c.Baseline.Oldest().Commit}
	}
	p.CloudAsked = c.Options.AskCloud
	p.Notes, p.Enforced = c.redactAll(c.Notes()), c.Gate.EnforcedDigest()
	if workspace := c.Workspace(); workspace != gather.DefaultWorkspace {
		p.Workspace = workspace
	}
	if n := c.Plan.Invocations; n > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("The plan also invokes provider actions (%d), which planblame does not judge.", n))
	}
	if c.Plan.Text != nil {
		p.Fragment = !c.Plan.Text.Whole
		for _, line := range c.Plan.Text.Unread {
			p.Unread = append(p.Unread, fmt.Sprintf("line %d: %s", line.Number, c.Secrets.RedactLine(line.Text)))
		}
	}
	p.Changes = make([]report.Change, len(c.Judgements))
	for i, judgement := range c.Judgements {
		p.Changes[i] = c.Change(judgement)
	}
	warnings := c.clearance.Notes()
	if edit := c.clearance.PolicyEdit(); edit != nil {
		p.Loosened = looseningOf(edit)
		warnings = append(warnings, fmt.Sprintf("The policy %s differs from the base's. Review that edit too: it decides what is blocked.", edit.File))
	}
	if passed := c.PassedLimits(); len(passed) > 0 && p.Error == "" {
		p.Error = "not all the evidence could be used, so this plan cannot pass the gate: " + c.Secrets.RedactSentence(strings.Join(passed, ". Also, "))
	}
	p.Notes = slices.Concat(c.redactAll(warnings), c.redactAll(overrideNotes(c.Case)), p.Notes)
	return p
}

// looseningOf is nil for an edit that lets nothing through.
func looseningOf(edit *clearance.PolicyEdit) *report.Loosening {
	if len(edit.Passes) == 0 {
		return nil
	}
	loosening := &report.Loosening{File: edit.File}
	for _, address := range edit.Passes {
		loosening.Addresses = append(loosening.Addresses, string(address))
	}
	return loosening
}

func shownDir(c *diagnose.Case) string {
	if c.Checkout != nil {
		return c.Checkout.Dir
	}
	if here, err := os.Getwd(); err == nil && c.Dir != "" {
		return paths.Name(here, c.Dir)
	}
	return ""
}

func (c Publisher) redactAll(texts []string, attributes ...blame.Attribute) (redacted []string) {
	var paths []plan.Path
	for _, a := range attributes {
		paths = append(paths, a.Path)
	}
	for _, text := range texts {
		redacted = append(redacted, c.Secrets.RedactSentence(text, paths...))
	}
	return redacted
}

// Change returns one judgement as it is published, gated.
func (c Publisher) Change(j *blame.Judgement) report.Change {
	change := report.Change{
		Address: string(j.Change.Address), Deposed: j.Change.Deposed, Action: string(j.Change.Action), CreateFirst: j.Change.CreateFirst,
		Verdict: j.Verdict.String(), Cause: j.Cause.Name, Root: string(j.Root), Basis: j.Basis.String(),
		Evidence: c.redactAll(j.Evidence, j.Attributes...), Recurring: j.Recurring, Fingerprint: c.clearance.Fingerprint(j),
		NewObject: j.Change.ForgetsAndCreates(),
	}
	if unaided := j.Unaided().Cause; unaided != j.Cause {
		change.CauseWithoutProbes = unaided.Name
	}
	if request := j.Request; request != nil {
		change.Request, change.Commit = &report.Request{Kind: request.Kind, Name: c.Secrets.Redact(request.Name)}, commitOf(request)
	}
	for _, candidate := range j.Candidates[:min(len(j.Candidates), maxCandidates)] {
		change.Candidates = append(change.Candidates, candidate.Name)
	}
	for _, a := range j.Attributes {
		change.Attributes = append(change.Attributes, c.reportAttribute(a))
	}
	for _, address := range j.Affected {
		change.Affected = append(change.Affected, string(address))
	}
	if j.Location.File != "" {
		change.Location = &report.Location{File: j.Location.File, Line: j.Location.Line}
	}
	advice := c.Situation().Advise(j)
	if advice != nil {
		change.Fix = &report.Fix{Summary: c.Secrets.RedactSentence(advice.Summary), Lines: c.redactAll(advice.Lines), ByHand: advice.ByHand}
	}
	c.decide(j, &change)
	if j.Verdict == verdict.Unknown {
		change.NextStep = nextStep(c.Case, j.Step, advice, change.Blocked)
	}
	return change
}

// decide fills in the gate's part of a published change.
func (c Publisher) decide(j *blame.Judgement, change *report.Change) {
	decision := c.clearance.Decide(j)
	change.Blocked, change.Unapprovable = decision.Blocked, decision.Final
	change.Gate, change.Finding = c.Secrets.Redact(decision.Why), decision.Finding
	if a := decision.Approval; a != nil {
		change.Approval = &report.Approval{File: a.File, Reason: c.Secrets.Redact(a.Reason), Expires: a.Expires.Format(time.DateOnly)}
		if a.Commit != nil {
			change.Approval.Commit = &report.Commit{Hash: a.Commit.Hash, Author: a.Commit.Author}
		}
	}
}

func (c Publisher) reportAttribute(a blame.Attribute) report.Attribute {
	before, after := briefBlocks(a.Before, a.After)
	return report.Attribute{
		Path: c.Secrets.RedactPath(a.Path).String(), ForcesReplacement: a.Forces, Verdict: a.Verdict.String(), Cause: a.Cause.Name,
		Before: c.Secrets.Redact(a.Before.String()), After: c.Secrets.Redact(a.After.String()),
		BriefBefore: c.Secrets.Redact(before), BriefAfter: c.Secrets.Redact(after), Parts: differingParts(a.Before, a.After, c.Secrets),
		UndoesDrift: a.UndoesDrift,
	}
}

// commitOf names the commit of an edit, or is nil if nobody is known.
func commitOf(request *verdict.Request) *report.Commit {
	if request.Commit == "" && request.Kind != verdict.ByUncommitted {
		return nil
	}
	return &report.Commit{Hash: request.Commit, Author: request.Author}
}
