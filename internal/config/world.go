package config

import (
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Moment is a point in a plan's life, at which its objects have values.
type Moment uint8

// The moments, in order.
const (
	// Stored is before the refresh: what the last apply left.
	Stored Moment = iota
	// Refreshed is after the refresh. What does not exist yet has its planned
	// values, and what was deleted outside its stored ones.
	Refreshed
	// Planned is after the apply.
	Planned
)

// Worlds holds the World of one plan at each Moment.
type Worlds struct {
	plan    *plan.Plan
	changes map[plan.Address]*plan.Change
	movedTo map[plan.Address]plan.Address
	keys    map[plan.Address][]plan.Key
	values  map[*plan.StateObject]plan.Value
}

// WorldsOf indexes a plan.
func WorldsOf(p *plan.Plan) *Worlds {
	w := &Worlds{
		plan: p, changes: map[plan.Address]*plan.Change{},
		movedTo: map[plan.Address]plan.Address{}, values: map[*plan.StateObject]plan.Value{},
	}
	for _, changes := range [][]*plan.Change{p.Changes, p.Reads} {
		for _, change := range changes {
			if change.Deposed == "" {
				w.changes[change.Address.Canonical()] = change
			}
		}
	}
	for to, from := range p.MovedFrom {
		w.movedTo[from] = to
	}
	return w
}

// Change returns the change or deferred read of the current object at a
// canonical address, or nil.
func (w *Worlds) Change(address plan.Address) *plan.Change { return w.changes[address] }

// At returns the World at that moment.
func (w *Worlds) At(moment Moment) World { return world{w, moment, false} }

// BeforeMoves returns the Refreshed World for a configuration that still names
// moved objects by their old addresses.
func (w *Worlds) BeforeMoves() World { return world{w, Refreshed, true} }

type world struct {
	*Worlds
	moment       Moment
	oldAddresses bool
}

func (w world) Object(address plan.Address) (plan.Value, bool) {
	if to, moved := w.movedTo[address]; moved && w.oldAddresses {
		address = to
	}
	complete := w.plan.Text == nil
	change, drift := w.changes[address], w.plan.Drift[address]
	stored, refreshed := w.plan.Stored.Object(address), w.plan.State.Object(address)
	isStoredLookup := stored != nil && stored.Data
	switch {
	case w.moment == Planned && change != nil && !change.After.IsNull():
		return change.After.Reveal(), complete && change.Action != plan.Read
	case w.moment == Stored && drift != nil, drift != nil && drift.Action == plan.Delete:
		return drift.Before.Reveal(), complete
	case isStoredLookup && w.moment == Stored, isStoredLookup && refreshed == nil:
		return w.decoded(stored), true
	case change != nil && !change.Before.IsNull() && change.Action != plan.Read:
		return change.Before.Reveal(), complete
	case refreshed != nil:
		return w.decoded(refreshed), true
	case change != nil:
		return change.After.Reveal(), false
	}
	return plan.Value{}, false
}

func (w *Worlds) decoded(object *plan.StateObject) plan.Value {
	value, ok := w.values[object]
	if !ok {
		value = object.Source.Values().Reveal()
		w.values[object] = value
	}
	return value
}

// Keys implements World.
func (w *Worlds) Keys(address plan.Address) []plan.Key {
	if w.keys == nil {
		w.indexKeys()
	}
	return w.keys[address]
}

func (w *Worlds) indexKeys() {
	w.keys = map[plan.Address][]plan.Key{}
	seen := map[plan.Address]bool{}
	add := func(owner plan.Address, key plan.Key) {
		if whole := owner + plan.Address(key.String()); key != "" && !seen[whole] {
			seen[whole], w.keys[owner] = true, append(w.keys[owner], key)
		}
	}
	index := func(address plan.Address) {
		if !strings.Contains(string(address), "[") {
			return
		}
		instance, _ := address.Parse()
		for depth, call := range instance.Module {
			if call.Key != "" {
				add(plan.Address(instance.Module[:depth].Prefix()+"module."+call.Name), call.Key)
			}
		}
		add(address[:max(len(address)-len(instance.Key.String()), 0)], instance.Key)
	}
	for address := range w.changes {
		index(address)
	}
	if w.plan.State != nil {
		for address := range w.plan.State.Objects {
			index(address)
		}
	}
}
