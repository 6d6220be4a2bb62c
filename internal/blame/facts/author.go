package facts

import "slices"

// Authorship tells who gave a setting today's value. It is zero if the history does not tell.
type Authorship struct {
	Commit      *Revision
	Uncommitted bool
	// LostInMerge means that nobody did: a merge took an older value in place of the revision's.
	LostInMerge bool
}

// Author looks for the edit after a revision, following each merge into the sides that have today's value.
func (s *Setting) Author(since *Revision) Authorship {
	base := s.Object.Base
	if base.Head == nil {
		return Authorship{}
	}
	head := base.Head()
	switch {
	case head == nil, head.Config != nil && s.editedInAnyWorld(head):
		return Authorship{Uncommitted: true}
	case head.Config == nil, !s.editedInAnyWorld(since):
		return Authorship{}
	}
	allOlder := true
	open, seen := []*Revision{head}, map[*Revision]bool{}
	for ; len(open) > 0; open = open[1:] {
		commit := open[0]
		switch {
		case seen[commit], base.mergedOver(commit, since):
			continue
		case commit.Config == nil, commit.Parents == nil:
			allOlder = false
			continue
		}
		alike := slices.DeleteFunc(commit.Parents(), func(parent *Revision) bool { return parent.Config != nil && s.editedInAnyWorld(parent) })
		if len(alike) == 0 {
			return Authorship{Commit: commit}
		}
		open, seen[commit] = append(open, alike...), true
	}
	return Authorship{LostInMerge: allOlder}
}

// editedInAnyWorld also sees an edit that a moved look-up hides today.
func (s *Setting) editedInAnyWorld(revision *Revision) bool {
	return s.EditedSince(revision) != No || Differs(s.AloneAt(revision).Value, s.Alone().Value) == Yes
}
