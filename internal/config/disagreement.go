package config

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// Disagreement names one thing in which c differs from the configuration that
// the outline was made from. It returns "" if there is none.
func (c *Config) Disagreement(outline *plan.Outline) string {
	m := matcher{config: c, checked: map[[2]any]bool{}}
	return m.module("", outline)
}

type matcher struct {
	config  *Config
	checked map[[2]any]bool
}

func (m *matcher) module(key string, outline *plan.Outline) string {
	module := m.config.modules[key]
	if module == nil || outline == nil {
		return ""
	}
	prefix := ""
	if key != "" {
		prefix = plan.CallAddress(key) + "."
	}
	for name := range module.Resources {
		if outline.Resources[name] == nil {
			return prefix + name + " is not in the plan's configuration"
		}
	}
	for name, resource := range outline.Resources {
		block := module.Resources[name]
		switch {
		case strings.HasPrefix(name, "ephemeral."), block == nil && strings.HasPrefix(name, "data."):
			// Neither these nor the data sources of check blocks are loaded.
		case block == nil:
			return prefix + name + " is not in the folder"
		case !m.checked[[2]any{block, resource}]:
			m.checked[[2]any{block, resource}] = true
			if argument := differingArgument(block, resource.Arguments); argument != "" {
				return argument + " of " + prefix + name + " differs"
			}
		}
	}
	for name, call := range outline.Calls {
		if module.Calls[name] == nil {
			return prefix + "module." + name + " is not in the folder"
		}
		if argument := differingArgument(module.Calls[name], call.Arguments); argument != "" {
			return argument + " of " + prefix + "module." + name + " differs"
		}
		if found := m.module(childKey(key, name), call.Module); found != "" {
			return found
		}
	}
	return ""
}

// differingArgument compares the top-level scalar constants.
func differingArgument(block *Block, arguments map[string]plan.Expression) string {
	for name, expression := range arguments {
		if expression.Constant == nil || !expression.Constant.IsScalar() {
			continue
		}
		expr := block.Arguments[name]
		if expr == nil {
			return name
		}
		value, diagnostics := expr.Value(nil)
		written := fromCty(value)
		if !diagnostics.HasErrors() && !written.Equal(*expression.Constant) && !textfile.Same(written.Text(), expression.Constant.Text()) {
			return name
		}
	}
	return ""
}
