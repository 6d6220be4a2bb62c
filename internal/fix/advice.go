// Package fix proposes edits that would take unrequested changes out of a plan.
// It takes values and returns values: proving and writing are for others.
package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// Advice is the likely fix for one change. Nothing has proved it.
type Advice struct {
	Summary string
	// Lines is HCL to add.
	Lines []string
	// ByHand means that the step is for a person, and no edit that a plan could prove.
	ByHand bool
}

// Advise returns the likely fix, or nil where there is nothing to advise.
func Advise(j *blame.Judgement) *Advice {
	if j.Verdict != verdict.Unrequested || j.Cause == cause.Cascade {
		return nil
	}
	attributes := slices.DeleteFunc(slices.Clone(j.Attributes), func(a blame.Attribute) bool { return !a.Decides || a.Verdict.Requested() })
	switch {
	case j.Cause.Remedy == cause.Move:
		return adviseMove(j)
	case j.Cause.Advice != "":
		return &Advice{Summary: j.Cause.Advice, ByHand: j.Cause.ByHand}
	}
	if j.Cause == cause.ImportGap && j.Change.Action == plan.Update {
		return &Advice{ByHand: true, Summary: "Apply it if the object should have this value: it is updated in place."}
	}
	if len(attributes) == 0 {
		return nil
	}
	if pinned := advisePin(attributes); pinned != nil {
		return pinned
	}
	var ignored []string
	for _, a := range attributes {
		if spelled := entry(ignorable(a.Path)); !slices.Contains(ignored, spelled) {
			ignored = append(ignored, spelled)
		}
	}
	return &Advice{
		Summary: "Ignore it, which hides later edits of it too.",
		Lines:   []string{"lifecycle {", "  ignore_changes = [" + strings.Join(ignored, ", ") + "]", "}"},
	}
}

// advisePin writes the values that the object has, if each can be written.
func advisePin(attributes []blame.Attribute) *Advice {
	advice := &Advice{Summary: "Write the value that the object has."}
	for _, a := range attributes {
		if a.Cause.Remedy != cause.Pin || a.Before.IsEmpty() || a.Before.Has(plan.KindSensitive) {
			return nil
		}
		if a.Before.Has(plan.KindObject) {
			return advice
		}
		advice.Lines = append(advice.Lines, fmt.Sprintf("%s = %s", plan.QuoteKey(a.Path.LastName()), a.Before))
	}
	if parent := attributes[0].Path; len(parent) > 1 {
		advice.Summary = fmt.Sprintf("Write the value that the object has, in %s.", parent[:len(parent)-1])
	}
	return advice
}

// ignorable cuts a path to what ignore_changes takes whatever the schema.
func ignorable(path plan.Path) plan.Path {
	if at := slices.IndexFunc(path, func(step plan.Step) bool { return step.IsIndex }); at > 0 {
		return path[:at]
	}
	return path
}

func adviseMove(j *blame.Judgement) *Advice {
	from, to := j.Change.Address, j.Other
	if j.Change.Action != plan.Delete {
		from, to = to, from
	}
	old, _ := from.Parse()
	fresh, _ := to.Parse()
	switch {
	case j.Change.Action == plan.Delete && j.Other == "" && j.Basis == verdict.OnBase:
		return &Advice{ByHand: true, Summary: "Mend the block that was meant to keep it. If it moves to another stack, add a removed block with destroy = false here, and an import block there."}
	case j.Other != "" && old.Type != fresh.Type:
		return &Advice{ByHand: true, Summary: "Let go of the old address with a removed block that has destroy = false, and import the object at the new one."}
	}
	if j.Other == "" || j.Change.Action == plan.Update || j.Change.Action == plan.Replace {
		return &Advice{Summary: "Give each object a moved block to the address that has its values, or key the instances with for_each."}
	}
	return &Advice{Summary: "Tell the engine that it is the same object.", Lines: []string{"moved {", "  from = " + string(from), "  to   = " + string(to), "}"}}
}
