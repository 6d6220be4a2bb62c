package receipt

import (
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// New starts a receipt for the state that an apply left. The key may be empty.
func New(state *plan.State, key string) *Receipt {
	r := &Receipt{
		Version: FormatVersion, Lineage: state.Lineage, Serial: state.Serial,
		Modules: map[string]Module{}, Variables: map[string]Variable{}, Files: map[string]File{},
		Objects: map[plan.Address]*Object{}, Lookups: map[plan.Address]*Object{},
	}
	if key != "" {
		r.key, r.KeyID = []byte(key), keyID(key)
	}
	return r
}

// AddObject records an object with the arguments that were applied to it. In
// both, the secret parts must be marked sensitive.
func (r *Receipt) AddObject(address plan.Address, state, arguments plan.Value) *Object {
	object := r.objectOf(arguments)
	object.Secretive = state.Has(plan.KindSensitive) || arguments.Has(plan.KindSensitive)
	for name := range object.Arguments {
		if state.Field(name).Has(plan.KindSensitive) {
			object.Arguments[name] = r.tree(name, plan.Sensitive(arguments.Field(name)), false)
		}
	}
	object.State = r.stateDigest(object, state)
	r.Objects[address] = object
	return object
}

// AddLookup records a data source's arguments, and its result unless a secret has a
// part in that. In both, the secret parts must be marked sensitive.
func (r *Receipt) AddLookup(address plan.Address, result, arguments plan.Value) {
	lookup := r.objectOf(arguments)
	if !result.Has(plan.KindSensitive) && !arguments.Has(plan.KindSensitive) {
		lookup.State = r.stateDigest(lookup, result)
	}
	r.Lookups[address] = lookup
}

func (r *Receipt) objectOf(arguments plan.Value) *Object {
	object := &Object{Arguments: map[string]any{}}
	for name, value := range arguments.Fields() {
		object.Arguments[name] = r.tree(name, value, false)
	}
	return object
}

// maxApplies bounds the partial applies in a row that a receipt remembers.
const maxApplies = 20

// LeaveOut records the objects that the apply did not reach, each with the earlier
// apply that speaks for it, or nil. Edits since that apply stay pending for the
// object. earlier, which may be nil, is the receipt that those applies are of.
func (r *Receipt) LeaveOut(left map[plan.Address]*Receipt, earlier *Receipt) {
	r.Partial = true
	kept, last, length := map[plan.Address]bool{}, r, 1
	for apply := range earlier.Applies {
		carried := *apply
		carried.Objects, carried.Unfinished, carried.Earlier = map[plan.Address]*Object{}, nil, nil
		for address, object := range apply.Objects {
			if left[address] == apply {
				carried.Objects[address] = object
			}
		}
		// The last whole apply stays for what has yet to be created.
		needed := len(carried.Objects) > 0 || !apply.Partial
		unguarded := apply.InState && !r.InState
		if !needed || unguarded || length == maxApplies {
			continue
		}
		for address := range carried.Objects {
			kept[address] = true
		}
		last.Earlier, last, length = &carried, &carried, length+1
	}
	for address := range left {
		if !kept[address] {
			r.Objects[address] = &Object{Unapplied: true}
		}
	}
}

// AddApplied records that a difference was applied to an object added before.
func (r *Receipt) AddApplied(address plan.Address, difference plan.Difference) {
	if digest, object := r.differenceDigest(difference), r.Objects[address]; digest != "" && !slices.Contains(object.Applied, digest) {
		object.Applied = append(object.Applied, digest)
	}
}

// differenceDigest covers a secret's place and not its value, unless keyed.
func (r *Receipt) differenceDigest(difference plan.Difference) string {
	both := plan.List(difference.Before, difference.After)
	secret := both.Has(plan.KindSensitive)
	lacksKey := secret && r.key == nil
	if lacksKey || both.Has(plan.KindUnknown) {
		return ""
	}
	return r.digest(secret, difference.Path.String(), both.Reveal().String())
}

func (r *Receipt) tree(owner string, value plan.Value, secret bool) any {
	switch value.Kind() {
	case plan.KindNull:
		return nil
	case plan.KindUnknown:
		return false
	case plan.KindSensitive:
		if revealed := value.Reveal(); r.key != nil && revealed.IsScalar() {
			return r.tree(owner, revealed, true)
		} else if r.key != nil && !revealed.Has(plan.KindUnknown) {
			// Keys and length are secret too, so a collection has one digest.
			return r.digest(true, owner, revealed.String())
		}
		return false
	case plan.KindList:
		items := make([]any, len(value.Items()))
		for i, item := range value.Items() {
			items[i] = r.tree(owner, item, secret)
		}
		return items
	case plan.KindObject:
		fields := map[string]any{}
		for name, field := range value.Fields() {
			fields[name] = r.tree(owner, field, secret)
		}
		return fields
	}
	return r.digest(secret, owner, value.Text())
}
