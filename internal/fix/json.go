package fix

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// spell writes a value in the syntax of a file.
func spell(file *config.File, value plan.Value) string {
	if !file.IsJSON() {
		return value.String()
	}
	return jsonText(value, config.IsSource(file.Name))
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// jsonText spells a value as JSON. Strings are templates in a source file, and
// plain in a variable file.
func jsonText(value plan.Value, templates bool) string {
	var parts []string
	switch value.Kind() {
	case plan.KindString:
		text := value.Text()
		if templates {
			text = templateEscaper.Replace(text)
		}
		quoted, _ := jsontext.AppendQuote(nil, text)
		return string(quoted)
	case plan.KindList:
		for _, item := range value.Items() {
			parts = append(parts, jsonText(item, templates))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case plan.KindObject:
		for key, item := range value.Fields() {
			if !item.IsEmpty() {
				parts = append(parts, jsonText(plan.String(key), templates)+": "+jsonText(item, templates))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return value.String()
}

// jsonObject finds the object that spells a top-level block.
func jsonObject(block *config.Block) (config.Expr, bool) {
	attributes, _ := block.File.Body.JustAttributes()
	if attributes[block.Type] == nil {
		return config.Expr{}, false
	}
	found := jsonDescend(attributes[block.Type].Expr, block.Labels)
	return config.Expr{Expression: found, File: block.File}, found != nil
}

// jsonDescend follows keys to an object, through the arrays that may wrap each level.
func jsonDescend(expr hcl.Expression, keys []string) hcl.Expression {
	items, _ := hcl.ExprList(expr)
	for _, item := range items {
		if found := jsonDescend(item, keys); found != nil {
			return found
		}
	}
	if _, diagnostics := hcl.ExprMap(expr); diagnostics.HasErrors() {
		return nil
	}
	if len(keys) == 0 {
		return expr
	}
	if inner := field(expr, keys[0]); inner != nil {
		return jsonDescend(inner, keys[1:])
	}
	return nil
}

// field returns what an object, of either syntax, has under a literal key.
func field(object hcl.Expression, name string) hcl.Expression {
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range slices.Backward(pairs) {
		if key, _ := pair.Key.Value(nil); key.RawEquals(cty.StringVal(name)) {
			return pair.Value
		}
	}
	return nil
}

// setInJSON sets path inside a block that is written in JSON.
func setInJSON(block *config.Block, path plan.Path, value plan.Value, why string) ([]Edit, error) {
	object, ok := jsonObject(block)
	if !ok {
		return nil, errNoPlace
	}
	edits, err := setInside(object, path, value, why)
	return append(explainInJSON(object, why), edits...), err
}

func explainInJSON(object config.Expr, why string) []Edit {
	if field(object.Expression, "//") != nil {
		return nil
	}
	edit := addItem(object, false, "//", `"//": `+jsonText(plan.String(why), false))
	edit.member = ""
	return []Edit{edit}
}
