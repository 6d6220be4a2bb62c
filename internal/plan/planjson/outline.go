package planjson

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

func (d *document) configuration() {
	providers := map[string][]string{}
	d.object(func(name []byte) {
		switch string(name) {
		case "provider_config":
			d.object(func(name []byte) {
				key := string(name)
				d.member("expressions", func() {
					if references := d.keepSettings(d.expressions()); len(references) > 0 {
						providers[key] = references
					}
				})
			})
		case "root_module":
			d.plan.Outline = d.outline(true)
			d.plan.Outline.Providers = providers
		default:
			d.skip()
		}
	})
}

// keepSettings notes the constants in a provider block, and returns what it refers to.
func (d *document) keepSettings(arguments map[string]plan.Expression) (references []string) {
	for name, expression := range arguments {
		references = append(references, expression.References...)
		if expression.Constant != nil {
			d.plan.ProviderSettings = append(d.plan.ProviderSettings, plan.Setting{Name: name, Value: *expression.Constant})
		}
		for _, block := range expression.Blocks {
			references = append(references, d.keepSettings(block)...)
		}
	}
	slices.Sort(references)
	return references
}

func (d *document) outline(root bool) *plan.Outline {
	module := &plan.Outline{Calls: map[string]*plan.OutlineCall{}, Outputs: map[string]plan.Expression{}, Defaults: map[string]plan.Value{}}
	d.object(func(name []byte) {
		switch string(name) {
		case "resources":
			module.Resources = map[string]*plan.OutlineResource{}
			d.array(func() { d.outlineResource(module.Resources) })
		case "module_calls":
			d.object(func(name []byte) {
				call := string(name)
				module.Calls[call] = d.outlineCall()
			})
		case "outputs":
			d.object(func(name []byte) {
				output := string(name)
				d.member("expression", func() { module.Outputs[output] = d.expression() })
			})
		case "variables":
			d.object(func(name []byte) { d.declaration(module, string(name), root) })
		default:
			d.skip()
		}
	})
	return module
}

func (d *document) declaration(module *plan.Outline, name string, root bool) {
	declared := d.value()
	module.Defaults[name] = declared.Field("default")
	if declared.Field("sensitive").Text() == "true" {
		d.plan.Marked = append(d.plan.Marked, plan.Sensitive(declared.Field("default")))
		if root {
			d.sensitiveNames[name] = true
		}
	}
}

func (d *document) calledModule() *plan.Outline {
	raw := d.raw()
	if module, ok := d.outlines[string(raw)]; ok || d.err != nil {
		return module
	}
	inner := *d
	d.err = walkBytes(raw, func(w *walker) {
		inner.walker = w
		d.outlines[string(raw)] = inner.outline(false)
	})
	return d.outlines[string(raw)]
}

func (w *walker) outlineResource(resources map[string]*plan.OutlineResource) {
	resource, address := &plan.OutlineResource{}, ""
	w.object(func(name []byte) {
		switch string(name) {
		case "address":
			address = w.text()
		case "expressions":
			resource.Arguments = w.expressions()
		case "count_expression":
			resource.Count = new(w.expression())
		case "for_each_expression":
			resource.ForEach = new(w.expression())
		case "depends_on":
			resource.DependsOn = w.texts()
		case "provider_config_key":
			resource.Provider = w.text()
		case "provisioners":
			resource.Provisioned = !w.value().IsEmpty()
		default:
			w.skip()
		}
	})
	resources[address] = resource
}

func (d *document) outlineCall() *plan.OutlineCall {
	call := &plan.OutlineCall{}
	d.object(func(name []byte) {
		switch string(name) {
		case "source":
			call.Source = d.text()
		case "version_constraint":
			call.Version = d.text()
		case "expressions":
			call.Arguments = d.expressions()
		case "count_expression":
			call.Count = new(d.expression())
		case "for_each_expression":
			call.ForEach = new(d.expression())
		case "depends_on":
			call.DependsOn = d.texts()
		case "module":
			call.Module = d.calledModule()
		default:
			d.skip()
		}
	})
	return call
}

func (w *walker) expressions() map[string]plan.Expression { return expressionsOf(w.value()) }

func (w *walker) expression() plan.Expression { return expressionOf(w.value()) }

func expressionsOf(body plan.Value) map[string]plan.Expression {
	arguments := make(map[string]plan.Expression, len(body.Keys()))
	for name, value := range body.Fields() {
		arguments[name] = expressionOf(value)
	}
	return arguments
}

func expressionOf(value plan.Value) (expression plan.Expression) {
	if value.Kind() == plan.KindList {
		for _, block := range value.Items() {
			expression.Blocks = append(expression.Blocks, expressionsOf(block))
		}
		return expression
	}
	for name, field := range value.Fields() {
		switch {
		case name == "constant_value":
			expression.Constant = &field
		case name == "references" && field.Kind() == plan.KindList:
			for _, reference := range field.Items() {
				expression.References = append(expression.References, reference.Text())
			}
		default:
			return plan.Expression{Blocks: []map[string]plan.Expression{expressionsOf(value)}}
		}
	}
	return expression
}
