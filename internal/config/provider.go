package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Provider evaluates the provider block that the instance uses, as one object.
func (i *Instance) Provider() (Argument, *Block) {
	if i.Block == nil {
		return Argument{}, nil
	}
	name, _, _ := strings.Cut(i.Address.Type, "_")
	if expr := i.Block.Arguments["provider"]; expr != nil {
		name = dottedName(expr.Expression)
	}
	for s := i.scope; s != nil; s = s.parent {
		if block := s.module.Providers[name]; block != nil && len(block.names()) > len(aliasOnly(block)) {
			object := s.objectOf(block, nil)
			return Argument{Value: fromCty(object), Reads: readsOf(object)}, block
		}
		if s.call != nil && s.call.Arguments["providers"] != nil {
			name = passedAs(s.call.Arguments["providers"], name)
		}
	}
	return Argument{}, nil
}

// aliasOnly lists the names that an empty proxy block may have.
func aliasOnly(block *Block) []string {
	return slices.DeleteFunc(block.names(), func(name string) bool { return name != "alias" && name != "version" })
}

func passedAs(providers *Expr, name string) string {
	pairs, _ := hcl.ExprMap(providers.Expression)
	for _, pair := range pairs {
		if dottedName(pair.Key) == name {
			return dottedName(pair.Value)
		}
	}
	return name
}
