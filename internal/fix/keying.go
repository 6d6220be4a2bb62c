package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// keying tells the items of a list apart.
type keying struct {
	list string
	// field is empty when the items are their own keys.
	field string
	keys  []string
	// plain means that the items are strings.
	plain bool
}

// keyingOf takes only keys of which the plan shows some already. An item's other
// fields may hold a secret that nothing marks, and a key ends up in every address.
func (s *Situation) keyingOf(c counted, targets []Target) (keying, error) {
	items := s.Now.Evaluate(c.module, c.list.Expression).Items()
	fields := []string{""}
	if len(items) > 0 {
		fields = slices.Concat(fields, []string{"name", "key", "id"}, items[0].Keys())
	}
	for _, name := range fields {
		k := keying{list: c.list.Text(), field: name, plain: name == ""}
		for _, item := range items {
			if name != "" {
				item = item.Field(name)
			}
			if item.IsScalar() && !slices.Contains(k.keys, item.Text()) && !s.IsSecret(item.Text()) {
				k.keys, k.plain = append(k.keys, item.Text()), k.plain && item.Kind() == plan.KindString
			}
		}
		if len(k.keys) == len(items) && len(items) > 0 && showsAny(targets, k.keys) {
			return k, nil
		}
	}
	return keying{}, errors.New("the items of the list have nothing that tells them apart and is known to be no secret")
}

func showsAny(targets []Target, keys []string) bool {
	for _, t := range targets[:min(len(targets), sampledTargets)] {
		for shown := range t.Change.After.Scalars() {
			text := strings.ToLower(shown.Text())
			if slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, strings.ToLower(key)) }) {
				return true
			}
		}
	}
	return false
}

// sampledTargets keeps showsAny linear in the length of a list.
const sampledTargets = 20

// keyOf spells the key of the item that an expression gives.
func (k keying) keyOf(item string) string {
	if k.field == "" {
		return item
	}
	return item + strings.TrimPrefix(plan.Path{plan.Attr("_"), plan.Attr(k.field)}.String(), "_")
}

// index spells what stands for count.index.
func (k keying) index() string { return "index(" + k.list + ", each.value)" }

func (k keying) forEach(c counted) string {
	if k.plain && c.condition == "" {
		return "toset(" + k.list + ")"
	}
	return fmt.Sprintf("{ for item in %s : %s => item%s }", k.list, k.keyOf("item"), c.filter())
}

// rewrite turns the blocks' counts into for_each, and keeps what every
// expression in the module means.
func (k keying) rewrite(module *config.Module, blocks []counted) (edits []Edit) {
	for _, one := range blocks {
		if count := one.block.Syntax.Body.Attributes["count"]; count != nil {
			edits = append(edits, explain(one.block.File, count.SrcRange, "Keyed by item, so that a change to the list does not shift the others (planblame)")...)
			edits = append(edits, replace(one.block.File, count.SrcRange, "for_each = "+k.forEach(one)))
		}
	}
	for _, file := range module.Files {
		body, native := file.Body.(*hclsyntax.Body)
		if !native {
			continue
		}
		for _, block := range body.Blocks {
			if !slices.Contains([]string{"moved", "import", "removed"}, block.Type) {
				rekeyed := slices.ContainsFunc(blocks, func(one counted) bool { return one.block.Syntax == block })
				edits = append(edits, k.rewriteBlock(file, block, rekeyed, blocks)...)
			}
		}
	}
	return edits
}

func (k keying) rewriteBlock(file *config.File, block *hclsyntax.Block, rekeyed bool, blocks []counted) (edits []Edit) {
	text := func(r hcl.Range) string { return string(r.SliceBytes(file.Source)) }
	named := func(name string) int {
		return slices.IndexFunc(blocks, func(one counted) bool { return one.name == name })
	}
	var done []hcl.Range
	if dependsOn := block.Body.Attributes["depends_on"]; dependsOn != nil {
		done = append(done, dependsOn.SrcRange)
	}
	if count := block.Body.Attributes["count"]; count != nil && rekeyed {
		done = append(done, count.SrcRange)
	}
	set := func(r hcl.Range, to string) {
		if !slices.ContainsFunc(done, r.Overlaps) {
			done, edits = append(done, r), append(edits, replace(file, r, to))
		}
	}
	_ = hclsyntax.VisitAll(block.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.IndexExpr:
			switch collection := text(node.Collection.Range()); {
			case !rekeyed || text(node.Key.Range()) != "count.index":
			case collection == k.list:
				set(hcl.RangeBetween(node.Collection.Range(), node.BracketRange), "each.value")
			case named(collection) >= 0:
				set(hcl.RangeBetween(node.Collection.Range(), node.BracketRange), collection+"[each.key]")
			}
		case *hclsyntax.FunctionCallExpr:
			if rekeyed && node.Name == "element" && len(node.Args) == 2 && text(node.Args[0].Range()) == k.list && text(node.Args[1].Range()) == "count.index" {
				set(node.Range(), "each.value")
			}
		case *hclsyntax.ScopeTraversalExpr:
			if len(node.Traversal) < 2 {
				break
			}
			head := hcl.RangeBetween(node.Traversal[0].SourceRange(), node.Traversal[1].SourceRange())
			if name := text(head); rekeyed && name == "count.index" {
				set(head, k.index())
			} else if at := named(name); at >= 0 {
				set(head, fmt.Sprintf("[for item in %s : %s[%s]%s]", k.list, name, k.keyOf("item"), blocks[at].filter()))
			}
		}
		return nil
	})
	return edits
}
