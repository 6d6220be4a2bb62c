package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// mixesInputs spots a value that is new on each run or machine and is also made of
// something that people edit, as "v1-${timestamp()}" is.
func mixesInputs(instance *config.Instance, path plan.Path) bool {
	origins := instance.Origins(path)
	if len(origins) == 0 || !instance.Argument(path).Reads.Has(config.ReadsUnstable, config.ReadsMachine) {
		return false
	}
	c := composition{definitions: instance.Definitions(path), seen: map[string]bool{}}
	return c.isEditable(native(origins[len(origins)-1].Expr))
}

// composition looks for what people edit in an expression, and in those that it refers to.
type composition struct {
	definitions []config.Definition
	seen        map[string]bool
}

// isEditable takes whatever it does not know for editable.
func (c composition) isEditable(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return c.isEditable(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return c.isEditable(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return slices.ContainsFunc(expr.Parts, c.isEditable)
	case *hclsyntax.TupleConsExpr:
		return slices.ContainsFunc(expr.Exprs, c.isEditable)
	case *hclsyntax.ObjectConsExpr:
		return slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool { return c.isEditable(item.ValueExpr) })
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "formatdate" && len(expr.Args) == 2 {
			// The format is only a spelling of the time.
			return c.isEditable(expr.Args[1])
		}
		return slices.ContainsFunc(expr.Args, c.isEditable)
	case *hclsyntax.ScopeTraversalExpr:
		return c.refersToEditable(namesOf(expr.Traversal))
	}
	return true
}

func (c composition) refersToEditable(names []string) bool {
	if len(names) < 2 {
		return true
	}
	name := names[0] + "." + names[1]
	if c.seen[name] || slices.Contains([]string{"path", "count", "terraform"}, names[0]) {
		return false
	}
	c.seen[name] = true
	// Any module on the way may define the name.
	defining := slices.DeleteFunc(slices.Clone(c.definitions), func(d config.Definition) bool { return !strings.HasSuffix("."+d.Name, "."+name) })
	return len(defining) == 0 || slices.ContainsFunc(defining, func(d config.Definition) bool { return c.isEditable(native(d.Expr)) })
}

// native returns an expression in HCL's own syntax, which a string of JSON has inside it, or nil.
func native(expr config.Expr) hclsyntax.Expression {
	if own, ok := expr.Expression.(hclsyntax.Expression); ok {
		return own
	}
	parsed, diagnostics := hclsyntax.ParseTemplate([]byte(config.Literal(expr.Expression)), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil
	}
	return parsed
}
