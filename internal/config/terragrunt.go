package config

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/plan"
)

// unitFiles make a folder a Terragrunt unit.
var unitFiles = []string{"terragrunt.hcl", "terragrunt.hcl.json"}

// maxIncludes bounds how deep Terragrunt files may read one another.
const maxIncludes = 16

// Unit is what a Terragrunt unit's files say without running anything. An
// input that needs a dependency's outputs or the environment stays unknown,
// and so counts as coming from outside the files.
type Unit struct {
	// Source is the module that the unit runs, or empty for its own folder.
	Source string
	// Files holds terragrunt.hcl, all that it includes or reads, and the source
	// files beside it.
	Files []*File

	sourceAt  Location
	inputs    Inputs
	generated map[string]generated
}

// generated is a source file that Terragrunt writes.
type generated struct {
	contents string
	// yields means that a file of the same name stays.
	yields bool
}

// unitReader evaluates the files of one unit.
type unitReader struct {
	config *Config
	unit   *Unit
	access *fileAccess
	depth  int
	err    error
}

func (c *Config) readUnit() (*Unit, error) {
	at := slices.IndexFunc(unitFiles, func(name string) bool {
		_, err := c.Files.ReadFile(name)
		return !errors.Is(err, fs.ErrNotExist)
	})
	if at < 0 {
		return nil, nil
	}
	r := unitReader{config: c, unit: &Unit{inputs: Inputs{}, generated: map[string]generated{}}, access: newFileAccess(c)}
	r.read(unitFiles[at], true)
	if r.err != nil {
		return nil, r.err
	}
	return r.unit, nil
}

// read evaluates one file and returns it as `include` and read_terragrunt_config
// expose it. With merge, its settings become the unit's.
func (r *unitReader) read(name string, merge bool) cty.Value {
	file, err := r.config.own.parse(name)
	if err != nil || r.depth > maxIncludes {
		if r.depth == 0 {
			r.err = err
		}
		return cty.DynamicVal
	}
	r.depth++
	defer func() { r.depth-- }()
	r.unit.Files = append(r.unit.Files, file)
	top := file.top()
	context := &hcl.EvalContext{Functions: r.functions(path.Dir(name)), Variables: map[string]cty.Value{}}
	for _, unknown := range []string{"dependency", "values", "feature", "local"} {
		context.Variables[unknown] = cty.DynamicVal
	}
	included := map[string]cty.Value{}
	deep := false
	for _, include := range top.Nested("include") {
		deep = deep || include.Arguments["merge_strategy"].constant() == "deep"
		if target := fromCty(r.eval(include.Arguments["path"], context)); target.IsScalar() {
			merged := merge && include.Arguments["merge_strategy"].constant() != "no_merge"
			included[strings.Join(include.Labels, "")] = r.read(r.access.resolve(target.Text()), merged)
		}
	}
	if context.Variables["include"] = cty.ObjectVal(included); included[""] != cty.NilVal {
		context.Variables["include"] = included[""]
	}
	r.locals(top.First("locals"), context)
	inputs := r.eval(top.Arguments["inputs"], context)
	if merge {
		r.mergeInputs(top.Arguments["inputs"], inputs, deep, context)
		r.mergeSettings(top, context)
	}
	return cty.ObjectVal(map[string]cty.Value{"locals": context.Variables["local"], "inputs": inputs})
}

func (r *unitReader) eval(expr *Expr, context *hcl.EvalContext) (value cty.Value) {
	if expr == nil {
		return cty.EmptyObjectVal
	}
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
		}
	}()
	for _, native := range nativeParts(expr.Expression) {
		funcs.StandInForMissing(context.Functions, native, r.access)
	}
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// locals evaluates each local after those that it refers to.
func (r *unitReader) locals(block *Block, context *hcl.EvalContext) {
	values := map[string]cty.Value{}
	var resolve func(name string)
	resolve = func(name string) {
		if _, started := values[name]; started || block.Arguments[name] == nil {
			return
		}
		values[name] = cty.DynamicVal
		for _, traversal := range block.Arguments[name].Variables() {
			if names := leadingNames(traversal); len(names) > 1 && names[0] == "local" {
				resolve(names[1])
			}
		}
		context.Variables["local"] = cty.ObjectVal(values)
		values[name] = r.eval(block.Arguments[name], context)
	}
	for _, name := range block.names() {
		resolve(name)
	}
	context.Variables["local"] = cty.ObjectVal(values)
}

func (r *unitReader) mergeInputs(expr *Expr, inputs cty.Value, deep bool, context *hcl.EvalContext) {
	inputs, marks := inputs.Unmark()
	if !inputs.IsKnown() {
		// Any variable may be among them.
		clear(r.unit.inputs)
	}
	if expr == nil || !inputs.IsKnown() || inputs.IsNull() || !inputs.Type().IsObjectType() && !inputs.Type().IsMapType() {
		return
	}
	for name, value := range inputs.AsValueMap() {
		if included, ok := r.unit.inputs[name]; ok && deep {
			value = mergeDeep(included.value, value)
		}
		r.unit.inputs[name] = Input{Expr: expr, value: value.WithMarks(marks)}
	}
	pairs, _ := hcl.ExprMap(expr.Expression)
	for _, pair := range pairs {
		name := fromCty(r.eval(&Expr{pair.Key, expr.File}, context)).Text()
		r.unit.inputs[name] = Input{Expr: &Expr{pair.Value, expr.File}, value: r.unit.inputs.value(name)}
	}
}

// mergeDeep joins lists, and merges maps at every depth.
func mergeDeep(included, own cty.Value) cty.Value {
	a, marksA := included.Unmark()
	b, marksB := own.Unmark()
	switch kind := fromCty(b).Kind(); {
	case !a.IsKnown() && (kind == plan.KindList || kind == plan.KindObject):
		return cty.DynamicVal.WithMarks(marksA, marksB)
	case kind != fromCty(a).Kind():
	case kind == plan.KindList:
		return cty.TupleVal(slices.Concat(a.AsValueSlice(), b.AsValueSlice())).WithMarks(marksA, marksB)
	case kind == plan.KindObject:
		fields := maps.Collect(maps.All(a.AsValueMap()))
		for name, value := range b.AsValueMap() {
			if earlier, both := fields[name]; both {
				value = mergeDeep(earlier, value)
			}
			fields[name] = value
		}
		return cty.ObjectVal(fields).WithMarks(marksA, marksB)
	}
	return own
}

func (r *unitReader) mergeSettings(top *Block, context *hcl.EvalContext) {
	if expr := top.First("terraform").Arguments["source"]; expr != nil {
		r.unit.Source, r.unit.sourceAt = fromCty(r.eval(expr, context)).Text(), expr.Location()
		if r.unit.Source == "" {
			r.unit.Source = expr.canonical()
		}
	}
	for _, generate := range top.Nested("generate") {
		name, contents := fromCty(r.eval(generate.Arguments["path"], context)), fromCty(r.eval(generate.Arguments["contents"], context))
		if IsSource(name.Text()) && contents.IsScalar() && fromCty(r.eval(generate.Arguments["disable"], context)).Text() != "true" {
			r.unit.generated[name.Text()] = generated{contents.Text(), generate.Arguments["if_exists"].constant() == "skip"}
		}
	}
}

// unitModule assembles the module that Terragrunt runs: the source's files,
// under the unit's own and the generated ones.
func (c *Config) unitModule() (*Module, error) {
	from, dir := c.own, "."
	switch source := c.Unit.Source; {
	case isLocal(source), filepath.IsAbs(source), source == ".":
		dir = newFileAccess(c).resolve(source)
	case source != "":
		download, installed := c.options.Downloads.Modules[""]
		c.sources[""] = Source{Address: source, Dir: download.Dir, Location: c.Unit.sourceAt}
		if !installed {
			return nil, errors.New("the unit's source is not downloaded; run `terragrunt init` there, or give the saved plan")
		}
		from, dir = c.downloaded, download.Dir
	}
	files, err := from.parseDir(dir)
	if err != nil {
		return nil, err
	}
	beside, err := c.own.parseDir(".")
	if err != nil {
		return nil, err
	}
	c.Unit.Files = append(c.Unit.Files, beside...)
	byName := map[string]*File{}
	for _, file := range slices.Concat(files, beside) {
		byName[path.Base(file.Name)] = file
	}
	for name, g := range c.Unit.generated {
		if file, err := c.options.Parser.Parse(name, []byte(g.contents)); err == nil && (!g.yields || byName[name] == nil) {
			byName[name] = file
		}
	}
	if len(byName) == 0 {
		return nil, nil
	}
	module := newModule(from, dir)
	module.addFiles(slices.Collect(maps.Values(byName)))
	from.modules[dir] = module
	return module, nil
}

// asPassed returns an input as its variable gets it. Terragrunt passes JSON in the
// environment, which a variable with no type takes for a string.
func asPassed(value cty.Value, declaration *Block) cty.Value {
	plain := fromCty(value)
	if declaration == nil || declaration.Arguments["type"] != nil || plain.Kind() == plan.KindString || plain.Has(plan.KindUnknown) {
		return value
	}
	return cty.StringVal(string(plain.AppendJSON(nil))).WithMarks(marksOf(value))
}
