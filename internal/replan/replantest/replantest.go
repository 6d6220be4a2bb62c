// Package replantest makes judged changes for the tests of commands that compare plans.
package replantest

import (
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// Judged makes an unrequested change of a.b. Each edit is name=value, with a
// leading ! if it forces replacement; the value ? is unknown.
func Judged(action plan.Action, edits ...string) []*blame.Judgement {
	change, before, after := &plan.Change{Address: "a.b", Action: action}, map[string]plan.Value{}, map[string]plan.Value{}
	for _, edit := range edits {
		name, value, _ := strings.Cut(strings.TrimPrefix(edit, "!"), "=")
		before[name], after[name] = plan.String("old"), plan.String(value)
		if value == "?" {
			after[name] = plan.Unknown()
		}
		if edit[0] == '!' {
			change.Forcing = append(change.Forcing, plan.Path{plan.Attr(name)})
		}
	}
	change.Before, change.After = plan.Object(before), plan.Object(after)
	j := &blame.Judgement{Change: change, Finding: blame.Finding{Ruling: verdict.Ruling{Verdict: verdict.Unrequested}, Cause: cause.DefaultChanged}, Differences: change.Differences()}
	for _, d := range change.Differences() {
		j.Attributes = append(j.Attributes, blame.Attribute{Difference: d, Finding: j.Finding, Decides: d.Forces || change.Forcing == nil})
	}
	return []*blame.Judgement{j}
}
