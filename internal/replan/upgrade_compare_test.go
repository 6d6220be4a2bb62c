package replan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
)

// judgedAs makes an unrequested change of a.b. Each edit is name=value, with a
// leading ! if it forces replacement; the value ? is unknown.
func judgedAs(action plan.Action, edits ...string) []*blame.Judgement {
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

func TestSortChanges(t *testing.T) {
	update, replace := plan.Update, plan.Replace
	for name, c := range map[string]struct {
		before, after []*blame.Judgement
		// want counts the added, existing and cured changes.
		want string
	}{
		"new":                     {nil, judgedAs(update, "x=1"), "1 0 0"},
		"gone":                    {judgedAs(replace, "!x=1"), nil, "0 0 1"},
		"same":                    {judgedAs(update, "x=1", "y=?"), judgedAs(update, "x=1", "y=?"), "0 1 0"},
		"gains an attribute":      {judgedAs(update, "x=1"), judgedAs(update, "x=1", "y=1"), "1 0 0"},
		"sends another value":     {judgedAs(update, "x=1"), judgedAs(update, "x=2"), "1 0 0"},
		"loses an attribute":      {judgedAs(update, "x=1", "y=1"), judgedAs(update, "x=1"), "0 1 0"},
		"same edit now replaces":  {judgedAs(update, "x=1"), judgedAs(replace, "!x=1"), "1 0 0"},
		"replaced for more":       {judgedAs(replace, "!x=1"), judgedAs(replace, "!x=1", "!y=1"), "1 0 0"},
		"replaced with new noise": {judgedAs(replace, "!x=1"), judgedAs(replace, "!x=1", "y=1"), "0 1 0"},
		"now in place":            {judgedAs(replace, "!x=1"), judgedAs(update, "x=1"), "0 1 1"},
		"cured for another":       {judgedAs(replace, "!x=1"), judgedAs(update, "y=1"), "1 0 1"},
	} {
		sorted := sortChanges(c.before, c.after, "p 1.0.0")
		if got := fmt.Sprint(len(sorted.added), len(sorted.existing), len(sorted.cured)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSymptomIsNotAnyChangeOfTheObject(t *testing.T) {
	s := findSymptom("a.b", judgedAs(plan.Replace, "!x=1", "y=1"), nil)
	for want, changes := range map[bool][][]*blame.Judgement{
		true:  {judgedAs(plan.Replace, "!x=2"), judgedAs(plan.Replace, "!x=1", "!z=1")},
		false: {judgedAs(plan.Update, "x=1"), judgedAs(plan.Replace, "x=1", "!y=1")},
	} {
		for _, j := range changes {
			if s.shownBy(j[0].Change) != want {
				t.Errorf("%s by %v: want %t", j[0].Change.Action, j[0].Change.Forcing, want)
			}
		}
	}
}

func TestSymptomThatPreventDestroyLeftOut(t *testing.T) {
	stopped := []engine.Diagnostic{{Detail: "Resource a.b[0] has\nlifecycle.prevent_destroy set, but the plan calls for this resource to be destroyed."}}
	if s := findSymptom("a.b", nil, stopped); s == nil || s.address != "a.b[0]" || findSymptom("a.b[1]", nil, stopped) != nil {
		t.Errorf("got %+v", s)
	}
}
