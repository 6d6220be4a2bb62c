// Package search is the fix command: it plans the candidates of package fix until one plan proves them.
package search

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// Fix is how the search for one problem ended.
type Fix struct {
	Targets []fix.Target
	// Found is nil if no candidate is left.
	Found    *fix.Candidate
	Rejected []Rejection
	// Held means that Found is the user's to choose, and its address was not named.
	Held bool

	// queue holds the candidates that are still to be tried, the current one first.
	queue []*fix.Candidate
	named bool
	// before is the advice that stands in for edits until the address is named, if any.
	before string
}

// Rejection is a candidate that failed.
type Rejection struct {
	*fix.Candidate
	Why string
}

// Fixes is the outcome of a search.
type Fixes struct {
	Case  *diagnose.Case
	Fixes []*Fix
	// Proved means that the engine planned with each fix that was found.
	Proved bool
	// Files holds the new contents that --write saves, by name in the case's folder.
	Files map[string][]byte
	// After is the judged plan with Files in place.
	After *diagnose.Case
	// Remaining holds what nobody is known to have asked for in After.
	Remaining []*blame.Judgement
	Plans     int

	refreshed []fix.Target
	originals *originals
	veil      *fix.Veil
	notes     []string
}

// Write saves all of Files or none: none if any has changed since the fixes were
// planned, or if install, which is called with them in place, fails.
func (r *Fixes) Write(install func() error) error {
	return atomicfile.ReplaceIf(r.Case.Dir, r.originals.Contents, r.Files, install)
}

// originals is the folder as the configuration was parsed from it, whatever
// happens to the files meanwhile.
type originals struct{ config.Overlay }

func (o *originals) ReadFile(name string) ([]byte, error) {
	content, err := o.Overlay.ReadFile(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		o.Contents[name] = content
	}
	return content, err
}

// Request says what to look for.
type Request struct {
	// Names, if any, are the only addresses to look at.
	Names []plan.Address
	// Kept holds the repository's overrides for downloaded modules, by key.
	Kept map[string][]byte
	// Earlier is the plan that the user has seen, or nil.
	Earlier    *diagnose.Case
	Neighbours Neighbours
}

// Run plans the configuration, with the kept overrides installed, and looks for
// a proved fix for what nobody asked for.
func Run(ctx context.Context, b *replan.Bench, request Request) (*Fixes, error) {
	in, _, err := b.Run(ctx, scratch.Experiment{Label: "the configuration as it is", ModuleFiles: moduleFiles(request.Kept)}, 3)
	if err != nil {
		return nil, err
	}
	control, err := b.Diagnose(ctx, in)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(b, control, request.Names)
	if err != nil {
		return nil, err
	}
	s.kept, s.neighbours = request.Kept, request.Neighbours
	// What reaches furthest comes late, when it may no longer be needed. The
	// choices come last, so that what is written was planned without them.
	var written *trial
	for _, chosen := range []func(*Fix) bool{(*Fix).isLocal, func(f *Fix) bool { return !f.isChoice() }} {
		if written, err = s.settle(ctx, chosen); err != nil {
			return nil, err
		}
		s.dropSolved(written)
	}
	for _, f := range s.fixes {
		f.Held = f.isChoice()
	}
	if _, err := s.settle(ctx, func(f *Fix) bool { return f.Held }); err != nil {
		return nil, err
	}
	result := &Fixes{Case: control, Fixes: s.fixes, Proved: true, Files: written.files, After: written.judged, originals: s.files, notes: s.notes}
	result.Plans, result.refreshed = b.Plans()+s.plansElsewhere, s.endedByRefresh(request.Earlier, request.Names)
	result.Remaining = slices.DeleteFunc(s.unwantedIn(written.judged), s.isForgottenByFix)
	return result, nil
}

// isForgottenByFix reports whether a change is no more than a candidate's own removed block.
func (s *search) isForgottenByFix(j *blame.Judgement) bool {
	return j.Change.Action == plan.Forget && slices.ContainsFunc(s.fixes, func(f *Fix) bool {
		return f.current() != nil && f.current().Forgets == j.Change.Address.Canonical()
	})
}

// Unproved takes the first candidate for each problem, where no plan can be made.
// Each is held unless its address is named.
func Unproved(c *diagnose.Case, names []plan.Address) (*Fixes, error) {
	s, err := newSearch(nil, c, names)
	if err != nil {
		return nil, err
	}
	var chosen []*Fix
	for _, f := range s.fixes {
		for len(f.queue) > 1 && f.queue[0].LongShot {
			f.queue = f.queue[1:]
		}
		if f.Held = !f.named; f.current() != nil {
			if f.Found = f.current(); f.named {
				chosen = append(chosen, f)
			}
		}
	}
	result := &Fixes{Case: c, Fixes: s.fixes, After: c, originals: s.files}
	result.Remaining = s.unwantedIn(c)
	result.Files, err = fix.Apply(s.files, editsOf(chosen))
	return result, err
}

// current returns the candidate to try, or nil.
func (f *Fix) current() *fix.Candidate {
	for len(f.queue) > 0 && f.queue[0].Impossible != "" {
		f.reject("not tried: " + f.queue[0].Impossible)
	}
	if len(f.queue) == 0 {
		return nil
	}
	return f.queue[0]
}

func (f *Fix) reject(why string) {
	f.Rejected, f.queue, f.Found = append(f.Rejected, Rejection{f.queue[0], why}), f.queue[1:], nil
}

func (f *Fix) isChoice() bool {
	c := f.current()
	if c == nil || c.Choice == "" {
		return false
	}
	return !f.named || c.Shift != nil
}

// isLocal reports whether the current candidate concerns its own objects alone.
func (f *Fix) isLocal() bool {
	return !f.isChoice() && !f.current().GoesBack && f.Targets[0].Reason().Remedy != cause.ReadEarly
}
