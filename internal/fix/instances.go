package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

var errShared = errors.New("the block also serves instances that have another value")

// pinByInstance gives some instances of a block their own values, and leaves the
// others as they are: by key, or through a new input of the module.
func (s *Situation) pinByInstance(settings []setting, why string) ([]Edit, error) {
	first := settings[0]
	inOtherModule := func(other *config.Instance) bool {
		return !slices.Equal(other.Address.Module, first.instance.Address.Module)
	}
	if slices.ContainsFunc(s.sharing(first.instance), inOtherModule) {
		return s.pinByInput(settings, why)
	}
	values := map[plan.Key]plan.Value{}
	for _, one := range settings {
		values[one.instance.Address.Key] = one.value
	}
	return wrapArgument(first, why, func(original string) string { return byKey(values, original) })
}

// pinByInput gives the module a new input, which changes nothing for a call that does not pass it.
func (s *Situation) pinByInput(settings []setting, why string) ([]Edit, error) {
	first := settings[0]
	module, name := first.instance.Address.Module, first.instance.Address.Name+"_"+first.path.LastName()
	if first.instance.Downloaded() || len(module) == 0 || s.Now.Config.Module(module.Key()).Variables[name] != nil {
		return nil, errShared
	}
	inside, err := wrapArgument(first, why, func(original string) string {
		if original == "null" {
			return "var." + name
		}
		return fmt.Sprintf("var.%s != null ? var.%[1]s : %s", name, original)
	})
	if err != nil {
		return nil, err
	}
	variable := fmt.Sprintf("%s\nvariable %q {\n  default = null\n}\n", commentLine(why), name)
	inside = append(inside, Edit{File: inside[0].File, Start: atEnd, End: atEnd, Text: variable})
	for i := range inside {
		inside[i].neutral = true
	}
	passed, err := s.passInput(settings, name, why)
	return append(passed, inside...), err
}

// wrapArgument sets an argument to what wrap makes of its expression, or of null.
func wrapArgument(one setting, why string, wrap func(original string) string) ([]Edit, error) {
	block, rest, expr := one.instance.Written(one.path)
	switch {
	case block.Syntax == nil, len(rest) != 1, one.value.IsBlocks(), expr != nil && expr.File.IsJSON():
		return nil, errShared
	case expr == nil:
		return addMember(block, rest.Root(), rest.Root()+" = "+wrap("null"), why), nil
	}
	return rewrite(*expr, wrap(operand(*expr)), why), nil
}

// passInput has each module call pass the value for its instances.
func (s *Situation) passInput(settings []setting, name, why string) (edits []Edit, err error) {
	var calls []*config.Block
	values := map[*config.Block]map[plan.Key]plan.Value{}
	for _, one := range settings {
		module := one.instance.Address.Module
		parent, last := module[:len(module)-1], module[len(module)-1]
		call := s.Now.Config.Module(parent.Key()).Calls[last.Name]
		if values[call] == nil {
			calls, values[call] = append(calls, call), map[plan.Key]plan.Value{}
		}
		earlier, given := values[call][last.Key]
		conflicts := given && !earlier.Equal(one.value)
		if call.Syntax == nil || conflicts {
			return nil, errShared
		}
		values[call][last.Key] = one.value
	}
	for _, call := range calls {
		edits = append(edits, addMember(call, name, name+" = "+byKey(values[call], "null"), why)...)
	}
	return edits, nil
}

// byKey spells an expression that gives each key its value, and the rest otherwise.
func byKey(values map[plan.Key]plan.Value, otherwise string) string {
	if value, single := values[""]; single {
		return value.String()
	}
	selector, fields := "each.key", map[string]plan.Value{}
	for key, value := range values {
		if _, isIndex := key.Index(); isIndex {
			selector = "count.index"
		}
		fields[key.Name()] = value
	}
	return fmt.Sprintf("lookup(%s, %s, %s)", plan.Object(fields), selector, otherwise)
}

// operand spells an expression so that it can stand inside another.
func operand(expr config.Expr) string {
	text := expr.Text()
	if _, isConditional := expr.Expression.(*hclsyntax.ConditionalExpr); isConditional {
		return "(" + text + ")"
	}
	if strings.HasPrefix(text, "<<") {
		return "(" + text + "\n)"
	}
	return text
}
