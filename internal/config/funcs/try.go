package funcs

import (
	"errors"

	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// addTryFunctions does not take HCL's try and can, which drop the marks of an unknown.
func addTryFunctions(table Table, host Host) {
	attempt := func(argument cty.Value) (cty.Value, bool) {
		closure := customdecode.ExpressionClosureFromVal(argument)
		return host.Attempt(closure.Expression, closure.EvalContext)
	}
	table["try"] = ofExpressions(func(arguments []cty.Value) (cty.Value, error) {
		var passed []cty.Value
		undecided := false
		for _, argument := range arguments {
			value, ok := attempt(argument)
			if ok && value.IsWhollyKnown() {
				if !undecided {
					return value.WithMarks(deepMarks(passed...)), nil
				}
				return cty.DynamicVal.WithMarks(deepMarks(value), deepMarks(passed...)), nil
			}
			passed, undecided = append(passed, value), undecided || ok
		}
		if !undecided {
			return cty.NilVal, errors.New("no expression succeeded")
		}
		return cty.DynamicVal.WithMarks(deepMarks(passed...)), nil
	})
	table["can"] = ofExpressions(func(arguments []cty.Value) (cty.Value, error) {
		value, ok := attempt(arguments[0])
		if ok && !value.IsWhollyKnown() {
			return cty.UnknownVal(cty.Bool).WithMarks(deepMarks(value)), nil
		}
		return cty.BoolVal(ok).WithMarks(deepMarks(value)), nil
	})
}

func ofExpressions(impl func([]cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: customdecode.ExpressionClosureType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return impl(arguments) },
	})
}

func deepMarks(values ...cty.Value) cty.ValueMarks {
	_, marks := cty.TupleVal(values).UnmarkDeep()
	return marks
}
