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
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planblame/planblame/internal/plan"
)

// Inputs holds the root module's variables by name.
type Inputs map[string]Input

// Input is the value of one root variable, and where it comes from.
type Input struct {
	// Expr is the default, the tfvars entry or the Terragrunt input. It is nil
	// when the value comes from outside the files, or from nowhere.
	Expr *Expr
	// IsDefault means that the value is the variable's default.
	IsDefault bool
	// Outside means that the value does not come from the files, as with -var.
	Outside   bool
	Sensitive bool

	value cty.Value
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
	return IsVarFile(name) && (!IsAutoVarFile(name) || path.Dir(name) != ".")
}

// AutoVarFiles lists the variable files that the engine loads unasked, in order.
func (c *Config) AutoVarFiles() (names []string) {
	listed, _ := c.Files.ReadDir(".")
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if slices.Contains(listed, name) {
			names = append(names, name)
		}
	}
	for _, name := range listed {
		if IsAutoVarFile(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Inputs evaluates the root variables from the files alone: defaults,
// Terragrunt's inputs, the automatic variable files, then varFiles.
func (c *Config) Inputs(varFiles []string) (Inputs, error) {
	inputs := Inputs{}
	for name, declaration := range c.Root.Variables {
		inputs[name] = Input{
			Expr: declaration.Arguments["default"], IsDefault: true, value: defaultOf(declaration),
			Sensitive: declaration.Arguments["sensitive"].constant() == "true" || declaration.Arguments["ephemeral"].constant() == "true",
		}
	}
	if c.Unit != nil {
		for name, input := range c.Unit.inputs {
			c.assign(inputs, name, input.Expr, asPassed(input.value, c.Root.Variables[name]))
		}
	}
	for _, name := range slices.Concat(c.AutoVarFiles(), varFiles) {
		assigned, err := c.ReadVarFile(name)
		if err != nil {
			return nil, err
		}
		for name, input := range assigned {
			c.assign(inputs, name, input.Expr, input.value)
		}
	}
	return inputs, nil
}

func (c *Config) assign(inputs Inputs, name string, expr *Expr, value cty.Value) {
	if declaration := c.Root.Variables[name]; declaration != nil {
		inputs[name] = Input{Expr: expr, Sensitive: inputs[name].Sensitive, value: conform(value, declaration)}
	}
}

// ReadVarFile returns the declared variables that one file sets.
func (c *Config) ReadVarFile(name string) (Inputs, error) {
	file, err := c.own.parse(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the variable file: %w", err)
	}
	attributes, _ := file.Body.JustAttributes()
	inputs := Inputs{}
	for name, attribute := range attributes {
		value, diagnostics := attribute.Expr.Value(nil)
		if diagnostics.HasErrors() {
			value = cty.DynamicVal
		}
		c.assign(inputs, name, &Expr{attribute.Expr, file}, value)
	}
	return inputs, nil
}

// Planned returns inputs with the plan's own value, as from outside the files,
// for each variable on which the two disagree. A variable that has no value
// anywhere is from outside too.
func (c *Config) Planned(inputs Inputs, planned map[string]plan.Variable) Inputs {
	checked := maps.Clone(inputs)
	for name, input := range inputs {
		value := input.value
		if variable, listed := planned[name]; listed {
			value = conformText(toCty(variable.Value), c.Root.Variables[name])
		}
		if !fromCty(value).Equal(input.Value()) {
			checked[name] = Input{Outside: true, Sensitive: input.Sensitive, value: value}
		}
	}
	return checked
}

// Holding returns in with the values that other has from outside the files, so
// that they cannot pass for edits.
func (in Inputs) Holding(other Inputs) Inputs {
	held := maps.Clone(in)
	for name, input := range other {
		if input.Outside {
			held[name] = input
		}
	}
	return held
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
		if expr, diagnostics := hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos); !diagnostics.HasErrors() {
			value, _ = expr.Value(nil)
		}
	}
	return conform(value, declaration)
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
	if defaults != nil {
		value = defaults.Apply(value)
	}
	converted, err := convert.Convert(value, want)
	if err != nil {
		return cty.DynamicVal.WithMarks(marksOf(value)).Mark(opaque)
	}
	return converted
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
