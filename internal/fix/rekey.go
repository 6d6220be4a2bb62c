package fix

import (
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

// rekey keys the instances by their items.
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
		if giver := s.giverOf(t.Judgement); giver != "" && t.Change.Action != plan.Delete {
			source[one.step(t.Change.Address)], given[one.step(giver)] = one.step(giver), true
		}
	}
	first := blocks[0]
	keying, err := s.keyingOf(first, targets)
	if err != nil {
		return c.attempt(nil, err)
	}
	edits := keying.rewrite(s.Now.Config.Module(first.module.Key()), blocks)
	c.KeepsIndexes = slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Text == keying.index() })
	for _, one := range blocks {
		for i, key := range keying.keys {
			from, takes := source[plan.IndexKey(i)]
			if !takes {
				from = plan.IndexKey(i)
			}
			staysInPlace := !given[from] && s.exists(one.module.Prefix()+one.name+from.String())
			if takes || staysInPlace {
				edits = append(edits, s.appendBlock(one.block, one.module, movedWhy, Move{one.name + from.String(), one.name + plan.NameKey(key).String()}.block()))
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

// filter spells the clause of a for expression that stands for a block's condition.
func (c counted) filter() string {
	if c.condition == "" {
		return ""
	}
	return " if " + c.condition
}
