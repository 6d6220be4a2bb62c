package bugreport

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

// providerSettings are the arguments of a provider block that bear on a plan.
// The others say where to connect, and as whom.
var providerSettings = []string{"project", "region", "zone", "location", "features", "default_tags", "default_labels", "ignore_tags"}

// configuration gives the one block, with its values resolved.
func (s *subject) configuration() string {
	w := &hclWriter{subject: s}
	w.provider()
	instance := s.shownInstance()
	w.printf("resource %s %s {", plan.Quote(instance.Type), plan.Quote(instance.Name))
	lead, planned := "The one block, with its values resolved.", s.change.After
	if planned.IsNull() {
		planned = s.change.Before
	}
	if s.written.Block == nil || s.written.Presence == config.Absent {
		lead = "The block's source was not to be had. These are the values in the plan, so it may lack arguments and hold computed ones."
		w.body(nil, nil, withoutComputed(planned), nil)
	} else {
		if s.Config().Outlined {
			lead += " It is rebuilt from the plan, which leaves dynamic blocks out."
		}
		w.body(nil, s.written.Block, s.written.Arguments().Value, []plan.Value{planned})
	}
	w.printf("}")
	if len(w.variables) > 0 {
		lead += " A variable stands for each value that is secret or not known yet."
	}
	formatted := hclwrite.Format([]byte(strings.Join(slices.Concat(w.lines, w.variables), "\n")))
	return lead + "\n\n" + report.CodeBlock("hcl", strings.Split(string(formatted), "\n")...)
}

// withoutComputed drops what a configuration surely does not set.
func withoutComputed(object plan.Value) plan.Value {
	return object.Map(func(step plan.Step, value plan.Value) plan.Value {
		if step.Name == "id" || value.IsEmpty() || value.Kind() == plan.KindUnknown {
			return plan.Value{}
		}
		return value
	})
}

type hclWriter struct {
	*subject
	lines, variables []string
}

func (w *hclWriter) printf(format string, arguments ...any) {
	w.lines = append(w.lines, fmt.Sprintf(format, arguments...))
}

func (w *hclWriter) provider() {
	name, _, _ := strings.Cut(w.instance.Type, "_")
	if w.isBuiltIn() || !hclsyntax.ValidIdentifier(name) {
		return
	}
	if source := w.shownProvider(); strings.Contains(source, "/") {
		if host, rest, _ := strings.Cut(source, "/"); plan.EngineOf(host) != "" {
			source = rest
		}
		w.printf("terraform {\nrequired_providers {\n%s = {\nsource = %s", name, plan.Quote(source))
		if version := w.Facts(w.change).LastUpgrade().To; version != "" {
			w.printf("version = %s", plan.Quote(version))
		}
		w.printf("}\n}\n}\n")
	}
	if settings, block := w.written.Provider(); block != nil && slices.ContainsFunc(settings.Value.Keys(), isProviderSetting) {
		w.printf("provider %s {", plan.Quote(name))
		w.body(nil, block, settings.Value.Map(func(step plan.Step, value plan.Value) plan.Value {
			if isProviderSetting(step.Name) {
				return value
			}
			return plan.Value{}
		}), nil)
		w.printf("}\n")
	}
}

func isProviderSetting(name string) bool { return slices.Contains(providerSettings, name) }

// body writes a block's arguments, then its nested blocks. source is nil if the
// block is not to be had. planned holds the plan's objects that may be this one:
// a set's order does not tell which.
func (w *hclWriter) body(at plan.Path, source *config.Block, values plan.Value, planned []plan.Value) {
	var nested []string
	for name, value := range secret.ByName(values, secret.Name).Fields() {
		counterparts := fields(planned, name)
		switch {
		case value.IsNull() || !hclsyntax.ValidIdentifier(name):
		case isBlock(source, name, value, counterparts):
			nested = append(nested, name)
		default:
			if value = resolved(value, counterparts); !value.IsNull() {
				w.printf("%s = %s", name, w.expression(name, w.shown(at.Append(plan.Attr(name)), value)))
			}
		}
	}
	for _, name := range nested {
		w.blocks(at.Append(plan.Attr(name)), content(source, name), values.Field(name), fields(planned, name))
	}
}

func (w *hclWriter) blocks(at plan.Path, source *config.Block, value plan.Value, planned []plan.Value) {
	if value.Kind() == plan.KindUnknown {
		w.printf("\n# The %s blocks could not be worked out.", at.LastName())
		return
	}
	counterparts := elements(planned...)
	for i, item := range elements(value) {
		w.printf("\n%s {", at.LastName())
		w.body(at.Append(plan.Index(i)), source, item, counterparts)
		w.printf("}")
	}
}

// elements returns the items of lists, hidden if their list is. What is no list
// counts as one item, as a single nested block does.
func elements(lists ...plan.Value) (items []plan.Value) {
	for _, list := range lists {
		if list.Reveal().Kind() != plan.KindList {
			items = append(items, list)
			continue
		}
		for i := range list.Reveal().Items() {
			items = append(items, list.At(plan.Path{plan.Index(i)}))
		}
	}
	return items
}

func fields(objects []plan.Value, name string) (found []plan.Value) {
	for _, object := range objects {
		found = append(found, object.Field(name))
	}
	return found
}

// isBlock goes by the source, and by the value's shape where that does not say.
func isBlock(source *config.Block, name string, value plan.Value, planned []plan.Value) bool {
	switch {
	case source == nil:
		return value.IsBlocks()
	case source.Nested(name) != nil:
		return true
	}
	inJSON := source.File != nil && source.File.IsJSON()
	return inJSON && slices.ContainsFunc(planned, plan.Value.IsBlocks)
}

// content returns one block with the nested blocks of all that have that name.
func content(source *config.Block, name string) *config.Block {
	if source == nil || source.Nested(name) == nil {
		return nil
	}
	merged := &config.Block{File: source.File}
	for _, block := range source.Nested(name) {
		if block.IsDynamic() {
			block = block.First("content")
		}
		merged.Blocks = append(merged.Blocks, block.Blocks...)
	}
	return merged
}

// resolved gives a configured value, which has no marks, the plan's. Where it
// could not be evaluated, the plan's value stands in.
func resolved(value plan.Value, planned []plan.Value) plan.Value {
	switch {
	case slices.ContainsFunc(planned, func(p plan.Value) bool { return p.Kind() == plan.KindSensitive }):
		return plan.Sensitive(value)
	case value.Kind() == plan.KindUnknown && len(planned) == 1:
		return planned[0]
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value {
		if !step.IsIndex {
			return resolved(item, fields(planned, step.Name))
		}
		return resolved(item, elements(planned...))
	})
}

// expression spells a value, with a variable for each part that is hidden or
// unknown. Having no value, a variable passes every check of a provider's.
func (w *hclWriter) expression(name string, value plan.Value) string {
	var parts []string
	switch kind := value.Kind(); {
	case kind == plan.KindSensitive, kind == plan.KindUnknown:
		return w.variable(name, kind == plan.KindSensitive)
	case kind == plan.KindList:
		for _, item := range value.Items() {
			parts = append(parts, w.expression(name, item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case len(value.Keys()) > 0:
		for key, item := range value.Fields() {
			parts = append(parts, plan.QuoteKey(key)+" = "+w.expression(name, item))
		}
		return "{\n" + strings.Join(parts, "\n") + "\n}"
	}
	return value.String()
}

var notInNames = regexp.MustCompile(`\W`)

// variable declares one. The number keeps it apart from others and from reserved names.
func (w *hclWriter) variable(argument string, sensitive bool) string {
	name := fmt.Sprintf("%s_%d", notInNames.ReplaceAllString(argument, "_"), len(w.variables)+1)
	body := ""
	if sensitive {
		body = "\nsensitive = true\n"
	}
	w.variables = append(w.variables, fmt.Sprintf("\nvariable %q {%s}", name, body))
	return "var." + name
}
