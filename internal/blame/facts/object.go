package facts

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Object is one change, with what the configuration says of its address.
type Object struct {
	Scene  *Scene
	Change *plan.Change
	// Address is canonical. Instance is zero when it does not parse.
	Address  plan.Address
	Instance plan.Instance
	Now      *config.Instance
	// Base is what was last applied to this object, or nil.
	Base        *Base
	Differences []plan.Difference

	presence *Setting
}

// Object returns the facts of a change.
func (s *Scene) Object(change *plan.Change) *Object {
	if known := s.objects[change]; known != nil {
		return known
	}
	o := s.newObject(change, s.Base)
	if r := o.Receipt(); r != nil {
		if apply := r.For(o.AppliedAddress(), s.Plan.StoredValues(o.Address)); apply != r {
			o.Base = s.Base.OfApply(apply)
		}
	}
	s.objects[change] = o
	return o
}

func (s *Scene) newObject(change *plan.Change, base *Base) *Object {
	o := &Object{Scene: s, Change: change, Address: change.Address.Canonical(), Base: base, Differences: change.Differences()}
	o.Instance, _ = o.Address.Parse()
	o.Now = s.Now.Instance(o.Instance)
	return o
}

// Type returns the resource type.
func (o *Object) Type() string { return cmp.Or(o.Change.Type, o.Instance.Type) }

// AppliedAddress is the address that the object had at the last apply.
func (o *Object) AppliedAddress() plan.Address {
	return cmp.Or(o.Scene.Plan.MovedFrom[o.Address], o.Address)
}

// Receipt returns the apply that speaks for the object, or nil.
func (o *Object) Receipt() *receipt.Receipt {
	if o.Base == nil {
		return nil
	}
	return o.Base.Receipt
}

// In returns what a version of the configuration says of the object, under the
// address that it has there.
func (o *Object) In(version *config.Evaluator) *config.Instance {
	from, moved := o.Scene.Plan.MovedFrom[o.Address].Parse()
	if moved && version.Config != o.Scene.Now.Config {
		if old := version.Instance(from); old.Presence != config.Absent {
			return old
		}
	}
	return version.Instance(o.Instance)
}

// Past yields the commits that declare the object, newest first, back to the
// one that first wrote it.
func (o *Object) Past(yield func(*Revision) bool) {
	for revision := range o.Base.Commits() {
		if o.In(revision.Config).Presence == config.Absent || !yield(revision) {
			return
		}
	}
}

// ComesOrGoes reports whether the object is on one side of the plan only.
func (o *Object) ComesOrGoes() bool {
	forgotten := o.Change.Action == plan.Forget && o.Change.After.IsNull()
	return forgotten || o.Change.Action == plan.Create || o.Change.Action == plan.Delete
}

// OperatorFlag returns the flag or command by which an operator asked for the change, or "".
func (o *Object) OperatorFlag() string {
	switch {
	case o.Change.Reason == plan.Tainted:
		return "taint"
	case o.Change.Reason == plan.ReplaceRequested:
		return "-replace"
	case o.Scene.Plan.Destroy && o.Change.Action == plan.Delete:
		return "-destroy"
	}
	return ""
}

// Replaces reports whether a new object takes this one's place.
func (o *Object) Replaces() bool { return o.Change.Action != plan.Update }

// NamesForcing reports whether the plan says what forces the replacement.
func (o *Object) NamesForcing() bool { return len(o.Change.Forcing) > 0 }

// HasSources reports whether all that the object's arguments read is known.
func (o *Object) HasSources() bool { return o.Now.Block != nil && !o.Scene.Now.Config.Outlined }

// Vanished returns the stored object if the refresh did not find it, or nil.
func (o *Object) Vanished() *plan.Change {
	if drift := o.Scene.Plan.Drift[o.Address]; drift != nil && drift.Action == plan.Delete {
		return drift
	}
	return nil
}

// IsAdopted reports whether the object is in the state although its block is
// new, as after the import command. A first commit proves nothing of the kind.
func (o *Object) IsAdopted() bool {
	revisions := o.Base.Readable()
	if o.Receipt() != nil || o.Now.Block == nil || len(revisions) == 0 {
		return false
	}
	return !slices.ContainsFunc(revisions, func(r *Revision) bool {
		beforeFirst := o.Base.Guessed && len(r.Config.Config.Root.Files) == 0
		return beforeFirst || o.In(r.Config).Presence != config.Absent
	})
}

// InTrial returns the same object's change in an experiment's plan, or nil.
func (o *Object) InTrial(trial *plan.Plan) *plan.Change {
	return cmp.Or(trial.ChangeOf(o.Change.Key()), trial.ChangeOf(o.AppliedAddress()+plan.Address(o.Change.Deposed)))
}

// IsData reports whether an address is a data source's.
func IsData(address plan.Address) bool {
	instance, _ := address.Parse()
	return instance.Data
}
