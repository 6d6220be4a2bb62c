package receipt

import (
	"reflect"

	"github.com/planblame/planblame/internal/plan"
)

// Request names who asked for a change, as a report does.
type Request struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitzero"`
	Commit string `json:"commit,omitzero"`
	Author string `json:"author,omitzero"`
}

// Unfinished is the rest of a request that an apply carried out in part.
type Unfinished struct {
	Request Request `json:"request"`
	// Deposed means that a replacement has yet to destroy the old object, and
	// Missing that it has yet to create the new one.
	Deposed bool `json:"deposed,omitzero"`
	Missing bool `json:"missing,omitzero"`
	// Arguments holds the digests of those that have yet to follow another object.
	Arguments map[string]any `json:"arguments,omitzero"`
}

// AddUnfinished returns the entry of an object, which it makes for that request if need be.
func (r *Receipt) AddUnfinished(address plan.Address, request Request) *Unfinished {
	if r.Unfinished == nil {
		r.Unfinished = map[plan.Address]*Unfinished{}
	}
	if r.Unfinished[address] == nil {
		r.Unfinished[address] = &Unfinished{Request: request}
	}
	return r.Unfinished[address]
}

// AddFollower records the value, with its secrets marked, that an argument has yet to take.
func (r *Receipt) AddFollower(address plan.Address, request Request, name string, value plan.Value) {
	unfinished := r.AddUnfinished(address, request)
	if unfinished.Arguments == nil {
		unfinished.Arguments = map[string]any{}
	}
	unfinished.Arguments[name] = r.tree(name, value, false)
}

// Awaits reports whether an argument has yet to take this very value.
func (r *Receipt) Awaits(address plan.Address, name string, value plan.Value) bool {
	unfinished := r.Unfinished[address]
	if unfinished == nil || value.IsNull() || value.Has(plan.KindUnknown) {
		return false
	}
	awaited := unfinished.Arguments[name]
	guarded := r.key != nil && reflect.DeepEqual(awaited, r.tree(name, plan.Sensitive(value), false))
	return guarded || reflect.DeepEqual(awaited, r.tree(name, value, false)) || reflect.DeepEqual(awaited, r.tree(name, value.Reveal(), false))
}
