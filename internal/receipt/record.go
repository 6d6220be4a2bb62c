package receipt

import (
	"reflect"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// New starts a receipt for the state that an apply left. The key may be empty.
func New(state *plan.State, key string) *Receipt {
	r := &Receipt{
		Version: FormatVersion, Lineage: state.Lineage, Serial: state.Serial,
		Modules: map[string]Module{}, Variables: map[string]Variable{}, Objects: map[plan.Address]*Object{},
	}
	if key != "" {
		r.key, r.KeyID = []byte(key), keyID(key)
	}
	return r
}

// AddVariable records a variable, whose secret parts must be marked sensitive.
func (r *Receipt) AddVariable(name string, value plan.Value, isDefault, outside bool) {
	variable := Variable{Given: !isDefault && !value.IsEmpty(), Outside: outside}
	if secret := value.Has(plan.KindSensitive); !value.Has(plan.KindUnknown) && (!secret || r.key != nil) {
		variable.Digest = r.digest(secret, "var."+name, value.Reveal().String())
	}
	r.Variables[name] = variable
}

// AddObject records an object with the arguments that were applied to it. In
// both, the secret parts must be marked sensitive.
func (r *Receipt) AddObject(address plan.Address, state, arguments plan.Value) {
	object := &Object{Arguments: map[string]any{}}
	for name, value := range arguments.Fields() {
		object.Arguments[name] = r.tree(name, value, false)
	}
	r.Objects[address] = object
	object.ID = r.idDigest(state)
}

// AddUnapplied records an object that the apply left out. What an earlier
// receipt, which may be nil, knew of its arguments is kept if they are still the
// same or their change is Outstanding. Anything else would pass for an edit later.
func (r *Receipt) AddUnapplied(address plan.Address, state, arguments plan.Value, earlier *Receipt) {
	r.AddObject(address, state, arguments)
	object := r.Objects[address]
	today := object.Arguments
	object.Arguments, object.Unapplied, r.Partial = nil, true, true
	if earlier == nil || earlier.KeyID != r.KeyID || earlier.Objects[address] == nil || earlier.Objects[address].Unapplied {
		return
	}
	if old := earlier.Objects[address]; slices.Contains(r.Outstanding, address) || reflect.DeepEqual(old.Arguments, today) {
		object.Arguments, object.Applied, object.Unapplied = old.Arguments, old.Applied, false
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
	if both.Has(plan.KindUnknown) || secret && r.key == nil {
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

// idDigest covers the id alone: it tells one object from another, and the
// serial tells whether the state has moved on.
func (r *Receipt) idDigest(state plan.Value) string {
	return r.digest(false, "id", state.Field("id").Text())
}
