package facts

import (
	"maps"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Footing is where the checkout stands to the last apply, for one setting.
type Footing struct {
	// Since holds the revisions after which an edit of it is pending.
	Since []*Revision
	// Behind means that the checkout is not known to contain what was last applied.
	Behind bool
}

// Oldest returns the revision since which the most is pending, or nil.
func (f Footing) Oldest() *Revision {
	if len(f.Since) == 0 {
		return nil
	}
	return f.Since[len(f.Since)-1]
}

// Footing compares content and not commits, so that a squash and a rebase count.
func (s *Setting) Footing() Footing {
	if s.footing == nil {
		s.footing = new(s.findFooting())
	}
	return *s.footing
}

func (s *Setting) findFooting() Footing {
	base := s.Object.Base
	if base == nil {
		return Footing{}
	}
	dirty := base.Receipt != nil && base.Receipt.Dirty
	if !base.Diverged && !dirty {
		return Footing{Since: base.candidates(), Behind: s.undoesAhead()}
	}
	if today := s.Object.Scene.today; s.hasAppliedValue(today, dirty) || s.hasAppliedFiles(today) {
		return Footing{Since: []*Revision{today}}
	}
	for own := range readable(base.Own) {
		// Before the fork, an equal value is one that the base has gone back to.
		sinceFork := base.Forked && s.hasAppliedValue(own, dirty)
		if sinceFork || s.hasAppliedFiles(own) {
			return Footing{Since: []*Revision{own}}
		}
	}
	// After an apply of uncommitted files, a third value is a new edit, and a return
	// to the commit's value is behind.
	since := base.Readable()
	third := !base.Diverged && len(since) > 0 && s.EditedSince(since[0]) != No
	return Footing{Since: since, Behind: !third}
}

func (s *Setting) hasAppliedValue(revision *Revision, dirty bool) bool {
	if s.WasApplied(s.AloneAt(revision).Value) == Yes {
		return true
	}
	applied := s.Object.Base.Readable()
	return !dirty && len(applied) > 0 && s.DiffersBetween(applied[len(applied)-1], revision) == No
}

// hasAppliedFiles reports whether every file that has a say in the setting is as
// the receipt has it. That holds where a variable has changed the value.
func (s *Setting) hasAppliedFiles(revision *Revision) bool {
	r, version := s.Object.Receipt(), revision.Config
	instance := s.Object.In(version)
	if !r.KnowsContent() {
		return false
	}
	var names []string
	switch {
	case instance.Block != nil:
		names = append(s.files(version), instance.Block.Location.File)
		for depth, call := range instance.Address.Module {
			names = append(names, version.Config.Module(instance.Address.Module[:depth].Key()).Calls[call.Name].Location.File)
		}
	case instance.Presence == config.Undecided:
		// Its module is no longer downloaded, so any file may have a say.
		names = append(slices.Collect(maps.Keys(r.Files)), instance.Location.File)
	default:
		return false
	}
	for name := range r.Files {
		// These can have a say without being named.
		if isOverride(name) || config.IsVarFile(name) || path.Ext(name) == ".hcl" {
			names = append(names, name)
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		file, recorded := r.Files[name]
		if !recorded {
			// What was not recorded is downloaded, or is new.
			return slices.ContainsFunc(version.Config.OwnFiles(), func(own *config.File) bool { return own.Name == name })
		}
		changed, _, known := r.FileChanged(version.Config.Files, name)
		differs := changed || !known
		return differs && !file.Unheld
	})
}

func isOverride(name string) bool { return config.IsSource(name) && config.IsOverride(name) }

// undoesAhead reports whether the object has what the default branch gave it
// after the checkout left that branch.
func (s *Setting) undoesAhead() bool {
	if s.Object.Base.Ahead == nil || s.Before.Kind() == plan.KindUnknown {
		return false
	}
	fork, tip := s.Object.Base.Ahead()
	if fork.Config == nil || tip.Config == nil || s.DiffersBetween(fork, tip) == No {
		return false
	}
	return s.EditedSince(tip) != No && s.startsFrom(s.AloneAt(tip).Value)
}
