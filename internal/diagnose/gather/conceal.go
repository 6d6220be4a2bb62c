package gather

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

type concealer struct {
	facts.Evidence
	secrets *secret.Set
}

// conceal hides the plan's secrets, also those that only the configuration shows
// to be one. It comes before any sentence is made.
func conceal(evidence facts.Evidence, secrets *secret.Set) {
	c := concealer{evidence, secrets}
	var instances []*config.Instance
	var changes []*plan.Change
	modules := map[string]bool{}
	for _, change := range c.Plan.Changes {
		address, ok := change.Address.Parse()
		if !ok || change.Before.IsNull() || change.After.IsNull() {
			continue
		}
		if instance := c.Now.Instance(address); instance.Block != nil {
			instances, changes = append(instances, instance), append(changes, change)
		}
		for depth := range len(address.Module) + 1 {
			if module := address.Module[:depth]; !modules[module.Prefix()] {
				modules[module.Prefix()] = true
				c.noteNamedSecrets(module)
			}
		}
	}
	c.secrets.Conceal(c.Plan)
	if c.noteDerivedSecrets() {
		c.secrets.Conceal(c.Plan)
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
// value or as an input of a call, and those that it passes to a sensitive variable.
func (c concealer) noteNamedSecrets(path plan.ModulePath) {
	module := c.Now.Config.Module(path.Key())
	if module == nil {
		return
	}
	note := func(exprs map[string]*config.Expr) {
		for name, expr := range exprs {
			if !secret.SureName(name) || expr.File == nil {
				continue
			}
			if value := c.Now.Evaluate(path, expr.Expression); value.Kind() == plan.KindString {
				c.secrets.AddValue(value)
			}
		}
	}
	note(module.Locals)
	for _, call := range module.Calls {
		note(call.Arguments)
	}
	for _, value := range c.Now.SensitiveInputs(path) {
		c.secrets.AddValue(value)
	}
}

// isMadeOfSecret also follows a provider's computed copy of a free-form argument,
// which has the same paths under another name.
func (c concealer) isMadeOfSecret(instance *config.Instance, path plan.Path) bool {
	if len(path) == 1 && !instance.Writes(path.Root()) {
		return false
	}
	if len(path) == 1 || instance.Sets(path.Root()) {
		return c.readsSecret(instance.Argument(path).Reads)
	}
	return slices.ContainsFunc(instance.Names(), func(name string) bool {
		whole := instance.Argument(plan.Path{plan.Attr(name)}).Value
		return whole.Kind() == plan.KindObject && c.readsSecret(instance.Argument(slices.Concat(plan.Path{plan.Attr(name)}, path[1:])).Reads)
	})
}

func (c concealer) readsSecret(reads config.Reads) bool {
	return slices.ContainsFunc(reads, func(read config.Read) bool {
		switch read.Kind { //nolint:exhaustive // the others have no name of their own
		case config.ReadsVariable:
			// A plan with marks has them wherever a sensitive variable went.
			unmarked := c.Plan.Text != nil && c.Now.Inputs[read.Name].Sensitive
			return unmarked || secret.SureName(read.Name)
		case config.ReadsObject, config.ReadsEnvironment:
			return secret.SureName(read.Name)
		}
		return false
	})
}

func noteSecrets(secrets *secret.Set, inputs config.Inputs) {
	for name, in := range inputs {
		isSecret := in.Sensitive || secret.SureName(name)
		if value := in.Value(); isSecret && value.Kind() != plan.KindUnknown {
			secrets.AddValue(value)
		}
	}
}
