package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// respell makes a computed expression, whose value is now, give want, and keeps
// all that it reads.
func respell(expr config.Expr, now, want plan.Value, why string) ([]Edit, error) {
	if expr.File.IsJSON() {
		return nil, errComputed
	}
	if now.Kind() == plan.KindList {
		return reorderItems(expr, now, want, why)
	}
	if call, ok := expr.Expression.(*hclsyntax.FunctionCallExpr); ok && call.Name == "jsonencode" && len(call.Args) == 1 {
		has, _ := planjson.ParseValue([]byte(now.Text()))
		wanted, _ := planjson.ParseValue([]byte(want.Text()))
		if edits, err := respellInside(config.Expr{Expression: call.Args[0], File: expr.File}, has, wanted, why); err != nil || edits != nil {
			return edits, err
		}
	}
	text, ok := respelled(expr, now, want)
	if !ok {
		return nil, errComputed
	}
	return rewrite(expr, text, why), nil
}

func respelled(expr config.Expr, nowValue, wantValue plan.Value) (string, bool) {
	text, now, want := expr.Text(), nowValue.Text(), wantValue.Text()
	if nowValue.Kind() != plan.KindString || wantValue.Kind() != plan.KindString || now == "" || now == want {
		return "", false
	}
	if strings.HasPrefix(text, "<<") {
		text += "\n"
	}
	switch want {
	case strings.ToLower(now):
		return "lower(" + text + ")", true
	case strings.ToUpper(now):
		return "upper(" + text + ")", true
	case strings.TrimSpace(now):
		return "trimspace(" + text + ")", true
	}
	if rest, ok := strings.CutPrefix(now, want); ok {
		return "trimsuffix(" + text + ", " + plan.Quote(rest) + ")", true
	}
	if rest, ok := strings.CutSuffix(now, want); ok {
		return "trimprefix(" + text + ", " + plan.Quote(rest) + ")", true
	}
	prefix, suffix, ok := strings.Cut(want, now)
	if _, isTemplate := expr.Expression.(*hclsyntax.TemplateExpr); isTemplate && text[0] == '"' {
		text = text[1 : len(text)-1]
	} else {
		text = "${" + text + "}"
	}
	// A final $ or % would join the interpolation that follows it.
	ok = ok && !strings.HasSuffix(prefix, "$") && !strings.HasSuffix(prefix, "%") && !strings.HasPrefix(suffix, "{")
	return strings.TrimSuffix(plan.Quote(prefix), `"`) + text + plan.Quote(suffix)[1:], ok
}

// reorderItems moves the items of a list that is written out.
func reorderItems(expr config.Expr, now, want plan.Value, why string) ([]Edit, error) {
	items, _ := hcl.ExprList(expr.Expression)
	if len(items) != len(now.Items()) || len(items) != len(want.Items()) {
		return nil, errComputed
	}
	edits := explain(expr.File, expr.Range(), why)
	for i, item := range items {
		from := slices.IndexFunc(now.Items(), want.Items()[i].Equal)
		if from < 0 {
			return nil, errComputed
		}
		edits = append(edits, replace(expr.File, item.Range(), config.Expr{Expression: items[from], File: expr.File}.Text()))
	}
	return edits, nil
}

// respellInside edits only the parts of a written-out document that differ.
func respellInside(expr config.Expr, now, want plan.Value, why string) (edits []Edit, err error) {
	items, _ := hcl.ExprList(expr.Expression)
	_, isObject := expr.Expression.(*hclsyntax.ObjectConsExpr)
	inside := func(part hcl.Expression, step plan.Step) {
		var more []Edit
		at, failure := plan.Path{step}, errComputed
		if part != nil {
			more, failure = respellInside(config.Expr{Expression: part, File: expr.File}, now.At(at), want.At(at), why)
		} else if now.At(at).IsNull() {
			more, failure = setInside(expr, at, want.At(at), why)
		}
		edits, err = append(edits, more...), cmp.Or(err, failure)
	}
	switch {
	case now.Equal(want):
	case want.IsNull():
		err = errComputed
	case isObject && want.Kind() == plan.KindObject:
		for _, key := range plan.UnionKeys(now, want) {
			if !now.Field(key).Equal(want.Field(key)) {
				inside(field(expr.Expression, key), plan.Attr(key))
			}
		}
	case want.IsBlocks() && len(items) == len(want.Items()):
		for i, item := range items {
			inside(item, plan.Index(i))
		}
	case isLiteral(expr.Expression):
		return setLiteral(expr, want, why)
	default:
		return respell(expr, now, want, why)
	}
	return edits, err
}
