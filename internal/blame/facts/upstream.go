package facts

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Upstream is what the plan changes among the things that a value reads.
type Upstream struct {
	// Roots holds the attributes of managed objects that change.
	Roots config.Reads
	// Waiting holds the deferred reads that no root's value reaches.
	Waiting []*plan.Change
	// Unsure means that a root is reached only through a look-up that may have
	// moved by itself, or was found by its value alone.
	Unsure bool
}

// Upstream follows the attribute to the changes that make its difference.
func (a *Attribute) Upstream() (u Upstream) {
	scene, planned := a.Scene, a.Argument.After
	if a.Now.Block == nil {
		return a.upstreamByValue()
	}
	// Text does not tell whether a sensitive value is known.
	if planned.Has(plan.KindUnknown) || planned.Has(plan.KindSensitive) {
		u.follow(scene, a.Written.Reads, Yes, map[plan.Address]bool{})
	}
	if len(u.Roots)+len(u.Waiting) == 0 && !planned.Has(plan.KindUnknown) {
		if roots := scene.ChangingReads(a.Written.Reads, No); len(roots) > 0 && a.followsKnownChange(roots) {
			u.Roots = roots
		}
	}
	if len(u.Roots)+len(u.Waiting) == 0 {
		return a.Argument.upstreamOfLookups()
	}
	u.Roots = a.sameInstance(u.Roots)
	return u
}

// Upstream follows the count or for_each of an object that comes or goes.
func (o *Object) Upstream() Upstream {
	presence := o.Presence()
	if o.Vanished() != nil {
		return Upstream{}
	}
	// With the objects as they are before the apply, the files give what the state has.
	if Differs(presence.Now().Value, presence.Before) == No {
		return Upstream{Roots: o.Scene.ChangingReads(o.Now.Repeats, Maybe)}
	}
	return presence.upstreamOfLookups()
}

// RootsOf returns the attributes of managed objects that change, and that reads
// come from, also through deferred reads.
func (s *Scene) RootsOf(reads config.Reads) config.Reads {
	var u Upstream
	u.follow(s, reads, Maybe, map[plan.Address]bool{})
	return u.Roots
}

// Awaited returns a change or a deferred read that makes one of reads unknown, or "".
func (s *Scene) Awaited(reads config.Reads) plan.Address {
	var u Upstream
	switch u.follow(s, reads, Yes, map[plan.Address]bool{}); {
	case len(u.Roots) > 0:
		return u.Roots[0].Address
	case len(u.Waiting) > 0:
		return u.Waiting[0].Address
	}
	return ""
}

// follow passes through each deferred read whose arguments read a value that changes.
func (u *Upstream) follow(scene *Scene, reads config.Reads, pending Answer, seen map[plan.Address]bool) (reached bool) {
	roots := scene.ChangingReads(reads, pending)
	u.Roots, reached = append(u.Roots, roots...), len(roots) > 0
	for _, read := range reads.Of(config.ReadsObject) {
		deferred := scene.Worlds.Change(read.Address)
		if deferred == nil || deferred.Action != plan.Read {
			continue
		}
		if value := deferred.After.Field(read.Name); !value.IsNull() && !value.Has(plan.KindUnknown) {
			continue
		}
		if reached = true; seen[read.Address] {
			continue
		}
		seen[read.Address] = true
		instance, _ := read.Address.Parse()
		gone := scene.Object(deferred).Arguments().DeletedReads()
		u.Roots = append(u.Roots, gone...)
		if !u.follow(scene, scene.Now.Instance(instance).Reads(), Maybe, seen) && len(gone) == 0 {
			u.Waiting = append(u.Waiting, deferred)
		}
	}
	return reached
}

// DeletedReads returns what the setting read at the base, of objects that the plan deletes.
func (s *Setting) DeletedReads() config.Reads {
	since := s.Footing().Oldest()
	if since == nil {
		return nil
	}
	return slices.DeleteFunc(s.At(since).Reads.Of(config.ReadsObject), func(read config.Read) bool {
		change := s.Object.Scene.Worlds.Change(read.Address)
		return change == nil || change.Action != plan.Delete
	})
}

// upstreamOfLookups finds the changes whose new values a look-up was asked about.
func (s *Setting) upstreamOfLookups() (u Upstream) {
	for _, lookup := range s.Lookups() {
		question := lookup.Question
		if roots := s.Object.Scene.ChangingReads(question.Now().Reads, No); len(roots) > 0 {
			u.Roots = append(u.Roots, roots...)
			u.Unsure = u.Unsure || !lookup.Answers(question.Now().Value, question.in(s.Object.Scene.planned).Value)
		}
	}
	return u
}

// ChangingReads keeps the reads of managed attributes that the plan changes:
// to unknown if pending is Yes, to a known value if it is No, else either way.
func (s *Scene) ChangingReads(reads config.Reads, pending Answer) config.Reads {
	return slices.DeleteFunc(reads.Of(config.ReadsObject), func(read config.Read) bool {
		root := s.Worlds.Change(read.Address)
		if root == nil || root.Action == plan.Read || root.After.IsNull() {
			return true
		}
		before, after := root.Before.Field(read.Name), root.After.Field(read.Name)
		// Text may leave out an attribute of an object that is made anew.
		leftOut := !s.Shows.Unchanged && after.IsNull() && before.IsNull() && root.Action != plan.Update
		if leftOut || after.Kind() == plan.KindUnknown || s.isSecretMadeAnew(root, read.Name) {
			return pending == No
		}
		if after.Has(plan.KindUnknown) {
			return false
		}
		if drift := s.Plan.Drift[read.Address]; root.Action == plan.Create && drift != nil {
			before = drift.Before.Field(read.Name)
		}
		return pending == Yes || before.Equivalent(after)
	})
}

// isSecretMadeAnew spots a computed secret of a replaced object, of which plan text does not say that it is unknown.
func (s *Scene) isSecretMadeAnew(root *plan.Change, name string) bool {
	if s.Shows.Unchanged || root.Action != plan.Replace || root.After.Field(name).Kind() != plan.KindSensitive {
		return false
	}
	o := s.Object(root)
	return o.HasSources() && !slices.Contains(o.Now.Names(), name)
}

// followsKnownChange reports whether the known changes of roots reach this
// very part of the value.
func (a *Attribute) followsKnownChange(roots config.Reads) bool {
	argument := a.Argument
	if explains := argument.Sides(argument.Now().Value, argument.in(a.Scene.planned).Value).Explains(); explains != Maybe {
		return explains == Yes
	}
	return slices.ContainsFunc(roots, func(read config.Read) bool {
		return Carries(a.After, a.Before, a.Scene.Worlds.Change(read.Address).After.Field(read.Name))
	})
}

// sameInstance narrows an outline's reference to every instance of a resource
// down to the one whose old value the attribute has.
func (a *Attribute) sameInstance(roots config.Reads) config.Reads {
	if a.HasSources() {
		return roots
	}
	narrowed := slices.DeleteFunc(slices.Clone(roots), func(read config.Read) bool {
		return !Carries(a.Before, plan.Value{}, a.Scene.Worlds.Change(read.Address).Before.Field(read.Name))
	})
	if len(narrowed) == 0 {
		return roots
	}
	return narrowed
}

// maxUnreferenced bounds the search by value, which takes the square of the changes.
const maxUnreferenced = 5000

// upstreamByValue stands in for references where there is no configuration: a
// value turns unknown, and was that of another object that is made anew.
func (a *Attribute) upstreamByValue() Upstream {
	const shortest = 6
	changes := a.Scene.Plan.Changes
	if a.Shape != likeness.Pending || len(changes) > maxUnreferenced {
		return Upstream{}
	}
	for _, other := range changes {
		id := other.Before.Field("id").Text()
		if other != a.Change && other.Action == plan.Replace && len(id) >= shortest && HoldsText(a.Before, id) {
			return Upstream{Roots: config.Reads{{Kind: config.ReadsObject, Address: other.Address.Canonical(), Name: "id"}}, Unsure: true}
		}
	}
	return Upstream{}
}
