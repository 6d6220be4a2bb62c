package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// setting is one value to write for one instance.
type setting struct {
	instance *config.Instance
	address  plan.Address
	path     plan.Path
	value    plan.Value
	reason   *cause.Cause
	// isDefault means that value is the provider's new default, and partial that
	// plan text may have left some of it out.
	isDefault, partial bool
}

// block is the path of what holds the setting.
func (s setting) block() plan.Path { return s.path[:len(s.path)-1] }

// settings proposes to write the values that the objects have, and to ignore them.
func (s *Situation) settings(targets []Target) (pins, ignores []*Candidate) {
	var wanted []setting
	var all, unpinned []plan.Path
	for _, t := range targets {
		for _, a := range t.Unwanted {
			if a.MarksOnly || a.Likeliest().Remedy == cause.Wait {
				continue
			}
			all = append(all, a.Path)
			switch found := s.settingsFor(t, a); {
			case found == nil:
				unpinned = append(unpinned, a.Path)
			case !s.isCopy(t, a):
				wanted = append(wanted, found...)
			}
		}
	}
	if wanted != nil {
		pinned := s.pinCandidate(wanted, s.pinWhereWritten)
		// An input leaves the other callers of a shared module as they are.
		if s.sharedFile(pinned.Edits) != "" {
			if passed := s.pinCandidate(wanted, s.pinByInput); passed.Edits != nil {
				pinned = passed
			}
		}
		pins = append(pins, pinned.and(s.ignoreCandidate(targets, s.finest(targets, unpinned))))
		// The value may come from a local that others read too.
		if direct := s.pinCandidate(wanted, s.pinOnTheSpot); direct.Edits != nil && !slices.Equal(direct.Edits, pinned.Edits) && unpinned == nil {
			direct.Summary += ", in the resource's own block"
			pins = append(pins, direct)
		}
	}
	return pins, s.ignores(targets, all)
}

// isCopy reports whether the provider computes an unset attribute from another that differs
// in the same way, and whose name is part of its own: tags_all from tags.
func (s *Situation) isCopy(t Target, a blame.Attribute) bool {
	return !s.instance(t.Change.Address).Writes(a.Path.Root()) && slices.ContainsFunc(t.Unwanted, func(original blame.Attribute) bool {
		isNamedAfter := a.Path.Root() != original.Path.Root() && strings.Contains(a.Path.Root(), original.Path.Root())
		return isNamedAfter && len(a.Path) > 1 && slices.Equal(a.Path[1:], original.Path[1:]) && a.Before.Equal(original.Before)
	})
}

// settingsFor returns what to write so that one difference goes, or nil.
func (s *Situation) settingsFor(t Target, a blame.Attribute) (found []setting) {
	instance, reason := s.instance(t.Change.Address), a.Likeliest()
	switch remedy := reason.Remedy; {
	case remedy == cause.Ignore, remedy == cause.OneOwner, remedy == cause.ReadEarly:
		return nil
	case remedy == cause.Adopt && !cause.Recovered(s.Object(t.Change), a.Before):
		return nil
	case remedy == cause.PinDefault && a.Before.IsZero():
		// The empty value plans clean today, and destroys the object once the
		// provider is mended. The new default is the only one that is safe.
		if a.After.IsZero() {
			return nil
		}
		return []setting{{instance: instance, address: t.Change.Address.Canonical(), path: a.Path, value: a.After, reason: reason, isDefault: true}}
	case a.Before.IsEmpty():
		return nil
	}
	for _, leaf := range leaves(a.Path, instance.Argument(a.Path).Value, a.Before, a.After) {
		if movesAgain(instance, leaf, reason) {
			return nil
		}
		whole := leaf.Before.IsScalar() && !strings.Contains(leaf.Before.Text(), "\n")
		found = append(found, setting{instance: instance, address: t.Change.Address.Canonical(), path: leaf.Path, value: leaf.Before, reason: reason, partial: !s.Shows.Unchanged && !whole})
	}
	return found
}

// ImportWouldLose reports whether a difference clears what an imported object has and the
// configuration leaves unset. It shows once the target's replacement is gone.
func (s *Situation) ImportWouldLose(t Target, a blame.Attribute) bool {
	if t.Change.Action != plan.Replace || t.Reason().Remedy != cause.Adopt || a.Likeliest().Remedy != cause.Adopt {
		return false
	}
	return !a.Before.IsZero() && pinnable(a.Before) == nil && s.instance(t.Change.Address).Argument(a.Path).Value.IsNull()
}

// A pinner writes the settings of one path.
type pinner func(settings []setting, why string) ([]Edit, error)

func (s *Situation) pinCandidate(wanted []setting, pin pinner) *Candidate {
	c := &Candidate{pins: map[plan.Address][]setting{}}
	byPath := map[string][]setting{}
	var unfit, unknown error
	for _, one := range wanted {
		name := one.path.String()
		if byPath[name] == nil {
			c.Touches = append(c.Touches, one.path)
		}
		byPath[name], c.pins[one.address] = append(byPath[name], one), append(c.pins[one.address], one)
		c.LongShot = c.LongShot || one.isDefault
		switch unfit = cmp.Or(unfit, pinnable(one.value)); {
		case s.namesSecret(one.path):
			unfit = errSecret
		case one.partial:
			unknown = errPartial
		case !isEditable(one.instance):
			unknown = errNoSources
		}
	}
	var parts []string
	for _, path := range c.Touches {
		parts = append(parts, describe(byPath[path.String()]))
	}
	if c.Summary = "set " + strings.Join(parts, ", "); cmp.Or(unfit, unknown) != nil {
		return c.attempt(nil, cmp.Or(unfit, unknown))
	}
	var edits []Edit
	for _, path := range c.Touches {
		settings := byPath[path.String()]
		more, err := pin(settings, pinComment(settings[0].reason))
		if edits = append(edits, more...); err != nil {
			return c.attempt(nil, err)
		}
		if s.hasPendingEdit(settings[0].instance, path) {
			c.Choice = "it writes over an edit that is not applied yet"
		}
	}
	return c.attempt(s.outOfDownloads(wanted[0].instance, c.Touches, edits, pinComment(wanted[0].reason)))
}

// maxShown bounds a value inside a summary; the diff shows it whole.
const maxShown = 60

func describe(settings []setting) string {
	first := settings[0]
	text := first.value.String()
	if len(text) > maxShown || first.partial || first.value.IsBlocks() || slices.ContainsFunc(settings, func(one setting) bool { return !one.value.Equal(first.value) }) {
		return first.path.String() + " to what the object has"
	}
	return fmt.Sprintf("%s = %s", first.path, text)
}

// pinWhereWritten follows each value to where it comes from.
func (s *Situation) pinWhereWritten(settings []setting, why string) ([]Edit, error) {
	edits, err := s.pinEach(settings, why, Pin)
	if errors.Is(err, errDownloaded) || errors.Is(err, ErrConflict) {
		return s.pinOnTheSpot(settings, why)
	}
	return edits, err
}

// pinOnTheSpot edits the block, with a value for each instance if they differ.
func (s *Situation) pinOnTheSpot(settings []setting, why string) ([]Edit, error) {
	edits, err := s.pinEach(settings, why, pinInBlock)
	if errors.Is(err, ErrConflict) {
		return s.pinByInstance(settings, why)
	}
	return edits, err
}

// pinEach returns ErrConflict if an edit would give any instance of the block
// another value than it should have.
func (s *Situation) pinEach(settings []setting, why string, pin func(*config.Instance, plan.Path, plan.Value, string) ([]Edit, error)) (all []Edit, err error) {
	placeOfEdits := func(edits []Edit) string {
		last := edits[len(edits)-1]
		return fmt.Sprint(last.File, last.Start, last.sets)
	}
	written, targeted := map[string][]Edit{}, map[*config.Instance]bool{}
	values := map[string]plan.Value{}
	for _, one := range settings {
		edits, err := pin(one.instance, one.path, one.value, why)
		if err != nil {
			return nil, err
		}
		place := placeOfEdits(edits)
		if earlier := written[place]; earlier == nil {
			all = append(all, edits...)
		} else if !slices.Equal(earlier, edits) {
			return nil, ErrConflict
		}
		written[place], values[place], targeted[one.instance] = edits, one.value, true
	}
	path := settings[0].path
	for _, other := range s.sharing(settings[0].instance) {
		if targeted[other] {
			continue
		}
		if edits, err := pin(other, path, settings[0].value, why); err == nil {
			if value, shared := values[placeOfEdits(edits)]; shared && !s.planned(other, path).Equal(value) {
				return nil, ErrConflict
			}
		}
	}
	return all, nil
}

// outOfDownloads turns the edits to a downloaded module into an override.
func (s *Situation) outOfDownloads(instance *config.Instance, paths []plan.Path, edits []Edit, why string) ([]Edit, error) {
	own := s.Now.Config.OwnFiles()
	var kept, foreign []Edit
	for _, edit := range edits {
		isSource := slices.ContainsFunc(s.Now.Config.Module(instance.Address.Module.Key()).Files, func(f *config.File) bool { return f.Name == edit.File })
		isOwn := slices.ContainsFunc(own, func(f *config.File) bool { return f.Name == edit.File })
		if instance.Downloaded() && isSource && !isOwn {
			foreign = append(foreign, edit)
		} else {
			kept = append(kept, edit)
		}
	}
	if foreign == nil {
		return edits, nil
	}
	var members []string
	for _, path := range topLevel(paths) {
		text, err := restated(instance.Block, path.Root(), foreign)
		if err != nil {
			return nil, err
		}
		members = append(members, text)
	}
	return append(kept, override(instance, members, why)), nil
}
