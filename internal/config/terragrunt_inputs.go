package config

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// inputSet is what one source gives the root variables.
type inputSet struct {
	given map[string]Input
	// unread is set if a part is unknown that could give any variable, and says why.
	unread cty.ValueMarks
}

func unreadSet(reasons ...cty.Value) inputSet {
	marks := marksOf(reasons...)
	if len(marks) == 0 {
		marks[opaque] = struct{}{}
	}
	return inputSet{unread: marks}
}

func union(a, b cty.ValueMarks) cty.ValueMarks {
	if len(b) == 0 {
		return a
	}
	return cty.NewValueMarks(a, b)
}

// under returns s overridden by upper.
func (s inputSet) under(upper inputSet, deep bool) inputSet {
	merged := inputSet{given: map[string]Input{}, unread: union(s.unread, upper.unread)}
	for name, input := range s.given {
		input.unread = union(input.unread, upper.unread)
		merged.given[name] = input
	}
	for name, input := range upper.given {
		if lower, both := s.given[name]; both && deep {
			input.raw = mergeDeep(lower.raw, input.raw)
		}
		merged.given[name] = input
	}
	return merged
}

func (s inputSet) value() cty.Value {
	values := map[string]cty.Value{}
	for name, input := range s.given {
		values[name] = input.raw
	}
	if len(s.unread) > 0 {
		return cty.DynamicVal.WithMarks(s.unread)
	}
	return cty.ObjectVal(values)
}

// inputs merges a document's inputs with those that it includes.
func (d *document) inputs() inputSet {
	merged := place{d, d.top.Arguments["inputs"]}.entries()
	for _, in := range slices.Backward(d.includes) {
		switch {
		case in.strategy == "no_merge":
		case in.document == nil:
			merged = inputSet{unread: in.unread}.under(merged, false)
		default:
			merged = in.document.inputs().under(merged, in.strategy == "deep")
		}
	}
	return merged
}

// entries evaluates a map entry by entry, so that an unknown one spoils no other.
func (p place) entries() (set inputSet) {
	if p.expr == nil {
		return set
	}
	if call, ok := p.expr.Expression.(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal {
		for _, argument := range call.Args {
			set = set.under(p.part(argument).entries(), false)
		}
		return set
	}
	set.given = map[string]Input{}
	if pairs, notLiteral := hcl.ExprMap(p.expr.Expression); !notLiteral.HasErrors() {
		for _, pair := range pairs {
			if key, entry := p.part(pair.Key).value(), p.part(pair.Value); key.IsKnown() {
				set.given[fromCty(key).Text()] = entry.input(nil, entry.value().WithSameMarks(key))
			} else {
				set = set.under(unreadSet(key), false)
			}
		}
		return set
	}
	value := p.value()
	if !value.IsKnown() {
		return unreadSet(value)
	}
	for name, field := range fieldsOf(value) {
		set.given[name] = p.input(plan.Path{plan.Attr(name)}, field)
	}
	return set
}

// input describes value, which is at rest inside p.
func (p place) input(rest plan.Path, value cty.Value) Input {
	input := Input{Expr: cmp.Or(p.trace(rest).expr, p.expr), raw: value, asText: true}
	mapUnknowns(value, nil, func(at plan.Path, part cty.Value) cty.Value {
		input.gaps = append(input.gaps, gap{at: at, pattern: p.trace(rest.Append(at...)).pattern()})
		return part
	})
	return input
}

// mergeDeep joins lists, and merges maps at every depth.
func mergeDeep(included, own cty.Value) cty.Value {
	a, marksA := included.Unmark()
	b, marksB := own.Unmark()
	switch kind := fromCty(b).Kind(); {
	case kind != plan.KindList && kind != plan.KindObject:
	case !a.IsKnown():
		return cty.DynamicVal.WithMarks(marksA, marksOf(own))
	case kind != fromCty(a).Kind():
	case kind == plan.KindList:
		return cty.TupleVal(slices.Concat(a.AsValueSlice(), b.AsValueSlice())).WithMarks(marksA, marksB)
	default:
		fields := fieldsOf(included)
		for name, value := range fieldsOf(own) {
			if earlier, both := fields[name]; both {
				value = mergeDeep(earlier, value)
			}
			fields[name] = value
		}
		return cty.ObjectVal(fields)
	}
	return own
}

// readExtraArguments takes the variables from the extra_arguments that a plan uses.
func (r *unitReader) readExtraArguments(unit *document) {
	type extra struct {
		*document
		block *Block
	}
	var all []extra
	for _, d := range unit.merged() {
		for _, block := range d.top.First("terraform").Nested("extra_arguments") {
			if at := slices.IndexFunc(all, func(e extra) bool { return slices.Equal(e.block.Labels, block.Labels) }); at >= 0 {
				all[at] = extra{d, block}
			} else {
				all = append(all, extra{d, block})
			}
		}
	}
	for _, e := range all {
		argument := func(name string) place { return place{e.document, e.block.Arguments[name]} }
		if commands := argument("commands").value(); !commands.IsWhollyKnown() {
			r.pass(unreadSet(commands))
		} else if slices.ContainsFunc(fromCty(commands).Items(), plan.String("plan").Equal) {
			r.unit.inputs = r.unit.inputs.under(variablesAmong(argument("env_vars").entries()), false)
			r.readFlags(argument("arguments"))
			for _, file := range itemsOf(argument("required_var_files")) {
				r.passFile(file, false)
			}
			for _, file := range itemsOf(argument("optional_var_files")) {
				r.passFile(file, true)
			}
		}
	}
}

func (r *unitReader) pass(set inputSet) { r.unit.arguments = append(r.unit.arguments, set) }

func variablesAmong(environment inputSet) inputSet {
	set := inputSet{given: map[string]Input{}, unread: environment.unread}
	for key, input := range environment.given {
		if name, ok := strings.CutPrefix(key, "TF_VAR_"); ok {
			set.given[name] = input
		}
	}
	return set
}

// itemsOf returns a list's elements with their marks. An unknown list has one, which is unknown.
func itemsOf(list place) []cty.Value {
	value := list.value()
	if !value.IsKnown() {
		return []cty.Value{value}
	}
	items := make([]cty.Value, len(fromCty(value).Items()))
	for i := range items {
		items[i] = descend(value, plan.Path{plan.Index(i)})
	}
	return items
}

func (r *unitReader) readFlags(list place) {
	items := itemsOf(list)
	for i := 0; i < len(items); i++ {
		if !items[i].IsKnown() {
			r.pass(unreadSet(items[i]))
			continue
		}
		flag, text, joined := strings.Cut(fromCty(items[i]).Text(), "=")
		if flag = strings.TrimLeft(flag, "-"); flag != "var" && flag != "var-file" {
			continue
		}
		operand := cty.StringVal(text).WithSameMarks(items[i])
		if !joined && i+1 < len(items) {
			i++
			operand = items[i]
		}
		switch name, text, _ := strings.Cut(fromCty(operand).Text(), "="); {
		case !operand.IsKnown():
			r.pass(unreadSet(operand))
		case flag == "var-file":
			r.passFile(operand, false)
		default:
			r.pass(inputSet{given: map[string]Input{name: list.input(plan.Path{plan.Index(i)}, cty.StringVal(text).WithSameMarks(operand))}})
		}
	}
}

// passFile adds a -var-file, whose path starts from the folder that the engine runs in.
func (r *unitReader) passFile(spelled cty.Value, optional bool) {
	if !spelled.IsKnown() {
		r.pass(unreadSet(spelled))
		return
	}
	text := fromCty(spelled).Text()
	if optional && !r.lookFor(join(r.dir, text)) {
		return
	}
	name := r.name(join(r.dir, text))
	if !filepath.IsAbs(text) && !path.IsAbs(text) {
		name = r.unit.workFile(r.config.Files, text)
	}
	file, err := r.parse(name)
	if err != nil {
		r.pass(unreadSet(spelled.WithMarks(r.access.noteFile(name)).Mark(opaque)))
		return
	}
	r.unit.varFiles = append(r.unit.varFiles, name)
	r.pass(variablesIn(file, marksOf(spelled)))
}

// autoVarSets returns what the variable files give that the engine loads unasked
// in the folder that it runs in.
func (c *Config) autoVarSets() (sets []inputSet, err error) {
	listed := c.Unit.workFiles(c.Files)
	for _, name := range autoVarNames(slices.Concat(listed, slices.Collect(maps.Keys(c.Unit.generated)))) {
		g, isGenerated := c.Unit.generated[name]
		if isGenerated && !g.contents.IsKnown() {
			sets = append(sets, unreadSet(g.contents))
		} else if file := c.generatedFile(name, slices.Contains(listed, name)); file != nil {
			sets = append(sets, variablesIn(file, marksOf(g.contents)))
		} else if slices.Contains(listed, name) {
			set, err := c.varFileSet(c.Unit.workFile(c.Files, name))
			if err != nil {
				return nil, err
			}
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// asPassed returns an input as its variable gets it. Terragrunt passes a string
// as it is and all else as JSON, which the engine parses only for a complex type.
func asPassed(value cty.Value, declaration *Block) cty.Value {
	want, _ := typeOf(declaration)
	takesText := declaration.Arguments["type"] == nil || want.IsPrimitiveType()
	switch kind := fromCty(value).Kind(); {
	case kind == plan.KindNull, kind == plan.KindUnknown:
	case kind != plan.KindString && takesText:
		return asJSON(value)
	case kind == plan.KindString && !takesText:
		return parseValue(value)
	}
	return value
}

func asJSON(value cty.Value) cty.Value {
	if !value.IsWhollyKnown() {
		return cty.DynamicVal.WithMarks(marksOf(value))
	}
	return cty.StringVal(string(fromCty(value).AppendJSON(nil))).WithMarks(marksOf(value))
}
