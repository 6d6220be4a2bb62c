package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// FromOutline returns a Config that knows only what plan JSON says of the
// configuration: which arguments are set, and what they refer to.
func FromOutline(outline *plan.Outline) *Config {
	c := Empty()
	c.Outlined, c.sources = true, map[string]Source{}
	if outline != nil {
		o := outliner{config: c, modules: map[*plan.Outline]*Module{}}
		c.Root = o.module("", outline)
		for key, references := range outline.Providers {
			// The outline does not keep the settings apart, so one stands for all.
			c.Root.Providers[key] = outlinedBlock(map[string]plan.Expression{"": {References: references}}, nil, nil, nil)
		}
	}
	return c
}

type outliner struct {
	config *Config
	// modules shares one that is called many times.
	modules map[*plan.Outline]*Module
}

func (o *outliner) module(key string, outline *plan.Outline) *Module {
	if o.modules[outline] == nil {
		o.modules[outline] = outlinedModule(outline)
	}
	o.config.modules[key] = o.modules[outline]
	for name, call := range outline.Calls {
		child := childKey(key, name)
		if !isLocal(call.Source) {
			o.config.sources[child] = Source{Key: child, Address: call.Source, Constraint: call.Version}
		}
		if call.Module != nil {
			o.module(child, call.Module)
		}
	}
	return o.modules[outline]
}

func outlinedModule(outline *plan.Outline) *Module {
	module := newModule(nil, ".")
	for name, resource := range outline.Resources {
		block := outlinedBlock(resource.Arguments, resource.Count, resource.ForEach, resource.DependsOn)
		if resource.Provisioned {
			block.Blocks = append(block.Blocks, &Block{Type: "provisioner"})
		}
		if resource.Provider != "" {
			block.Arguments["provider"] = outlined(plan.Expression{References: []string{resource.Provider}})
		}
		module.Resources[name] = block
	}
	for name, value := range outline.Defaults {
		module.Variables[name] = &Block{Arguments: map[string]*Expr{"default": outlined(plan.Expression{Constant: &value})}}
	}
	for name, expression := range outline.Outputs {
		module.Outputs[name] = &Block{Arguments: map[string]*Expr{"value": outlined(expression)}}
	}
	for name, call := range outline.Calls {
		module.Calls[name] = outlinedBlock(call.Arguments, call.Count, call.ForEach, call.DependsOn)
	}
	return module
}

func outlinedBlock(arguments map[string]plan.Expression, count, forEach *plan.Expression, dependsOn []string) *Block {
	block := &Block{Arguments: make(map[string]*Expr, len(arguments))}
	for name, expression := range arguments {
		if expression.Blocks == nil {
			block.Arguments[name] = outlined(expression)
		}
		for _, body := range expression.Blocks {
			nested := outlinedBlock(body, nil, nil, nil)
			nested.Type = name
			block.Blocks = append(block.Blocks, nested)
		}
	}
	if count != nil {
		block.Arguments["count"] = outlined(*count)
	}
	if forEach != nil {
		block.Arguments["for_each"] = outlined(*forEach)
	}
	if dependsOn != nil {
		block.Arguments["depends_on"] = outlined(plan.Expression{References: dependsOn})
	}
	return block
}

func outlined(expression plan.Expression) *Expr { return &Expr{Expression: &outlineExpr{expression}} }

// outlineExpr is a constant, or an unknown function of its references.
type outlineExpr struct{ plan.Expression }

// Variables leaves out each reference that is only the start of another, as
// the outline lists a.b beside a.b.id.
func (e *outlineExpr) Variables() (traversals []hcl.Traversal) {
	for _, reference := range e.References {
		if slices.ContainsFunc(e.References, func(other string) bool {
			return strings.HasPrefix(other, reference+".") || strings.HasPrefix(other, reference+"[")
		}) {
			continue
		}
		if traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(reference), "", hcl.InitialPos); !diagnostics.HasErrors() {
			traversals = append(traversals, traversal)
		}
	}
	return traversals
}

// Value gives a bare unknown, which eval marks with the references.
func (e *outlineExpr) Value(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	switch {
	case e.Constant != nil:
		return toCty(*e.Constant), nil
	case len(e.References) == 0:
		return cty.DynamicVal.Mark(opaque), nil
	}
	return cty.DynamicVal, nil
}

func (*outlineExpr) Range() hcl.Range      { return hcl.Range{} }
func (*outlineExpr) StartRange() hcl.Range { return hcl.Range{} }
