package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// binding holds count, each or the iterator of a dynamic block, and leads to those around it. nil binds nothing.
type binding struct {
	name  string
	value cty.Value
	// from is the for_each that the value is an element of, evaluated under outer.
	from  *Expr
	outer *binding
}

func (b *binding) with(name string, from *Expr, fields map[string]cty.Value) *binding {
	return &binding{name: name, value: cty.ObjectVal(fields), from: from, outer: b}
}

// named returns the innermost binding of a name, or nil.
func (b *binding) named(name string) *binding {
	for b != nil && b.name != name {
		b = b.outer
	}
	return b
}

// namespace builds the nested objects that an expression's references need.
type namespace map[string]any

func (n namespace) set(names []string, value cty.Value) {
	for _, name := range names[:len(names)-1] {
		inner, ok := n[name].(namespace)
		if !ok {
			if n[name] != nil {
				return
			}
			inner = namespace{}
			n[name] = inner
		}
		n = inner
	}
	n[names[len(names)-1]] = value
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, entry := range n {
		if inner, ok := entry.(namespace); ok {
			values[name] = cty.ObjectVal(inner.values())
		} else {
			values[name] = entry.(cty.Value)
		}
	}
	return values
}

func (s *scope) context(a *analysis, bound *binding) *hcl.EvalContext {
	if len(a.traversals) == 0 {
		return s.functions
	}
	known := namespace{}
	for _, traversal := range a.traversals {
		names := leadingNames(traversal)
		if binding := bound.named(names[0]); binding != nil {
			known.set(names[:1], binding.value)
			continue
		}
		length, value := s.lookup(names, a)
		known.set(names[:length], value)
	}
	context := s.functions.NewChild()
	context.Variables = known.values()
	return context
}

// lookup resolves a reference, and says how many of its names that took.
func (s *scope) lookup(names []string, a *analysis) (length int, value cty.Value) {
	switch {
	case len(names) < 2, names[0] == "self", names[0] == "each", names[0] == "count", names[0] == "ephemeral":
		return 1, cty.DynamicVal.Mark(opaque)
	case names[0] == "var":
		return 2, s.variable(names[1])
	case names[0] == "local":
		return 2, s.local(names[1])
	case names[0] == "module":
		return 2, s.moduleValue(names[1], outputsNamed(a, names[1]))
	case names[0] == "path":
		return 2, s.pathValue(names[1])
	case isWorkspace(names) && s.Config.options.Workspace != "":
		return 2, cty.StringVal(s.Config.options.Workspace).Mark(Read{Kind: ReadsWorkspace})
	case names[0] == "resource" && len(names) > 2:
		return 3, s.resourceValue(plan.Instance{Type: names[1], Name: names[2]}, a.attributes)
	case names[0] == "data" && len(names) > 2:
		return 3, s.resourceValue(plan.Instance{Data: true, Type: names[1], Name: names[2]}, a.attributes)
	}
	return 2, s.resourceValue(plan.Instance{Type: names[0], Name: names[1]}, a.attributes)
}

// outputsNamed lists the outputs of a call that an expression names, or nil if
// it needs them all. Evaluating the others could close a cycle that is not one.
func outputsNamed(a *analysis, call string) (outputs []string) {
	for _, traversal := range a.traversals {
		if names := leadingNames(traversal); len(names) < 2 || names[0] != "module" || names[1] != call {
			continue
		}
		rest := traversal[2:]
		if len(rest) > 0 {
			if _, keyed := rest[0].(hcl.TraverseIndex); keyed {
				rest = rest[1:]
			}
		}
		names := leadingNames(rest)
		if len(names) == 0 {
			return nil
		}
		outputs = append(outputs, names[0])
	}
	return outputs
}

func isWorkspace(names []string) bool {
	ofEngine := names[0] == "terraform" || names[0] == "tofu"
	return ofEngine && names[1] == "workspace"
}
