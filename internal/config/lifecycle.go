package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/plan"
)

// IgnoreChanges returns the block's ignore_changes, or nil.
func (b *Block) IgnoreChanges() *Expr { return b.First("lifecycle").Arguments["ignore_changes"] }

// Ignores reports whether ignore_changes covers path.
func (i *Instance) Ignores(path plan.Path) bool {
	if i.Block == nil || i.Block.IgnoreChanges() == nil {
		return false
	}
	list := i.Block.IgnoreChanges().Expression
	entries, _ := hcl.ExprList(list)
	return hcl.ExprAsKeyword(list) == "all" || slices.ContainsFunc(entries, func(entry hcl.Expression) bool {
		traversal, diagnostics := hcl.AbsTraversalForExpr(entry)
		if diagnostics.HasErrors() {
			quoted := Literal(entry)
			return quoted == "*" || quoted == path.Root()
		}
		return path.HasPrefix(pathOf(traversal))
	})
}

// WithoutIgnored returns the value at path with null for each part that ignore_changes covers.
func (i *Instance) WithoutIgnored(path plan.Path, value plan.Value) plan.Value {
	if i.Block == nil || i.Block.IgnoreChanges() == nil {
		return value
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value {
		if inner := path.Append(step); !i.Ignores(inner) {
			return i.WithoutIgnored(inner, item)
		}
		return plan.Value{}
	})
}

func pathOf(traversal hcl.Traversal) (path plan.Path) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = append(path, plan.Attr(step.Name))
		case hcl.TraverseAttr:
			path = append(path, plan.Attr(step.Name))
		case hcl.TraverseIndex:
			path = append(path, stepFor(fromCty(step.Key)))
		}
	}
	return path
}

func stepFor(key plan.Value) plan.Step {
	if index, ok := plan.Key(key.Text()).Index(); ok && key.Kind() == plan.KindNumber {
		return plan.Index(index)
	}
	return plan.Attr(key.Text())
}

// Triggers returns what replace_triggered_by names, and where it is written.
func (i *Instance) Triggers() (Reads, Location) {
	if i.Block == nil {
		return nil, Location{}
	}
	expr := i.Block.First("lifecycle").Arguments[triggeredBy]
	if expr == nil {
		return nil, Location{}
	}
	entries, _ := hcl.ExprList(expr.Expression)
	var reads Reads
	for _, entry := range entries {
		reads = append(reads, readsOf(i.scope.eval(asReference(entry), i.bound))...)
	}
	return reads, expr.Location()
}

// asReference reads a JSON string as the reference that it spells.
func asReference(entry hcl.Expression) hcl.Expression {
	if quoted := Literal(entry); quoted != "" {
		if parsed, diagnostics := hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos); !diagnostics.HasErrors() {
			return parsed
		}
	}
	return entry
}

// DependsOn returns the blocks whose depends_on holds for the instance: its
// own, then those of the calls around it.
func (i *Instance) DependsOn() (blocks []*Block) {
	if i.Block != nil && i.Block.Arguments["depends_on"] != nil {
		blocks = append(blocks, i.Block)
	}
	for s := i.scope; s.call != nil; s = s.parent {
		if s.call.Arguments["depends_on"] != nil {
			blocks = append(blocks, s.call)
		}
	}
	return blocks
}

// RunsOnDestroy reports whether the block has a destroy-time provisioner.
func (b *Block) RunsOnDestroy() bool {
	return slices.ContainsFunc(b.Nested("provisioner"), func(provisioner *Block) bool {
		switch when := provisioner.Arguments["when"]; {
		case provisioner.File == nil:
			// The outline does not say when a provisioner runs.
			return true
		case when == nil:
			return false
		default:
			return hcl.ExprAsKeyword(when.Expression) == "destroy" || when.constant() == "destroy"
		}
	})
}
