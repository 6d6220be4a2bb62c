package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// leaveNull keeps an argument null while its map has only null in it. Unlike
// ignore_changes, that lets the first real value through.
func (s *Situation) leaveNull(targets []Target) []*Candidate {
	t := targets[0]
	if len(t.Unwanted) != 1 {
		return nil
	}
	a, instance := t.Unwanted[0], s.instance(t.Change.Address)
	if !a.Before.IsNull() || a.After.IsEmpty() || !holdsNothing(a.After) || !isEditable(instance) {
		return nil
	}
	_, rest, expr := instance.Written(a.Path)
	if expr == nil || len(rest) != 1 {
		return nil
	}
	const why = "Null while it holds nothing, as the object has it (planblame)"
	c := &Candidate{Summary: "leave " + a.Path.String() + " null while it holds only null", Touches: []plan.Path{a.Path}, blocks: map[plan.Address]Advice{}}
	guard := allNull(*expr) + " ? null : "
	for _, one := range targets {
		c.blocks[one.Change.Address.Canonical()] = Advice{Summary: sentence(c.Summary), Lines: []string{rest.Root() + " = " + guard + "..."}}
	}
	edits, err := wrapArgument(setting{instance: instance, path: a.Path}, why, func(original string) string { return guard + original })
	if err != nil {
		return []*Candidate{c.attempt(nil, err)}
	}
	return []*Candidate{c.attempt(s.outOfDownloads(instance, c.Touches, edits, why))}
}

// allNull spells the condition that each entry of a map is null.
func allNull(expr config.Expr) string {
	var conditions []string
	if written, ok := expr.Expression.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range written.Items {
			conditions = append(conditions, operand(config.Expr{Expression: item.ValueExpr, File: expr.File})+" == null")
		}
	}
	if conditions == nil || slices.Contains(conditions, "null == null") {
		return "alltrue([for value in " + operand(expr) + " : value == null])"
	}
	return strings.Join(conditions, " && ")
}
