package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// InvokesOnDestroy reports whether an action_trigger of the block fires when an
// object is destroyed. An event that is not known may.
func (b *Block) InvokesOnDestroy() bool {
	harmless := []string{"before_create", "after_create", "before_update", "after_update"}
	for _, trigger := range b.First("lifecycle").Nested("action_trigger") {
		if trigger.Arguments["events"] == nil {
			continue
		}
		events, _ := hcl.ExprList(trigger.Arguments["events"].Expression)
		if slices.ContainsFunc(events, func(event hcl.Expression) bool { return !slices.Contains(harmless, hcl.ExprAsKeyword(event)) }) {
			return true
		}
	}
	return false
}
