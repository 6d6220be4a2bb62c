package bisect

import (
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan/replantest"
)

func TestSymptomIsNotAnyChangeOfTheObject(t *testing.T) {
	s := findSymptom("a.b", replantest.Judged(plan.Replace, "!x=1", "y=1"), nil)
	for want, changes := range map[bool][][]*blame.Judgement{
		true:  {replantest.Judged(plan.Replace, "!x=2"), replantest.Judged(plan.Replace, "!x=1", "!z=1")},
		false: {replantest.Judged(plan.Update, "x=1"), replantest.Judged(plan.Replace, "x=1", "!y=1")},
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
