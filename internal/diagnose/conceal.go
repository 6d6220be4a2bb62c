package diagnose

import (
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

// conceal hides the plan's secrets, also those that only the configuration shows
// to be one. It comes before any sentence is made.
func (c *Case) conceal() {
	var instances []*config.Instance
	var changes []*plan.Change
	modules := map[string]bool{}
	for _, change := range c.Plan.Changes {
		address, ok := change.Address.Parse()
		if !ok || change.Before.IsNull() || change.After.IsNull() {
			continue
		}
		if instance := c.Evidence.Now.Instance(address); instance.Block != nil {
			instances, changes = append(instances, instance), append(changes, change)
		}
		for depth := range len(address.Module) + 1 {
			if module := address.Module[:depth]; !modules[module.Prefix()] {
				modules[module.Prefix()] = true
				c.noteNamedSecrets(module)
			}
		}
	}
	c.Secrets.Conceal(c.Plan)
	if c.noteDerivedSecrets() {
		c.Secrets.Conceal(c.Plan)
	}
	for i, change := range changes {
		for _, d := range change.Differences() {
			if c.isMadeOfSecret(instances[i], d.Path) {
				secret.HideAt(change, d.Path)
			}
		}
	}
}

// noteNamedSecrets notes the texts that a module gives a secret's name, as a local
// value or as an input of a call.
func (c *Case) noteNamedSecrets(path plan.ModulePath) {
	module := c.Config().Module(path.Key())
	if module == nil {
		return
	}
	note := func(exprs map[string]*config.Expr) {
		for name, expr := range exprs {
			if !secret.SureName(name) || expr.File == nil {
				continue
			}
			if value := c.Evidence.Now.Evaluate(path, expr.Expression); value.Kind() == plan.KindString {
				c.Secrets.AddValue(value)
			}
		}
	}
	note(module.Locals)
	for _, call := range module.Calls {
		note(call.Arguments)
	}
}

// isMadeOfSecret also follows a provider's computed copy of a free-form argument,
// which has the same paths under another name.
func (c *Case) isMadeOfSecret(instance *config.Instance, path plan.Path) bool {
	if len(path) == 1 || !instance.Argument(path[:1]).Value.IsNull() {
		return c.readsSecret(instance.Argument(path).Reads)
	}
	return slices.ContainsFunc(instance.Names(), func(name string) bool {
		whole := instance.Argument(plan.Path{plan.Attr(name)}).Value
		return whole.Kind() == plan.KindObject && c.readsSecret(instance.Argument(slices.Concat(plan.Path{plan.Attr(name)}, path[1:])).Reads)
	})
}

func (c *Case) readsSecret(reads config.Reads) bool {
	return slices.ContainsFunc(reads, func(read config.Read) bool {
		switch read.Kind { //nolint:exhaustive // the others have no name of their own
		case config.ReadsVariable:
			// A plan with marks has them wherever a sensitive variable went.
			unmarked := c.Plan.Text != nil && c.Evidence.Now.Inputs[read.Name].Sensitive
			return unmarked || secret.SureName(read.Name)
		case config.ReadsObject, config.ReadsEnvironment:
			return secret.SureName(read.Name)
		}
		return false
	})
}
