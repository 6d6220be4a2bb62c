package blame

import (
	"fmt"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// editSinceReceipt compares the argument with the receipt. It is not exact when
// the receipt has no digest, or something other than an edit may have moved it.
func (a *attribute) editSinceReceipt() (e edit, exact bool) {
	if a.receipt() == nil || a.now.Block == nil {
		return edit{}, false
	}
	// The receipt was made with the objects as they were before this refresh.
	now := a.whenStored.Instance(a.instance).Argument(a.path)
	s := a.sidesOf(a.recalled(now.Value), now.Value)
	switch s.explains() {
	case no:
		return edit{state: unedited}, true
	case maybe:
		return edit{}, false
	}
	if a.moduleMove().moved != no || a.readsUnrecorded(now.Reads) || s.was.IsScalar() && sameButLineEndings(s.was, s.now) {
		return edit{}, false
	}
	e = a.holdAgainstState(s, nil)
	if e.state == edited {
		e.sentence = fmt.Sprintf("%s differs from what the receipt says was applied.", a.Path)
	}
	e.location = a.now.Where(a.Path)
	for _, revision := range a.revisions() {
		if old := a.was(revision.Config); differs(old.Argument(a.path).Value, a.written.Value) == yes {
			e.location, e.removed = a.locateEdit(old)
			return e, true
		}
	}
	if name := a.changedVariable(now.Reads); name != "" && e.state == edited {
		e.sentence = fmt.Sprintf("var.%s has another value than at the last apply.", name)
	}
	return e, true
}

// recalled returns the argument as the receipt has it.
func (a *attribute) recalled(now plan.Value) plan.Value {
	root := a.path[:1]
	hints := []plan.Value{now, a.now.Argument(root).Value, a.change.Before.At(root), a.change.After.At(root), a.stored}
	value := a.receipt().Recall(a.appliedAddress(), root.Root(), hints...)
	if value.IsScalar() && !a.now.Argument(root).Value.IsScalar() && !a.now.Argument(root).Value.IsNull() {
		// A secret collection has one digest, which does not tell what part changed.
		return plan.Unknown()
	}
	for _, step := range a.path[1:] {
		if step.IsIndex == (value.Kind() == plan.KindObject) {
			// One side has a single block where the other has a list of one.
			if value = likeness.Single(value); step.IsIndex {
				continue
			}
		}
		value = value.At(plan.Path{step})
	}
	return value
}

// readsUnrecorded reports whether a value reads something that moves with no
// edit, and whose earlier value is not at hand.
func (j *judge) readsUnrecorded(reads config.Reads) bool {
	for _, read := range reads {
		switch {
		case read.Kind == config.ReadsMachine, read.Kind == config.ReadsOpaque:
			return true
		case read.Kind == config.ReadsFile && j.Base.Untracked != nil && j.Base.Untracked(read.Name):
			return true
		case read.Kind == config.ReadsObject && isData(read.Address) && j.Plan.Stored.Object(read.Address) == nil:
			return true
		}
	}
	return false
}

func isData(address plan.Address) bool {
	instance, _ := address.Parse()
	return instance.Data
}

// wasLeftUnapplied reports whether the receipt's commit says nothing of the object.
func (s *subject) wasLeftUnapplied() bool {
	if s.receipt() == nil {
		return false
	}
	object := s.receipt().Objects[s.appliedAddress()]
	return object != nil && object.Unapplied
}
