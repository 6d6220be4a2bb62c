package fix

import (
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// Target is a change to get rid of, or the part of one that nobody asked for.
type Target struct {
	*blame.Judgement
	// Unwanted holds the differences that have to go.
	Unwanted []blame.Attribute
}

// TargetOf returns what there is to fix in a change. A cascade has nothing: it
// goes with its root.
func TargetOf(j *blame.Judgement) (Target, bool) {
	t := Target{Judgement: j}
	inPlace := j.Change.Action == plan.Update
	if j.Verdict.Requested() && !inPlace {
		return t, false
	}
	for _, a := range j.Attributes {
		switch {
		case a.Verdict.Requested(), a.Root != "", !a.Decides && !inPlace:
		case j.Verdict.Requested() && isNoise(a):
		default:
			t.Unwanted = append(t.Unwanted, a)
		}
	}
	if inPlace && !t.Recurring && !t.EndsWithApply() {
		t.Unwanted = slices.DeleteFunc(t.Unwanted, IsVoid)
	}
	isRoot := !j.Verdict.Requested() && j.Root == ""
	return t, len(t.Unwanted) > 0 || isRoot
}

// isNoise reports whether a difference is not worth a fix beside a request.
func isNoise(a blame.Attribute) bool {
	return a.Verdict != verdict.Unrequested || a.MarksOnly || IsVoid(a) || a.Cause.Remedy == cause.Wait
}

// IsVoid reports whether a difference is one between two ways to have no value.
func IsVoid(a blame.Attribute) bool { return a.Before.IsEmpty() && a.After.IsEmpty() }

// Choice says why only the user may decide to fix the target, or is "".
func (t Target) Choice() string {
	findings := []blame.Finding{t.Finding}
	for _, a := range t.Unwanted {
		findings = append(findings, a.Finding)
	}
	inPlace := t.Change != nil && t.Change.Action == plan.Update
	for _, f := range findings {
		switch {
		case f.Verdict == verdict.Unknown:
			return "the evidence does not rule out that somebody asked for this change"
		case f.MayBeDrift:
			return "somebody may have changed it outside, and the fix would adopt that"
		case f.FromFiles:
			return "later edits of the files that the value is made of would never be applied"
		case inPlace && f.Likeliest().Remedy == cause.Adopt:
			return "it leaves unapplied a value that the configuration asks for"
		case f.Likeliest().Choice != "":
			return f.Likeliest().Choice
		}
	}
	return ""
}

// Reason is the cause to name for the target.
func (t Target) Reason() *cause.Cause {
	isPart := t.Verdict.Requested() || t.Root != ""
	if isPart && len(t.Unwanted) > 0 {
		return t.Unwanted[0].Likeliest()
	}
	return t.Likeliest()
}
