package blame_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

func TestSensitivityOnly(t *testing.T) {
	for after, want := range map[string]bool{"same": true, "other": false} {
		p := &plan.Plan{Changes: []*plan.Change{{
			Address: "x_thing.a", Action: plan.Update,
			Before: plan.Object(map[string]plan.Value{"pin": plan.String("same")}),
			After:  plan.Object(map[string]plan.Value{"pin": plan.Sensitive(plan.String(after))}),
		}}}
		got := judgeAlone(p)[0]
		if (got.Cause == cause.SensitivityOnly) != want || got.Attributes[0].Before.Kind() != plan.KindSensitive {
			t.Errorf("to %q: cause %s, before %s", after, got.Cause, got.Attributes[0].Before)
		}
	}
}
