package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

const (
	ownerWhy    = "One owner for this setting, since two undo each other (planblame)"
	ownerChoice = "it decides which of two resources manages the setting"
)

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
		Caveat: "Compare what is added with the block that goes: a value may have lost the reference that gave it.",
		Choice: ownerChoice,
	}
	if a.Before.IsScalar() {
		c.Summary = fmt.Sprintf("write the %s of %s in place of this one, and forget that resource", a.Path, a.Other)
		c.Caveat = fmt.Sprintf("What this block gave for %s is dropped, unless you merge the two by hand.", a.Path)
	}
	for _, one := range []*config.Instance{instance, other} {
		if one.Downloaded() || one.Block.Syntax == nil || len(s.sharing(one)) > 1 {
			return []*Candidate{c.attempt(nil, errors.New("one of the two blocks is not yours to edit, or serves other instances too"))}
		}
	}
	if s.hasPendingEdit(instance, a.Path) {
		return []*Candidate{c.attempt(nil, errEdited)}
	}
	if s.changeAt(a.Other) != nil {
		return []*Candidate{c.attempt(nil, errors.New("that resource has a change of its own in this plan"))}
	}
	edits, err := writeInline(instance, other, a)
	local := plan.Instance{Type: other.Address.Type, Name: other.Address.Name}
	whole := hcl.RangeBetween(other.Block.Syntax.TypeRange, other.Block.Syntax.CloseBraceRange)
	edits = append(edits, replace(other.Block.File, whole, commentLine(ownerWhy)+"\n"+removedBlock(local)))
	return []*Candidate{c.attempt(edits, err)}
}

// writeInline adds the elements that the plan would take away.
func writeInline(instance, other *config.Instance, a blame.Attribute) ([]Edit, error) {
	if err := pinnable(a.Before); err != nil {
		return nil, err
	}
	lost := slices.DeleteFunc(slices.Clone(a.Before.Items()), func(item plan.Value) bool { return slices.ContainsFunc(a.After.Items(), item.Equivalent) })
	_, rest, expr := instance.Written(a.Path)
	switch {
	case expr != nil && len(rest) == 1 && isListOfScalars(*expr, lost):
		return append(explain(expr.File, expr.Range(), ownerWhy), appendItems(*expr, spelledBy(other, instance, lost))), nil
	case expr != nil, len(a.Path) > 1, !a.Before.IsBlocks():
		return pinInBlock(instance, a.Path, a.Before, ownerWhy)
	}
	var spellings []string
	for value := range plan.List(lost...).Scalars() {
		if value.Kind() == plan.KindString {
			spellings = append(spellings, value.String(), spelledBy(other, instance, []plan.Value{value}))
		}
	}
	text := strings.NewReplacer(spellings...).Replace(memberText(a.Path.Root(), plan.List(lost...)))
	return addMember(instance.Block, a.Path.Root(), text, ownerWhy), nil
}

func isListOfScalars(list config.Expr, added []plan.Value) bool {
	_, written := list.Expression.(*hclsyntax.TupleConsExpr)
	return written && len(added) > 0 && !slices.ContainsFunc(added, func(item plan.Value) bool { return !item.IsScalar() })
}

// spelledBy spells values as the other owner's block does, so that their references survive.
func spelledBy(other, owner *config.Instance, values []plan.Value) string {
	var texts []string
	for _, value := range values {
		text := value.String()
		for _, name := range other.Names() {
			expr := other.Block.Arguments[name]
			if expr != nil && other.Argument(plan.Path{plan.Attr(name)}).Value.Equal(value) && fitsIn(owner, other, *expr) {
				text = operand(*expr)
			}
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}

// fitsIn reports whether an expression of one block means the same in the owner's.
func fitsIn(owner, other *config.Instance, expr config.Expr) bool {
	return slices.Equal(owner.Address.Module, other.Address.Module) && !slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		isLocal := slices.Contains([]string{"each", "count"}, reference.RootName())
		return isLocal || strings.HasPrefix(strings.Join(namesOf(reference), ".")+".", owner.Address.Resource()+".")
	})
}
