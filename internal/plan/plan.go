// Package plan is the vocabulary that every reader produces and every later
// stage consumes: plans, changes, addresses, paths and values.
package plan

import "strings"

// Plan is what an engine intends to do, with the evidence its source held.
type Plan struct {
	// Engine is "terraform", "tofu", or empty when the source does not say.
	Engine        string
	EngineVersion string

	// Changes holds the managed objects that change, in the source's order.
	Changes []*Change
	// Reads holds the data sources that are read only at apply.
	Reads []*Change
	// Drift goes from the stored to the refreshed state, by canonical address.
	Drift map[Address]*Change
	// MovedFrom gives the previous address of each moved object, changed or not.
	MovedFrom map[Address]Address
	// Unchanged lists the managed objects that were planned and stay as they are.
	Unchanged []Address
	// Imported holds those among Unchanged that the plan imports.
	Imported map[Address]bool

	// State is the refreshed state. It is nil for plan text.
	State *State
	// Stored is the state before the refresh. Only a saved plan has it.
	Stored *State
	// Variables is nil when the source does not list them.
	Variables map[string]Variable
	// Outline is the plan's own lossy account of the configuration, or nil.
	Outline *Outline
	// Marked holds the values with sensitive parts from outside Changes, Drift and State.
	Marked []Value
	// ProviderSettings holds the constants in provider blocks, where nothing marks a credential.
	ProviderSettings []Setting

	// Errored means that planning failed, so changes may be missing.
	Errored bool
	// Partial means that -target, -exclude or a deferral left objects out.
	Partial bool
	// Destroy means that the operator asked for -destroy.
	Destroy bool
	// Invocations counts provider actions, which have effects outside Changes.
	Invocations int

	// Text is set when the plan was read from its rendered text.
	Text *Text
}

// ChangeOf returns the change with that Key, or nil.
func (p *Plan) ChangeOf(key Address) *Change {
	for _, change := range p.Changes {
		if change.Key() == key {
			return change
		}
	}
	return nil
}

// Setting is a constant argument.
type Setting struct {
	Name  string
	Value Value
}

// Variable is a root module input as the plan saw it.
type Variable struct {
	Value     Value
	Sensitive bool
}

// Text describes how well rendered plan text was understood.
type Text struct {
	// Unit names the Terragrunt unit or Atlantis project, if the text does.
	Unit string
	// Whole means that the text has a closing "Plan:" or "No changes" line
	// and that its counts agree with Changes.
	Whole bool
	// Unread holds the lines that look like changes and were not understood.
	Unread []Line
}

// Line is one numbered line of input. Its text may hold secrets.
type Line struct {
	Number int
	Text   string
}

// EngineOf returns the engine whose default registry a provider address names, or "".
// It does not tell which engine made a plan: either can use the other's registry.
func EngineOf(provider string) string {
	switch host, _, _ := strings.Cut(provider, "/"); host {
	case "registry.opentofu.org":
		return "tofu"
	case "registry.terraform.io":
		return "terraform"
	}
	return ""
}
