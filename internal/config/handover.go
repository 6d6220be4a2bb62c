package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/plan"
)

// Handover is a moved or removed block. Its addresses start at the root module,
// and have no keys for the calls around the block.
type Handover struct {
	// To is empty in a removed block.
	From, To plan.Address
	// Keeps means that the block is there to keep an object from being destroyed.
	Keeps bool
	Block *Block
}

// Handovers lists the moved and removed blocks of every module.
func (c *Config) Handovers() (found []Handover) {
	for _, key := range slices.Sorted(maps.Keys(c.modules)) {
		if c.modules[key] == nil {
			continue
		}
		for _, block := range c.modules[key].Handovers {
			found = append(found, Handover{
				From:  addressIn(key, block.Arguments["from"]),
				To:    addressIn(key, block.Arguments["to"]),
				Keeps: block.Type == "moved" || block.First("lifecycle").Arguments["destroy"].constant() == "false",
				Block: block,
			})
		}
	}
	return found
}

func addressIn(moduleKey string, expr *Expr) plan.Address {
	if expr == nil {
		return ""
	}
	address := ""
	if moduleKey != "" {
		address = "." + plan.CallAddress(moduleKey)
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr.Expression)
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address += "." + step.Name
		case hcl.TraverseAttr:
			address += "." + step.Name
		case hcl.TraverseIndex:
			address += "[" + fromCty(step.Key).String() + "]"
		}
	}
	return plan.Address(address[min(1, len(address)):])
}
