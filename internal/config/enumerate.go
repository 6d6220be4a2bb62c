package config

import (
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// Instances lists the managed objects that the configuration declares. A block
// whose count or for_each cannot be evaluated is listed once, with no key.
func (e *Evaluator) Instances() []*Instance { return e.root.instancesBelow() }

func (s *scope) instancesBelow() (found []*Instance) {
	if s.module == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.module.Resources)) {
		address, _ := plan.Address(name).Parse()
		if address.Data {
			continue
		}
		address.Module = s.path
		for _, address.Key = range s.keysOf(s.module.Resources[name]) {
			found = append(found, s.Instance(address))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.module.Calls)) {
		for _, key := range s.keysOf(s.module.Calls[name]) {
			found = append(found, s.child(plan.Call{Name: name, Key: key}).instancesBelow()...)
		}
	}
	return found
}

func (s *scope) keysOf(block *Block) []plan.Key {
	if r := s.repetition(block); r.known {
		return r.keys
	}
	return []plan.Key{""}
}
