package planjson_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func read(t *testing.T, sections string) *plan.Plan {
	t.Helper()
	plans, err := planjson.Read(strings.NewReader(`{"format_version":"1.2","planned_values":{},` + sections + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return plans[0]
}

func TestAnEmptyRepetitionIsNoDestroyFlag(t *testing.T) {
	const sections = `"resource_changes":[{"address":"module.m.t.n","mode":"managed","change":{"actions":["delete"]}}],
"configuration":{"root_module":{"module_calls":{"m":{%s"module":{"resources":[{%s"address":"t.n"}]}}}}}`
	if !read(t, fmt.Sprintf(sections, "", "")).Destroy {
		t.Error("-destroy was not seen")
	}
	for _, repeated := range []string{`"for_each_expression":{"references":["var.s"]},`, `"count_expression":{"constant_value":0},`} {
		if read(t, fmt.Sprintf(sections, repeated, "")).Destroy || read(t, fmt.Sprintf(sections, "", repeated)).Destroy {
			t.Errorf("%s was taken for -destroy", repeated)
		}
	}
}

func TestEveryActionList(t *testing.T) {
	for actions, want := range map[string]string{
		`"create"`: "create false", `"update"`: "update false", `"delete"`: "delete true", `"forget"`: "forget false",
		`"delete","create"`: "replace true", `"create","delete"`: "replace true",
		`"create","forget"`: "forget false", `"forget","create"`: "forget false",
		`"shred"`: "shred true", ``: "unspecified true",
	} {
		p := read(t, `"resource_changes":[{"address":"t.n","mode":"managed","change":{"actions":[`+actions+`]}}]`)
		if action := p.Changes[0].Action; fmt.Sprint(action, " ", action.Destroys()) != want {
			t.Errorf("[%s] gave %s, want %s", actions, action, want)
		}
	}
}

func TestPlansThatAreNotWhole(t *testing.T) {
	for sections, want := range map[string][2]bool{
		`"complete":true,"applyable":false`: {false, false},
		`"complete":false`:                  {true, false},
		`"complete":false,"errored":true`:   {false, true},
		`"deferred_changes":[{}]`:           {true, false},
	} {
		if p := read(t, sections); [2]bool{p.Partial, p.Errored} != want {
			t.Errorf("%s: partial %t, errored %t", sections, p.Partial, p.Errored)
		}
	}
}
