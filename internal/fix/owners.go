package fix

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

const ownerWhy = "One owner for this setting, since two undo each other (planblame)"

// singleOwner writes inline what a separate resource adds to a list, and lets go of
// that resource. Where nothing is written inline, ignoring leaves one owner anyway.
func (s *Situation) singleOwner(targets []Target) []*Candidate {
	t := targets[0]
	if len(targets) != 1 || len(t.Unwanted) != 1 || t.Reason().Remedy != cause.OneOwner || t.Unwanted[0].Other == "" {
		return nil
	}
	a := t.Unwanted[0]
	instance, other := s.instance(t.Change.Address), s.instance(a.Other)
	if !isEditable(instance) || !isEditable(other) || instance.Argument(a.Path).Value.IsEmpty() {
		return nil
	}
	c := &Candidate{
		Summary: fmt.Sprintf("write what %s adds in %s, and forget that resource", a.Other, a.Path), Touches: []plan.Path{a.Path}, Forgets: a.Other,
		Caveat: "The values are written as the object has them, without the references that gave them.",
		Choice: "it decides which of two resources manages the setting",
	}
	for _, one := range []*config.Instance{instance, other} {
		if one.Downloaded() || one.Block.Syntax == nil || len(s.sharing(one)) > 1 {
			return []*Candidate{c.attempt(nil, errors.New("one of the two blocks is not yours to edit, or serves other instances too"))}
		}
	}
	if s.hasPendingEdit(instance, a.Path) || s.changeAt(a.Other) != nil {
		return []*Candidate{c.attempt(nil, errEdited)}
	}
	edits, err := writeInline(instance, a)
	local := plan.Instance{Type: other.Address.Type, Name: other.Address.Name}
	whole := hcl.RangeBetween(other.Block.Syntax.TypeRange, other.Block.Syntax.CloseBraceRange)
	edits = append(edits, replace(other.Block.File, whole, commentLine(ownerWhy)+"\n"+removedBlock(local)))
	return []*Candidate{c.attempt(edits, err)}
}

// writeInline adds the elements that the plan would take away.
func writeInline(instance *config.Instance, a blame.Attribute) ([]Edit, error) {
	if err := pinnable(a.Before); err != nil {
		return nil, err
	}
	if _, _, expr := instance.Written(a.Path); expr != nil || len(a.Path) > 1 || !a.Before.IsBlocks() {
		return pinInBlock(instance, a.Path, a.Before, ownerWhy)
	}
	lost := slices.DeleteFunc(slices.Clone(a.Before.Items()), func(item plan.Value) bool { return slices.ContainsFunc(a.After.Items(), item.Equivalent) })
	return addMember(instance.Block, a.Path.Root(), memberText(a.Path.Root(), plan.List(lost...)), ownerWhy), nil
}
