package config

import (
	"maps"

	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/plan"
)

// Evaluate evaluates an expression in a module instance, outside any block. The
// value has no sensitive marks: never show it.
func (e *Evaluator) Evaluate(module plan.ModulePath, expr hcl.Expression) plan.Value {
	s := e.scopeAt(module)
	if s == nil {
		return plan.Unknown()
	}
	return fromCty(s.eval(expr, nil))
}

// SensitiveInputs returns what a module instance gives to the sensitive variables of the modules that it calls.
func (e *Evaluator) SensitiveInputs(module plan.ModulePath) (values []plan.Value) {
	s := e.scopeAt(module)
	if s == nil {
		return nil
	}
	for name, call := range s.module.Calls {
		called := e.Config.modules[childKey(module.Key(), name)]
		if called == nil {
			continue
		}
		for variable, declaration := range called.Variables {
			if call.Arguments[variable] == nil || !isSensitive(declaration) {
				continue
			}
			for _, key := range s.repetition(call).keys {
				values = append(values, fromCty(s.child(plan.Call{Name: name, Key: key}).variable(variable)))
			}
		}
	}
	return values
}

// scopeAt returns nil if the module is not declared or not to be had.
func (e *Evaluator) scopeAt(module plan.ModulePath) *scope {
	s := e.root
	for _, step := range module {
		if s.module.Calls[step.Name] == nil {
			return nil
		}
		if s = s.child(step); s.module == nil {
			return nil
		}
	}
	return s
}

// analysis is what an expression refers to, whatever the instance.
type analysis struct {
	traversals []hcl.Traversal
	// attributes holds every name that follows a dot.
	attributes []string
	// keys holds the references inside an index, whose marks HCL drops for an object.
	keys []hcl.Traversal
	// choices holds the conditionals, whose results HCL marks with both branches' marks.
	choices []*hclsyntax.ConditionalExpr
}

func (e *Evaluator) analyse(expr hcl.Expression) *analysis {
	if known := e.analyses[expr]; known != nil {
		return known
	}
	a := &analysis{traversals: expr.Variables()}
	e.analyses[expr] = a
	note := func(traversal hcl.Traversal) {
		for _, step := range traversal {
			if attribute, ok := step.(hcl.TraverseAttr); ok {
				a.attributes = append(a.attributes, attribute.Name)
			}
		}
	}
	for _, traversal := range a.traversals {
		note(traversal)
	}
	for _, native := range nativeParts(expr) {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.RelativeTraversalExpr:
				note(node.Traversal)
			case *hclsyntax.IndexExpr:
				a.keys = append(a.keys, node.Key.Variables()...)
			case *hclsyntax.ConditionalExpr:
				a.choices = append(a.choices, node)
			}
			return nil
		})
		funcs.StandInForMissing(e.functions.Functions, native, e.files)
	}
	return a
}

// nativeParts returns the expression itself, or the templates in the strings of a JSON one.
func nativeParts(expr hcl.Expression) (parts []hclsyntax.Expression) {
	if native, ok := expr.(hclsyntax.Expression); ok {
		return append(parts, native)
	}
	if !hcljson.IsJSONExpression(expr) {
		return nil
	}
	literal, _ := expr.Value(nil)
	for text := range fromCty(literal).Scalars() {
		if template, diagnostics := hclsyntax.ParseTemplate([]byte(text.Text()), "", hcl.InitialPos); !diagnostics.HasErrors() {
			parts = append(parts, template)
		}
	}
	return parts
}

// eval never fails: what cannot be evaluated is unknown, and marked with all
// that the expression refers to.
func (s *scope) eval(expr hcl.Expression, bound *binding) (value cty.Value) {
	a := s.analyse(expr)
	context := s.context(a, bound)
	s.files.touched = cty.ValueMarks{}
	everything := func() cty.ValueMarks {
		marks := marksOf(referenced(a.traversals, context)...)
		maps.Copy(marks, s.files.touched)
		return marks
	}
	defer func() {
		// cty panics on some mixtures of types that a schema would have ruled out.
		if recover() != nil {
			value = cty.DynamicVal.WithMarks(everything()).Mark(opaque)
		}
	}()
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal.WithMarks(everything()).Mark(opaque)
	}
	if !value.IsWhollyKnown() {
		value = markBareUnknowns(value, everything)
	}
	if len(a.keys) > 0 {
		marks := marksOf(referenced(a.keys, context)...)
		if value.IsKnown() {
			maps.DeleteFunc(marks, isCall)
		}
		value = value.WithMarks(marks)
	}
	if s.files.called {
		return narrowCalls(value, a.choices, context)
	}
	return value
}

// markBareUnknowns restores the marks that some operations drop from unknowns.
func markBareUnknowns(value cty.Value, marks func() cty.ValueMarks) cty.Value {
	if value.IsMarked() {
		return value
	}
	marked, _ := cty.Transform(value, func(at cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsKnown() || part.IsMarked() {
			return part, nil
		}
		if part = part.WithMarks(marks()); len(at) > 0 && readsOf(part).Has(ReadsFunction) {
			// The call may be a sibling's.
			return part.Mark(opaque), nil
		}
		return part, nil
	})
	return marked
}

// referenced returns the value of each traversal, as far as it can be followed.
func referenced(traversals []hcl.Traversal, context *hcl.EvalContext) (values []cty.Value) {
	for _, traversal := range traversals {
		for end := len(traversal); end > 0; end-- {
			if value, diagnostics := traversal[:end].TraverseAbs(context); !diagnostics.HasErrors() {
				values = append(values, value)
				break
			}
		}
	}
	return values
}
