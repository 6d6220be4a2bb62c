package record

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
	if _, started := r.marked[object]; !started {
		r.marked[object] = plan.Value{} // A block that reads its own instances meets this.
		r.marked[object] = r.markedArguments(object, instance)
	}
	return r.marked[object]
}

func (r *recording) markedArguments(object *plan.StateObject, instance *config.Instance) plan.Value {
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

// isSecret reports whether a read is of a secret, or of what is made of one.
func (r *recording) isSecret(read config.Read) bool {
	switch read.Kind {
	case config.ReadsVariable:
		return r.evaluator.Inputs[read.Name].Sensitive || secret.Name(read.Name)
	case config.ReadsObject:
		object := r.state.Object(read.Address)
		return object != nil && r.isSecretAttribute(object, read.Name)
	default:
		return false
	}
}

// isSecretAttribute follows a secret through any number of objects: into an argument,
// and from there into a provider's copy or digest of it.
func (r *recording) isSecretAttribute(object *plan.StateObject, name string) bool {
	var arguments plan.Value
	parsed, _ := object.Address.Parse()
	if instance := r.evaluator.Instance(parsed); instance.Block != nil {
		arguments = r.arguments(object, instance)
	}
	if len(object.Source.Secrets()) == 0 && !arguments.Has(plan.KindSensitive) {
		return false
	}
	value := object.Source.Values().Field(name)
	if value.Has(plan.KindSensitive) || arguments.Field(name).Has(plan.KindSensitive) {
		return true
	}
	for scalar := range value.Scalars() {
		isCopy := func(text string) bool { return text != "" && strings.Contains(scalar.Text(), text) }
		copied := arguments.Field(name).IsNull() && slices.ContainsFunc(secret.Marked(arguments), isCopy)
		if copied || facts.IsHash(scalar) {
			return true
		}
	}
	return false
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
