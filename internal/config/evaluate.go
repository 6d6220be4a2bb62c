package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/plan"
)

// Evaluate evaluates an expression in a module instance, outside any block. The
// value has no sensitive marks: never show it.
func (e *Evaluator) Evaluate(module plan.ModulePath, expr hcl.Expression) plan.Value {
	s := e.root
	for _, step := range module {
		if s.module.Calls[step.Name] == nil {
			return plan.Unknown()
		}
		if s = s.child(step); s.module == nil {
			return plan.Unknown()
		}
	}
	return fromCty(s.eval(expr, nil))
}
