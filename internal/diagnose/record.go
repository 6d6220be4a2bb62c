package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

// Recorder writes down what an apply did. Make it before the apply, which may
// change the files and the state that it needs.
type Recorder struct {
	*Case
	earlier *receipt.Receipt
	commit  string
	dirty   bool
}

// Recorder prepares to record an apply of the case's plan.
func (c *Case) Recorder() (*Recorder, error) {
	if c.Dir == "" {
		return nil, fmt.Errorf("a receipt needs the configuration that was planned. %s", strings.Join(c.Notes, " "))
	}
	r := &Recorder{Case: c, earlier: c.ReceiptInUse()}
	if c.Checkout != nil {
		r.commit = c.Checkout.Repo.Resolve("HEAD")
		r.dirty = r.commit != "" && c.Checkout.IsDirty(c.Scope())
	}
	return r, nil
}

// Receipt returns the receipt for the state that the apply left. applied tells
// which of the plan's changes were carried out.
func (r *Recorder) Receipt(state *plan.State, applied func(*plan.Change) bool) *receipt.Receipt {
	out := receipt.New(state, r.session.Env.Get(KeyVariable))
	out.Commit, out.Dirty, out.Workspace = r.commit, r.dirty, r.Config().Options().Workspace
	out.Engine, out.Providers = strings.TrimSpace(r.Plan.Engine+" "+r.Plan.EngineVersion), r.Config().Providers
	for _, source := range r.Config().Sources() {
		out.Modules[source.Key] = receipt.Module{Source: secret.WithoutCredentials(source.Address), Constraint: source.Constraint, Version: source.Version}
	}
	after := &plan.Plan{State: state}
	r.Secrets.Conceal(after)

	done := map[plan.Address]bool{}
	for _, address := range r.Plan.Unchanged {
		done[address] = true
	}
	for _, j := range r.Judgements {
		address := j.Change.Address.Canonical()
		switch {
		case j.Change.Deposed != "":
		case applied(j.Change):
			done[address] = true
		case j.Verdict == blame.Requested && !slices.ContainsFunc(j.Attributes, func(a blame.Attribute) bool { return a.Verdict != blame.Requested }):
			out.Outstanding, out.Partial = append(out.Outstanding, address), true
		default:
			out.Partial = true
		}
	}
	out.Partial = out.Partial || r.Plan.Partial

	secretVariables := map[string]bool{}
	evaluator := r.Evidence.Now.In(config.WorldsOf(after).At(config.Refreshed))
	for address, object := range state.Objects {
		if !object.Data {
			r.addObject(out, evaluator, object, done[address], secretVariables)
		}
	}
	for name, in := range evaluator.Inputs {
		value := r.Secrets.Hide(secret.ByName(in.Value(), secret.Name))
		if in.Sensitive || secretVariables[name] || secret.Name(name) {
			value = plan.Sensitive(value)
		}
		out.AddVariable(name, value, in.IsDefault, in.Outside)
	}
	return out
}

// addObject notes in secretVariables each variable that feeds a secret argument.
func (r *Recorder) addObject(out *receipt.Receipt, evaluator *config.Evaluator, object *plan.StateObject, done bool, secretVariables map[string]bool) {
	address, values := object.Address, r.Secrets.Hide(object.Source.Values())
	marked := []plan.Value{object.Source.Values()}
	change := r.Evidence.Worlds.Change(address)
	if change != nil {
		marked = append(marked, change.After)
	}
	if before := r.Plan.State.Object(address); before != nil {
		marked = append(marked, before.Source.Values())
	}
	parsed, _ := address.Parse()
	instance := evaluator.Instance(parsed)
	arguments := r.Secrets.Hide(secret.ByName(instance.Arguments().Value, secret.Name)).Map(func(step plan.Step, value plan.Value) plan.Value {
		variables := instance.Argument(plan.Path{step}).Reads.Of(config.ReadsVariable)
		if slices.ContainsFunc(marked, func(object plan.Value) bool { return object.Field(step.Name).Has(plan.KindSensitive) }) ||
			slices.ContainsFunc(variables, func(read config.Read) bool { return evaluator.Inputs[read.Name].Sensitive || secret.Name(read.Name) }) {
			value = plan.Sensitive(value)
		}
		for _, read := range variables {
			secretVariables[read.Name] = secretVariables[read.Name] || value.Has(plan.KindSensitive)
		}
		return value
	})
	if !done || instance.Block == nil {
		out.AddUnapplied(address, values, arguments, r.earlier)
		return
	}
	if out.AddObject(address, values, arguments); change != nil {
		for _, difference := range change.Differences() {
			if !difference.Before.Equivalent(difference.After) {
				out.AddApplied(address, difference)
			}
		}
	}
}
