package diagnose

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// maxCandidates keeps the list to those worth reading.
const maxCandidates = 5

// Report returns the case as it is published, with every text redacted.
func (c *Case) Report() report.Plan {
	p := report.Plan{Name: c.Name, Engine: strings.TrimSpace(c.Plan.Engine + " " + c.Plan.EngineVersion), Partial: c.Plan.Partial, Dir: c.shownDir()}
	if c.Plan.Errored || c.Failure != "" {
		p.Error = "planning failed or prevent_destroy stopped it, so changes may be missing; remove the cause, then run `terraform plan -out=tfplan` again"
		if c.Failure != "" {
			p.Error += ". " + c.Secrets.Redact(c.Failure)
		}
	}
	if c.Baseline != nil {
		p.Base = &report.Base{Kind: string(c.Baseline.Kind), Description: c.Baseline.Description, Commit: c.Baseline.Oldest().Commit}
	}
	p.CloudAsked = c.session.AskCloud
	p.Notes, p.Enforced = c.redactAll(c.Notes), c.Gate.EnforcedDigest()
	if workspace := c.workspace(); workspace != defaultWorkspace {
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
		p.Changes[i] = c.ReportChange(judgement)
	}
	var policyNotes []string
	p.Loosened, policyNotes = c.reviewPolicy()
	p.Notes = slices.Concat(c.redactAll(slices.Concat(c.approvalNotes(p.Changes), c.protectionNotes(), policyNotes, c.overrideNotes())), p.Notes)
	if c.inquiry != nil {
		c.inquiry.Annotate(&p)
	}
	return p
}

func (c *Case) shownDir() string {
	if c.Checkout != nil {
		return c.Checkout.Dir
	}
	if here, err := os.Getwd(); err == nil && c.Dir != "" {
		return paths.Name(here, c.Dir)
	}
	return ""
}

func (c *Case) redactAll(texts []string, attributes ...blame.Attribute) (redacted []string) {
	var paths []plan.Path
	for _, a := range attributes {
		paths = append(paths, a.Path)
	}
	for _, text := range texts {
		redacted = append(redacted, c.Secrets.RedactSentence(text, paths...))
	}
	return redacted
}

// ReportChange returns one judgement as it is published, gated.
func (c *Case) ReportChange(j *blame.Judgement) report.Change {
	change := report.Change{
		Address: string(j.Change.Address), Deposed: j.Change.Deposed, Action: string(j.Change.Action), CreateFirst: j.Change.CreateFirst,
		Verdict: j.Verdict.String(), Cause: j.Cause.Name, Root: string(j.Root), Basis: j.Basis.String(),
		Evidence: c.redactAll(j.Evidence, j.Attributes...), Recurring: j.Recurring, Fingerprint: c.fingerprint(j),
		NewObject: j.Change.ForgetsAndCreates(),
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
	if advice := c.Situation().Advise(j); advice != nil {
		change.Fix = &report.Fix{Summary: c.Secrets.RedactSentence(advice.Summary), Lines: c.redactAll(advice.Lines), ByHand: advice.ByHand}
	}
	c.decide(j, &change)
	if j.Verdict == verdict.Unknown {
		change.NextStep = c.nextStep(j.Step, change.Blocked)
	}
	return change
}

func (c *Case) reportAttribute(a blame.Attribute) report.Attribute {
	before, after := briefBlocks(a.Before, a.After)
	return report.Attribute{
		Path: c.Secrets.RedactPath(a.Path).String(), ForcesReplacement: a.Forces, Verdict: a.Verdict.String(), Cause: a.Cause.Name,
		Before: c.Secrets.Redact(a.Before.String()), After: c.Secrets.Redact(a.After.String()),
		BriefBefore: c.Secrets.Redact(before), BriefAfter: c.Secrets.Redact(after), Parts: differingParts(a.Before, a.After, c.Secrets),
	}
}

// commitOf names the commit of an edit, or is nil if nobody is known.
func commitOf(request *verdict.Request) *report.Commit {
	if request.Commit == "" && request.Kind != verdict.ByUncommitted {
		return nil
	}
	return &report.Commit{Hash: request.Commit, Author: request.Author}
}
