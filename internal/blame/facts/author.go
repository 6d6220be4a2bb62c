package facts

import (
	"iter"
	"slices"
)

// Merges is how the checkout's history joins that of an earlier revision.
type Merges struct {
	// Holds reports whether the revision contains a commit.
	Holds func(commit *Revision) bool
	// Apart returns the newest commit that a commit shares with the revision, or nil,
	// and the revision's own commits after that.
	Apart func(commit *Revision) (fork *Revision, after iter.Seq[*Revision])
	// Incoming is the commit of a merge, cherry-pick or rebase that is under way, or nil.
	Incoming *Revision
	// Hidden means that the clone is shallow, and that somebody may have resolved one of them.
	Hidden bool
}

// Author returns the commit after a revision that gave it today's value. Both results
// are zero if the history does not tell.
func (s *Setting) Author(since *Revision) (commit *Revision, uncommitted bool) {
	if s.isUncommitted() {
		return nil, true
	}
	for start := range s.starts(since) {
		if start.kind == written && !s.revives(start.Revision, since) {
			return start.Revision, false
		}
	}
	return nil, false
}

// LostInMerge tells whether today's value is only an older one, which a merge took
// in place of a revision's. It is Maybe where a shallow clone hides that.
func (s *Setting) LostInMerge(since *Revision) Answer {
	merges := s.Object.Base.mergesAfter(since)
	if merges == nil || !s.editedInAnyWorld(since) {
		return No
	}
	if s.isUncommitted() {
		return AnswerOf(s.isAsToday(merges.Incoming) && s.revives(merges.Incoming, since))
	}
	lost := No
	for start := range s.starts(since) {
		switch {
		case start.kind == cutOff && merges.Hidden:
			lost = max(lost, Maybe)
		case start.kind == inherited, s.revives(start.Revision, since):
			lost = Yes
		default:
			return No
		}
	}
	return lost
}

// revives reports whether a commit that never saw a revision's value only has one
// which that revision had left behind.
func (s *Setting) revives(commit, since *Revision) bool {
	merges := s.Object.Base.mergesAfter(since)
	if merges == nil {
		return false
	}
	fork, after := merges.Apart(commit)
	switch {
	case fork == nil:
		return false
	case fork.Config != nil && s.DiffersBetween(fork, since) == No:
		return false
	case s.isAsToday(fork):
		return true
	}
	for earlier := range after {
		if s.isAsToday(earlier) {
			return true
		}
	}
	return false
}

// start is the oldest commit with today's value, on one line of the history.
type start struct {
	*Revision
	kind startKind
}

type startKind uint8

const (
	written startKind = iota + 1
	// mended means that it follows a commit that does not load, and either may have the edit.
	mended
	// inherited means that the revision contains it.
	inherited
	cutOff
)

// starts follows each merge into the sides that have today's value.
func (s *Setting) starts(since *Revision) iter.Seq[start] {
	return func(yield func(start) bool) {
		head, merges := s.Object.Base.Head(), s.Object.Base.mergesAfter(since)
		if head.Config == nil || !s.editedInAnyWorld(since) {
			return
		}
		seen := map[*Revision]bool{}
		for open := []*Revision{head}; len(open) > 0; open = open[1:] {
			at := start{Revision: open[0]}
			switch {
			case seen[at.Revision]:
				continue
			case merges != nil && merges.Holds(at.Revision):
				at.kind = inherited
			case at.Parents == nil:
				at.kind = cutOff
			default:
				var alike []*Revision
				alike, at.kind = s.parentsAsToday(at.Revision)
				open = append(open, alike...)
			}
			if seen[at.Revision] = true; at.kind != 0 && !yield(at) {
				return
			}
		}
	}
}

// parentsAsToday looks past commits that do not load. With no such parent, it says what kind of start the commit is.
func (s *Setting) parentsAsToday(commit *Revision) (alike []*Revision, kind startKind) {
	kind, parents := written, commit.Parents()
	for i := 0; i < len(parents); i++ {
		switch parent := parents[i]; {
		case slices.Contains(parents[:i], parent):
		case s.isAsToday(parent):
			alike = append(alike, parent)
		case parent.Config != nil:
		case parent.Parents == nil:
			kind = cutOff
		default:
			kind, parents = max(kind, mended), append(parents, parent.Parents()...)
		}
	}
	if alike != nil {
		return alike, 0
	}
	return nil, kind
}

func (s *Setting) isUncommitted() bool {
	head := s.Object.Base.Head()
	return head == nil || head.Config != nil && s.editedInAnyWorld(head)
}

// isAsToday reports whether a revision, which may be nil, loads and has today's value.
func (s *Setting) isAsToday(revision *Revision) bool {
	return revision != nil && revision.Config != nil && !s.editedInAnyWorld(revision)
}

// editedInAnyWorld also sees an edit that a moved look-up hides today.
func (s *Setting) editedInAnyWorld(revision *Revision) bool {
	return s.EditedSince(revision) != No || Differs(s.AloneAt(revision).Value, s.Alone().Value) == Yes
}
