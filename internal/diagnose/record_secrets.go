package diagnose

import (
	"slices"
	"strings"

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
		if value.Has(plan.KindSensitive) && r.out.InState {
			return r.revealHeld(value, reads, object.Source.Field(step.Name))
		}
		return value
	})
}

// values returns an object as the apply left it, with what may not be guessed marked.
func (r *recording) values(object *plan.StateObject) plan.Value {
	if r.out.InState {
		return object.Source.Values().Reveal()
	}
	return r.Secrets.Hide(secret.ByName(object.Source.Values(), secret.SureName))
}

// revealHeld unmarks an argument if the state has it as stored, and notes the variables and
// files whose whole text is in there. A write-only or hashed argument is not stored.
func (r *recording) revealHeld(argument plan.Value, reads config.Reads, stored plan.Value) plan.Value {
	texts := textsOf(stored)
	within := func(text string) bool {
		return slices.ContainsFunc(texts, func(held string) bool { return strings.Contains(held, text) })
	}
	allWithin := func(value plan.Value) bool {
		return !slices.ContainsFunc(textsOf(value), func(text string) bool { return !within(text) })
	}
	if !allWithin(argument) {
		return argument
	}
	for _, read := range reads {
		var source plan.Value
		switch read.Kind {
		case config.ReadsVariable:
			source = r.evaluator.Inputs[read.Name].Value()
		case config.ReadsFile:
			if content, err := r.Config().Files.ReadFile(read.Name); err == nil {
				source = plan.String(string(content))
			}
		default:
		}
		if !source.Reveal().IsEmpty() && allWithin(source) {
			r.heldSources[read] = true
		}
	}
	return argument.Reveal()
}

// textsOf lists the scalars and keys in a value.
func textsOf(value plan.Value) []string {
	value = value.Reveal()
	texts := slices.Clone(value.Keys())
	if value.IsScalar() {
		return []string{value.Text()}
	}
	for _, item := range value.Items() {
		texts = append(texts, textsOf(item)...)
	}
	return texts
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
	read := config.Read{Kind: config.ReadsFile, Name: name}
	if r.heldSources[read] {
		return false
	}
	return r.secretSources[read] || r.Secrets.Within(string(content))
}
