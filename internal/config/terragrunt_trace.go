package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// place is an expression of a Terragrunt file. The zero place is nowhere.
type place struct {
	document *document
	expr     *Expr
}

func (p place) value() cty.Value { return p.document.eval(p.expr) }

func (p place) text() string { return p.document.text(p.expr) }

// part returns the place of an expression inside p's.
func (p place) part(expr hcl.Expression) place { return place{p.document, &Expr{expr, p.expr.File}} }

// trace follows the value at rest inside p towards the literal that gives it. It
// returns the last expression that is exactly that value, or nowhere.
func (p place) trace(rest plan.Path) (found place) {
	for range maxOrigins {
		if p.expr == nil {
			break
		}
		if len(rest) == 0 {
			found = p
		}
		p, rest = p.next(rest)
	}
	return found
}

func (p place) next(rest plan.Path) (place, plan.Path) {
	switch expr := p.expr.Expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.part(expr.Expression), rest
	case *hclsyntax.TemplateWrapExpr:
		return p.part(expr.Wrapped), rest
	case *hclsyntax.RelativeTraversalExpr:
		return p.part(expr.Source), pathOf(expr.Traversal).Append(rest...)
	case *hclsyntax.ScopeTraversalExpr:
		return p.document.definition(pathOf(expr.Traversal).Append(rest...))
	case *hclsyntax.FunctionCallExpr:
		return p.throughCall(expr, rest)
	}
	if len(rest) == 0 {
		return place{}, nil
	}
	if items, _ := hcl.ExprList(p.expr.Expression); rest[0].IsIndex && rest[0].Index < len(items) {
		return p.part(items[rest[0].Index]), rest[1:]
	}
	pairs, _ := hcl.ExprMap(p.expr.Expression)
	for _, pair := range slices.Backward(pairs) {
		if rest[0] == plan.Attr(p.part(pair.Key).text()) {
			return p.part(pair.Value), rest[1:]
		}
	}
	return place{}, nil
}

func (p place) throughCall(call *hclsyntax.FunctionCallExpr, rest plan.Path) (place, plan.Path) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return place{}, nil
	}
	switch call.Name {
	case "merge":
		for _, argument := range slices.Backward(call.Args) {
			if _, holds := fieldsOf(p.part(argument).value())[rest.Root()]; holds {
				return p.part(argument), rest
			}
		}
	case "try":
		result := fromCty(p.value())
		for _, argument := range call.Args {
			if fromCty(p.part(argument).value()).Equal(result) {
				return p.part(argument), rest
			}
		}
	case "read_terragrunt_config":
		if other, err := p.document.openConfig(p.part(call.Args[0]).text()); err == nil {
			return other.exposedDefinition(rest)
		}
	}
	return place{}, nil
}

// definition returns where a reference is defined, and what is left of it.
func (d *document) definition(reference plan.Path) (place, plan.Path) {
	if len(reference) < 2 {
		return place{}, nil
	}
	name, rest := reference[1].Name, reference[2:]
	switch reference.Root() {
	case "local":
		return place{d, d.top.local(name)}, rest
	case "values":
		return d.valuesPlace(d.at), reference[1:]
	case "feature":
		if rest.Root() == "value" {
			return d.featureDefaults()[name], rest[1:]
		}
	case "include":
		for _, in := range d.includes {
			if in.label == name && in.document != nil {
				return in.document.exposedDefinition(rest)
			}
		}
	}
	return place{}, nil
}

func (d *document) exposedDefinition(reference plan.Path) (place, plan.Path) {
	switch {
	case len(reference) < 2:
	case reference.Root() == "locals":
		return place{d, d.top.local(reference[1].Name)}, reference[2:]
	case reference.Root() == "inputs":
		return place{d, d.top.Arguments["inputs"]}, reference[1:]
	}
	return place{}, nil
}

// pattern splits the unknown string at p into its known ends and what lies between.
func (p place) pattern() pattern {
	if p.expr == nil {
		return pattern{}
	}
	template, isTemplate := p.expr.Expression.(*hclsyntax.TemplateExpr)
	if !isTemplate {
		return pattern{middle: p.expr.canonical()}
	}
	parts := template.Parts
	var found pattern
	for ; len(parts) > 0 && p.part(parts[0]).value().IsKnown(); parts = parts[1:] {
		found.prefix += p.part(parts[0]).text()
	}
	for ; len(parts) > 0 && p.part(parts[len(parts)-1]).value().IsKnown(); parts = parts[:len(parts)-1] {
		found.suffix = p.part(parts[len(parts)-1]).text() + found.suffix
	}
	for _, part := range parts {
		found.middle += p.part(part).expr.canonical()
	}
	return found
}
