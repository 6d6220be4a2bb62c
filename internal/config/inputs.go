package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/plan"
)

// Inputs holds the root module's variables by name.
type Inputs map[string]Input

// Input is the value of one root variable, and where it comes from.
type Input struct {
	// Expr is the default, the tfvars entry or the Terragrunt input. The last is
	// followed as far as its value passes unchanged. It is nil when the value comes
	// from outside the files, or from nowhere.
	Expr *Expr
	// IsDefault means that the value is the variable's default.
	IsDefault bool
	// Outside means that the value does not come from the files, as with -var.
	Outside   bool
	Sensitive bool

	value cty.Value
	// raw is the value as given, before the declaration converts it.
	raw         cty.Value
	declaration *Block
	// asText means that raw reaches the engine as the text of a TF_VAR_ or -var.
	asText bool
	gaps   []gap
	// unread is set if something unknown could have replaced the value, and says what.
	unread cty.ValueMarks
}

// Value returns the variable's value, with no sensitive marks.
func (i Input) Value() plan.Value { return fromCty(i.value) }

// Reads returns what Terragrunt computed the value from.
func (i Input) Reads() Reads { return readsOf(i.value) }

func (in Inputs) value(name string) cty.Value {
	if input, ok := in[name]; ok {
		return input.value
	}
	return cty.DynamicVal.Mark(opaque)
}

// IsVarFile reports whether a file of this name holds variable values.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// IsAutoVarFile reports whether the engine loads a file of this name unasked.
func IsAutoVarFile(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	return stem == "terraform.tfvars" || strings.HasSuffix(stem, ".auto.tfvars")
}

// NeedsNaming reports whether a file holds variables that only -var-file loads.
func NeedsNaming(name string) bool {
	automatic := IsAutoVarFile(name) && path.Dir(name) == "."
	return IsVarFile(name) && !automatic
}

// AutoVarFiles lists the variable files that the engine loads unasked, in order.
func (c *Config) AutoVarFiles() []string {
	listed, _ := c.Files.ReadDir(".")
	return autoVarNames(listed)
}

func autoVarNames(listed []string) (names []string) {
	for _, name := range slices.Concat([]string{"terraform.tfvars", "terraform.tfvars.json"}, slices.Sorted(slices.Values(listed))) {
		if IsAutoVarFile(name) && path.Dir(name) == "." && slices.Contains(listed, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Inputs evaluates the root variables from the files alone: defaults, Terragrunt's
// inputs, the automatic variable files, Terragrunt's extra_arguments, then varFiles.
func (c *Config) Inputs(varFiles []string) (Inputs, error) {
	var sets []inputSet
	if c.Unit == nil {
		varFiles = slices.Concat(c.AutoVarFiles(), varFiles)
	} else {
		automatic, err := c.autoVarSets()
		if err != nil {
			return nil, err
		}
		sets = slices.Concat([]inputSet{c.Unit.inputs}, automatic, c.Unit.arguments)
	}
	for _, name := range varFiles {
		set, err := c.varFileSet(name)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	var all inputSet
	for _, set := range sets {
		all = all.under(set, false)
	}
	inputs := c.declared(all)
	for name, declaration := range c.Root.Variables {
		if _, given := inputs[name]; !given {
			inputs[name] = Input{
				Expr: declaration.Arguments["default"], IsDefault: true, Sensitive: isSensitive(declaration),
				value: defaultOf(declaration), unread: all.unread,
			}
		}
	}
	return inputs, nil
}

func isSensitive(declaration *Block) bool {
	return declaration.Arguments["sensitive"].constant() == "true" || declaration.Arguments["ephemeral"].constant() == "true"
}

// declared returns the inputs of a set that have a variable, as it takes them.
func (c *Config) declared(set inputSet) Inputs {
	inputs := Inputs{}
	for name, input := range set.given {
		if input.declaration = c.Root.Variables[name]; input.declaration != nil {
			input.Sensitive = isSensitive(input.declaration)
			inputs[name] = input.with(input.raw)
		}
	}
	return inputs
}

// with returns the input with another raw value.
func (i Input) with(raw cty.Value) Input {
	if i.raw = raw; i.asText {
		raw = asPassed(raw, i.declaration)
	}
	i.value = conform(raw, i.declaration)
	return i
}

// ReadVarFile returns the declared variables that one file sets.
func (c *Config) ReadVarFile(name string) (Inputs, error) {
	set, err := c.varFileSet(name)
	if err != nil {
		return nil, err
	}
	return c.declared(set), nil
}

// Assigned returns the names that a variable file has a value for, declared or not, sorted.
// For any other file they are all that the Terragrunt unit passes.
func (c *Config) Assigned(file string) (names []string) {
	var sets []inputSet
	if IsVarFile(file) {
		set, _ := c.varFileSet(file)
		sets = append(sets, set)
	} else if c.Unit != nil {
		sets = append([]inputSet{c.Unit.inputs}, c.Unit.arguments...)
	}
	for _, set := range sets {
		names = slices.AppendSeq(names, maps.Keys(set.given))
	}
	slices.Sort(names)
	return names
}

func (c *Config) varFileSet(name string) (inputSet, error) {
	file, err := c.own.parse(name)
	if err != nil {
		return inputSet{}, fmt.Errorf("cannot read the variable file: %w", err)
	}
	return variablesIn(file, nil), nil
}

func variablesIn(file *File, marks cty.ValueMarks) inputSet {
	attributes, _ := file.Body.JustAttributes()
	set := inputSet{given: map[string]Input{}}
	for name, attribute := range attributes {
		value, diagnostics := attribute.Expr.Value(nil)
		if diagnostics.HasErrors() {
			value = cty.DynamicVal
		}
		set.given[name] = Input{Expr: &Expr{attribute.Expr, file}, raw: value.WithMarks(marks)}
	}
	return set
}

func defaultOf(declaration *Block) cty.Value {
	if expr := declaration.Arguments["default"]; expr != nil {
		if value, diagnostics := expr.Value(nil); !diagnostics.HasErrors() {
			return convertTo(value, declaration)
		}
	}
	return cty.DynamicVal.Mark(opaque)
}

// conformText is conform for a value that may be the text of a -var.
func conformText(value cty.Value, declaration *Block) cty.Value {
	if want, _ := typeOf(declaration); value.Type() == cty.String && !want.IsPrimitiveType() && want != cty.DynamicPseudoType {
		value = parseValue(value)
	}
	return conform(value, declaration)
}

// parseValue returns the literal that a string spells, or else the string.
func parseValue(text cty.Value) cty.Value {
	if expr, diagnostics := hclsyntax.ParseExpression([]byte(fromCty(text).Text()), "", hcl.InitialPos); !diagnostics.HasErrors() {
		if value, diagnostics := expr.Value(nil); !diagnostics.HasErrors() {
			return value.WithSameMarks(text)
		}
	}
	return text
}

// conform treats a value as a variable's declaration says.
func conform(value cty.Value, declaration *Block) cty.Value {
	if bare, marks := value.Unmark(); bare.IsNull() && declaration.Arguments["nullable"].constant() == "false" {
		return defaultOf(declaration).WithMarks(marks)
	}
	return convertTo(value, declaration)
}

func convertTo(value cty.Value, declaration *Block) (converted cty.Value) {
	want, defaults := typeOf(declaration)
	if want == cty.DynamicPseudoType {
		return value
	}
	defer func() {
		if recover() != nil {
			converted = cty.DynamicVal.WithMarks(marksOf(value)).Mark(opaque)
		}
	}()
	dropped := cty.ValueMarks{}
	markDropped(dropped, value.Type(), want)
	if defaults != nil {
		value = defaults.Apply(value)
	}
	converted, err := funcs.Convert(value, want)
	if err != nil {
		return cty.DynamicVal.WithMarks(marksOf(value)).Mark(opaque)
	}
	return converted.WithMarks(dropped)
}

// markDropped adds each attribute that a declared object type leaves out, as the engine does without a word.
func markDropped(marks cty.ValueMarks, given, want cty.Type) {
	switch {
	case given.IsObjectType() && want.IsObjectType():
		for name, inner := range given.AttributeTypes() {
			if want.HasAttribute(name) {
				markDropped(marks, inner, want.AttributeType(name))
			} else {
				marks[Read{Kind: ReadsMissing, Name: name}] = struct{}{}
			}
		}
	case !want.IsCollectionType(), want.ElementType().IsPrimitiveType():
	case given.IsObjectType():
		for _, inner := range given.AttributeTypes() {
			markDropped(marks, inner, want.ElementType())
		}
	case given.IsTupleType():
		for _, inner := range given.TupleElementTypes() {
			markDropped(marks, inner, want.ElementType())
		}
	case given.IsCollectionType():
		markDropped(marks, given.ElementType(), want.ElementType())
	}
}

// bareTypes holds the types that may be written as one word, which old engines also take in quotes.
var bareTypes = map[string]cty.Type{"string": cty.String, "list": cty.List(cty.DynamicPseudoType), "map": cty.Map(cty.DynamicPseudoType)}

func typeOf(declaration *Block) (cty.Type, *typeexpr.Defaults) {
	if expr := declaration.Arguments["type"]; expr != nil {
		if want, bare := bareTypes[cmp.Or(hcl.ExprAsKeyword(expr.Expression), expr.constant())]; bare {
			return want, nil
		}
		if want, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(expr.Expression); !diagnostics.HasErrors() {
			return want, defaults
		}
	}
	return cty.DynamicPseudoType, nil
}
