package diagnose

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

// arguments evaluates an object's arguments, and marks each that is or may be derived from a secret.
func (r *recording) arguments(object *plan.StateObject, instance *config.Instance) plan.Value {
	marked := []plan.Value{object.Source.Values()}
	if change := r.Evidence.Worlds.Change(object.Address); change != nil {
		marked = append(marked, change.After)
	}
	if before := r.Plan.State.Object(object.Address); before != nil {
		marked = append(marked, before.Source.Values())
	}
	return r.Secrets.Hide(secret.ByName(instance.Arguments().Value, secret.Name)).Map(func(step plan.Step, value plan.Value) plan.Value {
		reads := instance.Argument(plan.Path{step}).Reads
		isMarked := slices.ContainsFunc(marked, func(object plan.Value) bool { return object.Field(step.Name).Has(plan.KindSensitive) })
		if isMarked || slices.ContainsFunc(reads, r.isSecret) {
			value = plan.Sensitive(value)
		}
		for _, read := range reads {
			r.secretSources[read] = r.secretSources[read] || value.Has(plan.KindSensitive)
		}
		return value
	})
}

// isSecret reports whether a read is of a secret, or of what looks like the digest of one.
func (r *recording) isSecret(read config.Read) bool {
	switch read.Kind {
	case config.ReadsVariable:
		return r.evaluator.Inputs[read.Name].Sensitive || secret.Name(read.Name)
	case config.ReadsObject:
		object := r.state.Object(read.Address)
		if object == nil || len(object.Source.Secrets()) == 0 {
			return false
		}
		value := object.Source.Values().Field(read.Name)
		return value.Has(plan.KindSensitive) || facts.IsHash(value)
	default:
		return false
	}
}

// mayHoldSecret reports whether a digest of a file could let a secret be guessed.
func (r *recording) mayHoldSecret(files config.Files, name string) bool {
	content, _ := files.ReadFile(name)
	feedsSecret := r.secretSources[config.Read{Kind: config.ReadsFile, Name: name}]
	return feedsSecret || r.Secrets.Within(string(content))
}
