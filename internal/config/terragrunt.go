package config

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planblame/planblame/internal/config/funcs"
)

// UnitFile is the file that makes a folder a Terragrunt unit.
const UnitFile = "terragrunt.hcl"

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
	generated map[string]string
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
	if _, err := c.Files.ReadFile(UnitFile); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r := unitReader{config: c, unit: &Unit{inputs: Inputs{}, generated: map[string]string{}}, access: newFileAccess(c)}
	r.read(UnitFile, true)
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
		if name == UnitFile {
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
	for _, include := range top.Nested("include") {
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
		r.mergeInputs(top.Arguments["inputs"], inputs, context)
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
	if native, ok := expr.Expression.(hclsyntax.Expression); ok {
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

func (r *unitReader) mergeInputs(expr *Expr, inputs cty.Value, context *hcl.EvalContext) {
	inputs, marks := inputs.Unmark()
	if !inputs.IsKnown() {
		// Any variable may be among them.
		clear(r.unit.inputs)
	}
	if expr == nil || !inputs.IsKnown() || inputs.IsNull() || !inputs.Type().IsObjectType() && !inputs.Type().IsMapType() {
		return
	}
	for name, value := range inputs.AsValueMap() {
		r.unit.inputs[name] = Input{Expr: expr, value: value.WithMarks(marks)}
	}
	pairs, _ := hcl.ExprMap(expr.Expression)
	for _, pair := range pairs {
		name := fromCty(r.eval(&Expr{pair.Key, expr.File}, context)).Text()
		r.unit.inputs[name] = Input{Expr: &Expr{pair.Value, expr.File}, value: r.unit.inputs.value(name)}
	}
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
		if IsSource(name.Text()) && contents.IsScalar() {
			r.unit.generated[name.Text()] = contents.Text()
		}
	}
}

// functions adds Terragrunt's functions of paths, for a file in dir.
func (r *unitReader) functions(dir string) map[string]function.Function {
	all := funcs.All(r.access)
	define := func(name string, result func(arguments []string) cty.Value) {
		all[name] = function.New(&function.Spec{
			VarParam: &function.Parameter{Type: cty.DynamicPseudoType},
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(values []cty.Value, _ cty.Type) (cty.Value, error) {
				arguments := make([]string, len(values), len(values)+1)
				for i, value := range values {
					arguments[i] = fromCty(value).Text()
				}
				return result(append(arguments, UnitFile)), nil
			},
		})
	}
	constant := func(name, text string) { define(name, func([]string) cty.Value { return cty.StringVal(text) }) }
	fromInclude, _ := filepath.Rel(r.access.Abs(dir), r.access.Abs("."))
	constant("get_terragrunt_dir", r.access.Abs("."))
	constant("get_original_terragrunt_dir", r.access.Abs("."))
	constant("get_parent_terragrunt_dir", r.access.Abs(dir))
	constant("path_relative_to_include", filepath.ToSlash(fromInclude))
	constant("path_relative_from_include", dir)
	define("find_in_parent_folders", func(arguments []string) cty.Value {
		return r.findAbove("..", func(dir string) string { return path.Join(dir, arguments[0]) }, r.exists)
	})
	define("get_repo_root", func([]string) cty.Value {
		return r.findAbove(".", path.Clean, func(dir string) bool {
			_, err := os.Stat(path.Join(r.access.Abs(dir), ".git"))
			return err == nil
		})
	})
	define("read_terragrunt_config", func(arguments []string) cty.Value { return r.read(r.access.resolve(arguments[0]), false) })
	return all
}

func (r *unitReader) exists(name string) bool {
	_, err := r.config.Files.ReadFile(name)
	listed, _ := r.config.Files.ReadDir(name)
	return err == nil || len(listed) > 0
}

// findAbove returns the first candidate that matches, from dir upwards.
func (r *unitReader) findAbove(dir string, candidate func(dir string) string, matches func(string) bool) cty.Value {
	for range strings.Count(r.access.Abs("."), "/") + 1 {
		if name := candidate(dir); matches(name) {
			return cty.StringVal(r.access.Abs(name))
		}
		dir = path.Join(dir, "..")
	}
	return cty.DynamicVal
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
	for name, contents := range c.Unit.generated {
		if file, err := c.options.Parser.Parse(name, []byte(contents)); err == nil {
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
