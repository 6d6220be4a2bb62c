package cause

import (
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
	probed "github.com/planblame/planblame/internal/provider/facts"
)

// Probes returns what is at hand of a resource type in one release of a provider,
// or nil. Machines differ in that, so it is no part of the evidence for a verdict.
type Probes func(address, version, resourceType string) probed.Resource

// Schema is what probes tell of one type. Either side may be nil, and Was is
// unless the provider has moved.
type Schema struct{ Was, Now probed.Resource }

// Of returns the Schema of an object's type. The Probes may be nil.
func (p Probes) Of(o *facts.Object) (s Schema) {
	address := o.LockedProvider()
	if p == nil || address == "" {
		return s
	}
	s.Now = p.ofLocked(o, o.Type())
	if move := o.ProviderMove(); move.Moved == facts.Yes {
		s.Was = p(address, move.From, o.Type())
	}
	return s
}

// ofLocked returns a type of the object's provider in the locked version, or nil.
func (p Probes) ofLocked(o *facts.Object, resourceType string) probed.Resource {
	address := o.LockedProvider()
	if p == nil || address == "" {
		return nil
	}
	return p(address, o.Scene.Now.Config.Providers[address], resourceType)
}

// IsKnown reports whether it tells anything.
func (s Schema) IsKnown() bool { return s.Was != nil || s.Now != nil }

// Hide marks the parts of the value at a path that either version calls sensitive.
func (s Schema) Hide(path plan.Path, value plan.Value) plan.Value {
	if !s.IsKnown() || value.IsEmpty() || value.Kind() == plan.KindUnknown {
		return value
	}
	for depth := range path {
		_, was, _ := s.Was.At(path[:depth+1])
		if _, now, _ := s.Now.At(path[:depth+1]); was.Sensitive || now.Sensitive {
			return plan.Sensitive(value)
		}
	}
	if len(value.Items()) == 0 {
		return value
	}
	return value.Map(func(step plan.Step, item plan.Value) plan.Value { return s.Hide(path.Append(step), item) })
}

// argument returns the argument that is the very value at a path, and not one that holds it.
func argument(resource probed.Resource, path plan.Path) (_ probed.Argument, found bool) {
	name, argument, found := resource.At(path)
	if !found || path[len(path)-1].IsIndex {
		return probed.Argument{}, false
	}
	if outer, _, _ := resource.At(path[:len(path)-1]); outer == name {
		return probed.Argument{}, false
	}
	return argument, true
}

// lacks reports whether a probed type has no argument for the path.
func lacks(resource probed.Resource, path plan.Path) bool {
	for depth := range path {
		_, argument, found := resource.At(path[:depth+1])
		if !found || argument.Truncated {
			return resource != nil && !found
		}
	}
	return false
}

// isSet reports whether the elements at a path are known to have no order.
func (s Schema) isSet(path plan.Path) bool {
	now, _ := argument(s.Now, path)
	return now.Type == "set"
}

// computes tells whether the provider may give the value at a path, or a part of it.
func (s Schema) computes(path plan.Path) facts.Answer {
	name, now, found := s.Now.At(path)
	switch {
	case lacks(s.Now, path), now.Computed:
		return facts.Yes
	case !found, now.Nested, strings.Contains(name, "."):
		// A probe leaves out the parts that cannot be set, and a block may be computed whole.
		return facts.Maybe
	}
	return facts.No
}

// defaultIs tells whether an unset argument gets that value, which may be null.
func defaultIs(resource probed.Resource, path plan.Path, value plan.Value) facts.Answer {
	switch argument, _ := argument(resource, path); {
	case argument.HasDefault():
		return facts.AnswerOf(argument.Default.Equivalent(value))
	case argument.DefaultKind != probed.DefaultNone, argument.Computed, argument.Nested:
		return facts.Maybe
	case value.IsScalar() && value.IsZero():
		// Some providers store false or 0 for no value.
		return facts.Maybe
	}
	return facts.AnswerOf(value.IsEmpty())
}
