package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

var (
	errEdited       = errors.New("it would hide an edit that is not applied yet")
	errLikelyEdited = errors.New("it would hide what is most likely an edit or a new value of a variable")
	errWide         = errors.New("it covers more than what differs, and would hide later edits of the rest")
)

// ignores proposes ever wider entries for the differences at paths, without repeats.
func (s *Situation) ignores(targets []Target, paths []plan.Path) (candidates []*Candidate) {
	instance := s.instance(targets[0].Change.Address)
	var tried []plan.Path
	for _, entries := range [][]plan.Path{s.finest(targets, paths), narrowest(instance, paths), topLevel(paths)} {
		if !slices.EqualFunc(entries, tried, slices.Equal) {
			candidates, tried = append(candidates, s.ignoreCandidate(targets, entries)), entries
		}
	}
	return candidates
}

// finest reaches into one of several blocks, which the engine takes for a list and not for a set.
func (s *Situation) finest(targets []Target, paths []plan.Path) (found []plan.Path) {
	if !s.Shows.Unchanged {
		return narrowest(s.instance(targets[0].Change.Address), paths)
	}
	for _, t := range targets {
		instance := s.instance(t.Change.Address)
		for _, a := range t.Unwanted {
			if !slices.ContainsFunc(paths, a.Path.HasPrefix) {
				continue
			}
			for _, leaf := range leaves(a.Path, instance.Argument(a.Path).Value, a.Before, a.After) {
				found = append(found, cutAtIndex(instance, leaf.Path, func(index, written int) bool { return index >= written }))
			}
		}
	}
	return outermost(found)
}

// narrowest cuts each path to where ignore_changes is sure to take effect: it does
// not reach into a block that the configuration lacks, nor one of several in a set.
func narrowest(instance *config.Instance, paths []plan.Path) (cut []plan.Path) {
	for _, path := range paths {
		cut = append(cut, cutAtIndex(instance, path, func(_, written int) bool { return written != 1 }))
	}
	return outermost(cut)
}

func cutAtIndex(instance *config.Instance, path plan.Path, stops func(index, written int) bool) plan.Path {
	for i, step := range path {
		if step.IsIndex && stops(step.Index, len(instance.Argument(path[:i]).Value.Items())) {
			return path[:i]
		}
	}
	return path
}

// weighIgnore refuses an entry that would hide a request, and leaves to the user
// one that gives up more than a single plain value.
func (s *Situation) weighIgnore(targets []Target, path plan.Path) (choice string, err error) {
	if s.hasPendingEdit(s.instance(targets[0].Change.Address), path) {
		return "", errEdited
	}
	for _, t := range targets {
		if slices.ContainsFunc(t.Unwanted, func(a blame.Attribute) bool { return a.Path.Overlaps(path) && a.Likeliest() == cause.ConfigEdit }) {
			return "", errLikelyEdited
		}
		wider := slices.ContainsFunc(t.Unwanted, func(a blame.Attribute) bool { return len(a.Path) > len(path) && a.Path.HasPrefix(path) })
		switch holdsMore := s.holdsMore(t, path); {
		case wider && s.instance(t.Change.Address).Block == nil:
			// Nothing tells what else is written there.
			return "", errWide
		case wider && holdsMore:
			return "", errWide
		case holdsMore, s.isMap(t, path):
			choice = cmp.Or(choice, fmt.Sprintf("no later edit of anything in %s would be applied", entry(path)))
		default:
			choice = cmp.Or(choice, s.weighCause(t, path))
		}
	}
	return choice, nil
}

// weighCause leaves it to the user to give up a configured list, or a value that has another owner or whose difference may pass.
func (s *Situation) weighCause(t Target, path plan.Path) (choice string) {
	contested := func(a blame.Attribute) bool { return a.Path.Overlaps(path) && a.Likeliest().Remedy == cause.OneOwner }
	passes := func(a blame.Attribute) bool { return a.Path.Overlaps(path) && !a.Likeliest().Lasts && !a.Recurring }
	switch written := s.instance(t.Change.Address).Argument(path).Value; {
	case t.Choice() != "", written.IsNull():
		return ""
	case !written.IsEmpty() && slices.ContainsFunc(t.Unwanted, contested):
		return ownerChoice
	case written.Kind() == plan.KindList && !written.IsEmpty() && !written.IsBlocks():
		return fmt.Sprintf("no later edit of anything in %s would be applied", entry(path))
	case slices.ContainsFunc(t.Unwanted, passes):
		return fmt.Sprintf("nothing shows that %s will always differ, and no later edit of it would be applied", entry(path))
	}
	return ""
}

// isMap reports whether path is a whole map or a list that serves as one, to which anybody may add a key.
func (s *Situation) isMap(t Target, path plan.Path) bool {
	if likeness.HasNamedEntries(t.Change.Before.At(path)) {
		return true
	}
	written := s.instance(t.Change.Address).Argument(path).Value
	return slices.Contains([]plan.Kind{written.Kind(), t.Change.Before.At(path).Kind(), t.Change.After.At(path).Kind()}, plan.KindObject) && !path[len(path)-1].IsIndex
}
