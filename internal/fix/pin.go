package fix

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Why a value cannot be pinned.
var (
	errSecret     = errors.New("the value is a secret, and a secret is never written into a file")
	errEmpty      = errors.New("the object has no value there, and an empty one that stands for absent breaks on other provider versions")
	errComputed   = errors.New("the configuration computes the value, and a literal would cut it off from what it reads")
	errNoPlace    = errors.New("there is no place in the configuration for the value")
	errDownloaded = errors.New("it is in a downloaded module, and no input reaches it")
)

// Pin returns the edits that set path to value where the user would: at the
// literal, local, variable file entry or module input that the argument comes
// from, or else as a new argument. why becomes the comment. The error says, as a
// clause, why it cannot be done.
//
// A block serves all its instances. Apply counts equal edits once, and returns
// ErrConflict when two instances want different values in one place.
func Pin(instance *config.Instance, path plan.Path, value plan.Value, why string) ([]Edit, error) {
	if err := pinnable(value); err != nil {
		return nil, err
	}
	edits, err := pinAtOrigin(instance, path, value, why)
	switch {
	case err == nil:
		return edits, nil
	case instance.Downloaded():
		return nil, errDownloaded
	}
	return pinInBlock(instance, path, value, why)
}

func pinnable(value plan.Value) error {
	switch {
	case value.Has(plan.KindSensitive):
		return errSecret
	case value.IsEmpty(), value.Has(plan.KindUnknown):
		return errEmpty
	}
	return nil
}

// pinAtOrigin edits the last place of the user's that the value passes.
func pinAtOrigin(instance *config.Instance, path plan.Path, value plan.Value, why string) ([]Edit, error) {
	for _, origin := range slices.Backward(instance.Origins(path)) {
		switch {
		case origin.Call != nil && !origin.CallDownloaded:
			whole, ok := wrapped(origin.Rest, value)
			if ok && losesNothing(origin) {
				return addArgument(origin.Call, origin.Input, whole, why)
			}
		case origin.Call == nil && origin.Input != "" && origin.Downloaded && hasInputs(instance):
			if whole, ok := wrapped(origin.Rest, value); ok && losesNothing(origin) {
				return setInside(*instance.Config().Unit.OwnInputs, plan.Path{plan.Attr(origin.Input)}, whole, why)
			}
		case origin.Downloaded, origin.Expr.File == nil:
		default:
			if edits, err := setInside(origin.Expr, origin.Rest, value, why); err == nil {
				return edits, nil
			}
			if len(origin.Rest) == 0 {
				return respell(origin.Expr, instance.Argument(path).Value, value, why)
			}
		}
	}
	return nil, errNoPlace
}

func hasInputs(instance *config.Instance) bool {
	unit := instance.Config().Unit
	return unit != nil && unit.OwnInputs != nil
}

// losesNothing reports whether a new argument can stand for an input's default: it gives all of it, or that is empty.
func losesNothing(origin config.Origin) bool {
	return len(origin.Rest) == 0 || isEmptyLiteral(origin.Expr)
}

func isEmptyLiteral(expr config.Expr) bool {
	switch value, diagnostics := expr.Value(nil); {
	case diagnostics.HasErrors():
		return false
	case value.IsNull():
		return true
	default:
		return value.CanIterateElements() && value.LengthInt() == 0
	}
}

// pinInBlock edits the instance's own block, whoever owns it.
func pinInBlock(instance *config.Instance, path plan.Path, value plan.Value, why string) ([]Edit, error) {
	block, rest, expr := instance.Written(path)
	switch {
	case block == nil || block.File == nil || len(rest) == 0:
		return nil, errNoPlace
	case expr != nil:
		edits, err := setInside(*expr, rest[1:], value, why)
		if err != nil && len(rest) == 1 {
			return respell(*expr, instance.Argument(path).Value, value, why)
		}
		return edits, err
	case !instance.Argument(path[:len(path)-len(rest)+1]).Value.IsNull():
		// There are blocks of that name, and the value is not inside one.
		added := addedBlocks(instance.Argument(path).Value, value)
		if added == nil || len(rest) > 1 || block.Syntax == nil {
			return nil, errNoPlace
		}
		return addMember(block, rest.Root(), memberText(rest.Root(), plan.List(added...)), why), nil
	case block.Syntax == nil:
		return setInJSON(block, rest, value, why)
	}
	whole, ok := wrapped(rest[1:], value)
	if !ok {
		return nil, errNoPlace
	}
	return addMember(block, rest.Root(), memberText(rest.Root(), whole), why), nil
}

// addedBlocks returns the blocks that a value has beyond the written ones, or nil if it lacks one of those.
func addedBlocks(written, value plan.Value) []plan.Value {
	if !written.IsBlocks() || !value.IsBlocks() {
		return nil
	}
	added := slices.Clone(value.Items())
	for _, block := range written.Items() {
		at := slices.IndexFunc(added, func(other plan.Value) bool { return likeness.Fits(block, other) })
		if at < 0 {
			return nil
		}
		added = slices.Delete(added, at, at+1)
	}
	if len(added) == 0 {
		return nil
	}
	return added
}

func addArgument(block *config.Block, name string, value plan.Value, why string) ([]Edit, error) {
	if block.Syntax == nil {
		return setInJSON(block, plan.Path{plan.Attr(name)}, value, why)
	}
	return addMember(block, name, name+" = "+value.String(), why), nil
}

// setInside sets the value at path inside an expression that is written out.
func setInside(expr config.Expr, path plan.Path, value plan.Value, why string) ([]Edit, error) {
	if len(path) == 0 {
		return setLiteral(expr, value, why)
	}
	step, rest := path[0], path[1:]
	items, _ := hcl.ExprList(expr.Expression)
	pairs, notObject := hcl.ExprMap(expr.Expression)
	switch inner := field(expr.Expression, step.Name); {
	case step.IsIndex && step.Index < len(items):
		return setInside(config.Expr{Expression: items[step.Index], File: expr.File}, rest, value, why)
	case step == plan.Index(0) && expr.File.IsJSON() && !notObject.HasErrors():
		// JSON may spell a single block without the array.
		return setInside(expr, rest, value, why)
	case !step.IsIndex && inner != nil:
		return setInside(config.Expr{Expression: inner, File: expr.File}, rest, value, why)
	case step.IsIndex || notObject.HasErrors():
		return nil, errComputed
	}
	whole, ok := wrapped(rest, value)
	if !ok {
		return nil, errNoPlace
	}
	text := plan.QuoteKey(step.Name) + " = " + whole.String()
	if expr.File.IsJSON() {
		text = spell(expr.File, plan.String(step.Name)) + ": " + spell(expr.File, whole)
	}
	return append(explain(expr.File, expr.Range(), why), addItem(expr, len(pairs) == 0, step.Name, text)), nil
}

func setLiteral(expr config.Expr, value plan.Value, why string) ([]Edit, error) {
	items, _ := hcl.ExprList(expr.Expression)
	switch {
	case !isLiteral(expr.Expression):
		return nil, errComputed
	case strings.HasPrefix(expr.Text(), "<<") && strings.HasSuffix(value.Text(), "\n"):
		return rewrite(expr, refilled(expr.Text(), value.Text()), why), nil
	case len(items) == 0 || len(items) != len(value.Items()) || value.Kind() != plan.KindList:
		return rewrite(expr, spell(expr.File, typedLike(expr, value)), why), nil
	}
	// Item by item, the list's layout survives.
	edits := explain(expr.File, expr.Range(), why)
	for i, item := range items {
		edits = append(edits, replace(expr.File, item.Range(), spell(expr.File, value.Items()[i])))
	}
	return edits, nil
}

// refilled returns a heredoc with another text, under its own markers and indentation.
func refilled(heredoc, text string) string {
	lines := strings.Split(strings.ReplaceAll(heredoc, "\r", ""), "\n")
	indent := ""
	if strings.HasPrefix(heredoc, "<<-") {
		indent = lines[1][:len(lines[1])-len(strings.TrimLeft(lines[1], " \t"))]
	}
	return lines[0] + "\n" + indented(templateEscaper.Replace(strings.TrimSuffix(text, "\n")), indent) + lines[len(lines)-1]
}

var wholeNumber = regexp.MustCompile(`^(0|-?[1-9]\d*)$`)

// typedLike keeps a number a number, where the provider stores it as a string.
func typedLike(literal config.Expr, value plan.Value) plan.Value {
	if value.Kind() == plan.KindString && wholeNumber.MatchString(literal.Text()) && wholeNumber.MatchString(value.Text()) {
		return plan.Number(value.Text())
	}
	return value
}
