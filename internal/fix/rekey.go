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

// counted is a resource or module call with an instance for each item of a list.
type counted struct {
	module plan.ModulePath
	block  *config.Block
	// name is how its module refers to it, and list what count is the length of.
	name string
	list config.Expr
	// condition is set for a count of the form "condition ? length(list) : 0".
	condition string
}

func (c counted) key() string { return c.module.Key() + " " + c.list.Text() }

// step returns the key that an address has at the counted block.
func (c counted) step(address plan.Address) plan.Key {
	instance, _ := address.Parse()
	if len(instance.Module) > len(c.module) {
		return instance.Module[len(c.module)].Key
	}
	return instance.Key
}

// countedOn returns the innermost block on the way to an address that is counted by a list.
func (s *Situation) countedOn(address plan.Address) (counted, bool) {
	instance, _ := address.Parse()
	for depth := len(instance.Module); depth >= 0; depth-- {
		c := counted{module: instance.Module[:depth], name: instance.Resource()}
		module := s.Now.Config.Module(c.module.Key())
		if module == nil {
			continue
		}
		if c.block = module.Resources[c.name]; depth < len(instance.Module) {
			c.name, c.block = "module."+instance.Module[depth].Name, module.Calls[instance.Module[depth].Name]
		}
		if _, numbered := c.step(address).Index(); !numbered || c.block == nil || c.block.Syntax == nil || c.block.Arguments["count"] == nil {
			continue
		}
		count := *c.block.Arguments["count"]
		spelled := func(part hcl.Expression) string { return config.Expr{Expression: part, File: count.File}.Text() }
		if choice, ok := count.Expression.(*hclsyntax.ConditionalExpr); ok && spelled(choice.FalseResult) == "0" {
			c.condition, count.Expression = spelled(choice.Condition), choice.TrueResult
		}
		if call, ok := count.Expression.(*hclsyntax.FunctionCallExpr); ok && call.Name == "length" && len(call.Args) == 1 {
			c.list = config.Expr{Expression: call.Args[0], File: count.File}
			return c, true
		}
	}
	return counted{}, false
}

// shiftedList returns the list whose items moved, if the target is part of a shift.
func (s *Situation) shiftedList(t Target, all []Target) (counted, bool) {
	list, ok := s.countedOn(t.Change.Address)
	return list, ok && slices.ContainsFunc(all, func(other Target) bool {
		if other.Other == "" || other.Change.Before.IsNull() || other.Change.After.IsNull() {
			return false
		}
		its, ok := s.countedOn(other.Change.Address)
		return ok && its.key() == list.key()
	})
}

// rekey keys the instances by their items. Moved blocks alone cannot shift
// indexes: the engine reads 2 to 1 and 1 to 0 as one object's history.
func (s *Situation) rekey(targets []Target) *Candidate {
	c := &Candidate{Summary: "key the instances with for_each, and add moved blocks", Moves: true}
	var blocks []counted
	// source gives the old index of the object that belongs at each index.
	source, given := map[plan.Key]plan.Key{}, map[plan.Key]bool{}
	for _, t := range targets {
		one, _ := s.countedOn(t.Change.Address)
		if !slices.ContainsFunc(blocks, func(other counted) bool { return other.block == one.block }) {
			blocks = append(blocks, one)
		}
		if t.Other != "" && t.Change.Action != plan.Delete {
			source[one.step(t.Change.Address)], given[one.step(t.Other)] = one.step(t.Other), true
		}
	}
	first := blocks[0]
	keying, err := s.keyingOf(first)
	if err != nil {
		return c.attempt(nil, err)
	}
	edits := keying.rewrite(s.Now.Config.Module(first.module.Key()), blocks)
	for _, one := range blocks {
		for i, key := range keying.keys {
			from, takes := source[plan.IndexKey(i)]
			if !takes {
				from = plan.IndexKey(i)
			}
			if takes || !given[from] && s.exists(one.module.Prefix()+one.name+from.String()) {
				edits = append(edits, s.movedBeside(one.block, one.module, move{one.name + from.String(), one.name + plan.NameKey(key).String()}))
			}
		}
	}
	return c.attempt(edits, nil)
}

// exists reports whether the state has an object at or below an address.
func (s *Situation) exists(prefix string) bool {
	if s.Plan.State != nil {
		for address := range s.Plan.State.Objects {
			if strings.HasPrefix(string(address), prefix) {
				return true
			}
		}
	}
	return false
}

// keying tells the items of a list apart.
type keying struct {
	list string
	// field is empty when the items are their own keys.
	field string
	keys  []string
	// plain means that the items are strings.
	plain bool
}

func (s *Situation) keyingOf(c counted) (keying, error) {
	if !s.owns(c.module) {
		return keying{}, errors.New("the count is in a downloaded module; put new items at the end of the list, or move the objects with `state mv`")
	}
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
		if len(k.keys) == len(items) && len(items) > 0 {
			return k, nil
		}
	}
	return keying{}, errors.New("the items of the list have nothing that tells them apart")
}

// keyOf spells the key of the item that an expression gives.
func (k keying) keyOf(item string) string {
	if k.field == "" {
		return item
	}
	return item + strings.TrimPrefix(plan.Path{plan.Attr("_"), plan.Attr(k.field)}.String(), "_")
}

// filter spells the clause of a for expression that stands for a block's condition.
func (c counted) filter() string {
	if c.condition == "" {
		return ""
	}
	return " if " + c.condition
}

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
				set(head, "index("+k.list+", each.value)")
			} else if at := named(name); at >= 0 {
				set(head, fmt.Sprintf("[for item in %s : %s[%s]%s]", k.list, name, k.keyOf("item"), blocks[at].filter()))
			}
		}
		return nil
	})
	return edits
}
