package upgrade

import (
	"fmt"
	"testing"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan/replantest"
)

func TestSortChanges(t *testing.T) {
	update, replace := plan.Update, plan.Replace
	for name, c := range map[string]struct {
		before, after []*blame.Judgement
		// want counts the added, existing and cured changes.
		want string
	}{
		"new":                     {nil, replantest.Judged(update, "x=1"), "1 0 0"},
		"gone":                    {replantest.Judged(replace, "!x=1"), nil, "0 0 1"},
		"same":                    {replantest.Judged(update, "x=1", "y=?"), replantest.Judged(update, "x=1", "y=?"), "0 1 0"},
		"gains an attribute":      {replantest.Judged(update, "x=1"), replantest.Judged(update, "x=1", "y=1"), "1 0 0"},
		"sends another value":     {replantest.Judged(update, "x=1"), replantest.Judged(update, "x=2"), "1 0 0"},
		"loses an attribute":      {replantest.Judged(update, "x=1", "y=1"), replantest.Judged(update, "x=1"), "0 1 0"},
		"same edit now replaces":  {replantest.Judged(update, "x=1"), replantest.Judged(replace, "!x=1"), "1 0 0"},
		"replaced for more":       {replantest.Judged(replace, "!x=1"), replantest.Judged(replace, "!x=1", "!y=1"), "1 0 0"},
		"replaced with new noise": {replantest.Judged(replace, "!x=1"), replantest.Judged(replace, "!x=1", "y=1"), "0 1 0"},
		"now in place":            {replantest.Judged(replace, "!x=1"), replantest.Judged(update, "x=1"), "0 1 1"},
		"cured for another":       {replantest.Judged(replace, "!x=1"), replantest.Judged(update, "y=1"), "1 0 1"},
	} {
		sorted := sortChanges(c.before, c.after, "p 1.0.0")
		if got := fmt.Sprint(len(sorted.added), len(sorted.existing), len(sorted.cured)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
