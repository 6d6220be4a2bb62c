package report

import (
	"slices"
	"strings"
)

// This file keeps a report from saying the same thing for each finding. What it returns is hostile.

// advice is a sentence that several findings share.
type advice struct{ lead, text string }

// sharedAdvice is given once, and not with each finding.
type sharedAdvice struct {
	sentences []advice
	// queries is set, after queryLead, when several findings have one.
	queries   []string
	queryLead string
	// oneBlocked means that the closing lines have the only fingerprint.
	oneBlocked bool
	// fixWays are the closing lines' commands that prove fixes.
	fixWays []way
}

func newSharedAdvice(s summary, findings []*entry) (shared sharedAdvice) {
	shared.oneBlocked, shared.fixWays = len(s.blocked) == 1, s.fixWays()
	if asking := filter(findings, func(e *entry) bool { return e.Query != "" }); len(asking) > 1 {
		shared.queries, shared.queryLead = distinct(asking, func(e *entry) string { return e.Query }), asking[0].plan.queryLead("these commands")
	}
	steps := distinct(findings, (*entry).step)
	for _, step := range steps {
		if names := titlesOf(findings, (*entry).step, step); len(names) > 1 && len(steps) == 1 {
			shared.sentences = append(shared.sentences, advice{sharedStepLead, step})
		} else if len(names) > 1 {
			shared.sentences = append(shared.sentences, advice{"To settle " + someOf(names) + ": ", step})
		}
	}
	for _, remedy := range distinct(findings, (*entry).remedy) {
		if names := titlesOf(findings, (*entry).remedy, remedy); len(names) > 1 {
			shared.sentences = append(shared.sentences, advice{"What to do about " + someOf(names) + ": ", remedy})
		}
	}
	return shared
}

func titlesOf(findings []*entry, say func(*entry) string, text string) (titles []string) {
	for _, e := range findings {
		if say(e) == text {
			titles = append(titles, e.title())
		}
	}
	return titles
}

// leaves reports whether a finding has to give the sentence itself.
func (s sharedAdvice) leaves(text string) bool {
	return text != "" && !slices.ContainsFunc(s.sentences, func(a advice) bool { return a.text == text })
}

func (s sharedAdvice) leavesQuery(e *entry) bool { return e.Query != "" && s.queries == nil }

func (s sharedAdvice) leavesFingerprint(e *entry) bool { return e.approval() != "" && !s.oneBlocked }

// leavesFix reports whether the finding has a fix to show itself.
func (s sharedAdvice) leavesFix(e *entry) bool {
	if e.remedy() == "" {
		return e.Fix != nil
	}
	return s.leaves(e.remedy())
}

// fixLead leaves a command with flags to the closing lines, if they have it.
func (s sharedAdvice) fixLead(e *entry) string {
	command := e.plan.fixCommand()
	isInClosing := slices.ContainsFunc(s.fixWays, func(w way) bool { return w.command == command })
	if isInClosing && command != bareFix && !e.Fix.ByHand {
		return "Likely fix (not proved yet):"
	}
	return e.fixLead()
}

// step is what would settle the finding. A committed approval has done that.
func (e *entry) step() string {
	if e.Approval != nil {
		return ""
	}
	return e.NextStep
}

// remedy is a fix that is only a sentence, and so may fit other findings too.
func (e *entry) remedy() string {
	if e.Fix == nil || len(e.Fix.Lines) > 0 {
		return ""
	}
	return e.Fix.Summary
}

// suspicion names the likeliest causes that are left open, or is empty. Hardly any
// evidence rules out an edit or drift, so it leaves out the one, and stops at the other unless that leads.
func (c *Change) suspicion() string {
	var causes []string
	for i, cause := range c.Candidates {
		if cause == drift && i > 0 {
			break
		}
		if cause != "config-edit" && cause != unknown {
			causes = append(causes, cause)
		}
	}
	likeliest := strings.Join(causes[:min(len(causes), shownCauses)], ", then ") + "."
	switch {
	case len(causes) == 0, c.Cause != unknown:
		return ""
	case c.Verdict == unknown:
		return "If nobody asked, the likeliest cause is " + likeliest
	}
	return "The likeliest cause is " + likeliest
}
