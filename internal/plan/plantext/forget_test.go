package plantext

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
)

func TestAReplacementThatForgetsTheOldObject(t *testing.T) {
	const body = " resource \"a_b\" \"c\" {\n      ~ size = 1 -> 2 # forces replacement\n    }\n\nPlan: "
	const terraform = " # a_b.c must be replaced, but the existing object will not be destroyed\n # (destroy = false is set in the configuration)\n"
	const tofu = "  # a_b.c must be replaced - older instance will not be destroyed (lifecycle.destroy = false)\n"
	for name, c := range map[string]struct {
		text               string
		action             plan.Action
		createFirst, whole bool
	}{
		"created first":           {terraform + " +/." + body + "1 to add, 0 to change, 0 to destroy.", plan.Forget, true, true},
		"left out of the count":   {terraform + " +/." + body + "0 to add, 0 to change, 0 to destroy.", plan.Forget, true, true},
		"forgotten first":         {tofu + "./+" + body + "1 to add, 0 to change, 0 to destroy, 1 to forget.", plan.Forget, false, true},
		"by its marker alone":     {"  # a_b.c must be replaced\n./+" + body + "1 to add, 0 to change, 0 to destroy.", plan.Forget, false, true},
		"a marker that destroys":  {tofu + "-/+" + body + "1 to add, 0 to change, 1 to destroy.", plan.Replace, false, true},
		"a summary that destroys": {tofu + "./+" + body + "1 to add, 0 to change, 1 to destroy.", plan.Forget, false, false},
	} {
		plans, err := Read(strings.NewReader(c.text))
		if err != nil || len(plans) != 1 || len(plans[0].Changes) != 1 {
			t.Fatalf("%s: %v, %s", name, err, sketch(plans))
		}
		change := plans[0].Changes[0]
		if got, want := sketch(plans), string(c.action)+" a_b.c; size 1 > 2!"; got != want || change.CreateFirst != c.createFirst {
			t.Errorf("%s: got %s, created first: %t", name, got, change.CreateFirst)
		}
		if text := plans[0].Text; text.Whole != c.whole || len(text.Unread) > 0 {
			t.Errorf("%s: %+v", name, text)
		}
	}
}
