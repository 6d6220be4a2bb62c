// Package fix proposes edits that would take unrequested changes out of a plan.
// It takes values and returns values: proving and writing are for others.
package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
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
	if j.Verdict != blame.Unrequested || j.Cause == blame.Cascade {
		return nil
	}
	attributes := slices.DeleteFunc(slices.Clone(j.Attributes), func(a blame.Attribute) bool { return !a.Decides || a.Verdict == blame.Requested })
	switch j.Cause {
	case blame.AddressChanged:
		return adviseMove(j)
	case blame.Drift:
		return &Advice{ByHand: true, Summary: "Find out how the object came to differ. Then apply to undo that, or write it into the configuration to keep it."}
	case blame.TwoOwners:
		return &Advice{ByHand: true, Summary: fmt.Sprintf("Manage the setting in one place only, here or in %s.", cmp.Or(string(j.Other), "the other resource"))}
	case blame.DeferredRead:
		return &Advice{Summary: "Have the data source read while planning: pass it its arguments through local values, and drop any depends_on."}
	case blame.SensitivityOnly:
		return &Advice{ByHand: true, Summary: "Apply it once: only the state changes."}
	case blame.ProviderUnknowns:
		return &Advice{ByHand: true, Summary: "Report it to the provider with `planblame bug-report`, and keep the earlier version meanwhile."}
	case blame.RunnerDiffers:
		return &Advice{ByHand: true, Summary: "Make it the same on every machine: paths relative to path.module, line endings in .gitattributes, and file modes in archives."}
	case blame.ModuleChanged:
		return &Advice{Summary: "Pass the module the input that keeps the old value, or stay on the earlier version."}
	}
	if j.Cause == blame.ImportGap && j.Change.Action == plan.Update {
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
	pinnable := []blame.Cause{blame.DefaultChanged, blame.FilledOnRead, blame.Normalized, blame.Reordered, blame.APIOverrode}
	advice := &Advice{Summary: "Write the value that the object has."}
	for _, a := range attributes {
		if !slices.Contains(pinnable, a.Cause) || a.Before.IsEmpty() || a.Before.Has(plan.KindSensitive) {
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
	if j.Other == "" || j.Change.Action != plan.Create && j.Change.Action != plan.Delete {
		return &Advice{Summary: "Give each object a moved block to the address that has its values, or key the instances with for_each."}
	}
	return &Advice{Summary: "Tell the engine that it is the same object.", Lines: []string{"moved {", "  from = " + string(from), "  to   = " + string(to), "}"}}
}
