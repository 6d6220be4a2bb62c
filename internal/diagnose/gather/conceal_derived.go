package gather

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// noteDerivedSecrets takes for a secret each argument behind the plan's changes that is
// computed from a secret's digest, over any number of hops: a short secret can be guessed
// from it. It reports whether there was one.
func (c concealer) noteDerivedSecrets() (found bool) {
	if !c.secrets.HasDigestBesideSecret() {
		return false
	}
	world, seen := c.Worlds.At(config.Refreshed), map[plan.Address]bool{}
	var visit func(address plan.Address)
	visit = func(address plan.Address) {
		parsed, ok := address.Parse()
		if !ok || seen[address] {
			return
		}
		seen[address] = true
		instance := c.Now.Instance(parsed)
		for _, name := range instance.Names() {
			argument := instance.Argument(plan.Path{plan.Attr(name)})
			for _, read := range argument.Reads.Of(config.ReadsObject) {
				visit(read.Address)
				values, _ := world.Object(read.Address)
				if c.secrets.IsDigest(values.Field(read.Name).Text()) && argument.Value.Kind() == plan.KindString {
					c.secrets.AddValue(argument.Value)
					found = true
				}
			}
		}
	}
	for _, change := range c.Plan.Changes {
		visit(change.Address.Canonical())
	}
	return found
}
