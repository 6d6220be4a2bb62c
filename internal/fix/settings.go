package fix

import (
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
	path     plan.Path
	value    plan.Value
	reason   *cause.Cause
}

// settings proposes to write the values that the objects have, and then to ignore them.
func (s *Situation) settings(targets []Target) (candidates []*Candidate) {
	instance := s.instance(targets[0].Change.Address)
	var wanted []setting
	var all, unpinned []plan.Path
	for _, t := range targets {
		for _, a := range t.Unwanted {
			if a.MarksOnly || a.Likeliest() == cause.ProviderUnknowns {
				continue
			}
			all = append(all, a.Path)
			found := s.settingsFor(t, a)
			if wanted = append(wanted, found...); found == nil {
				unpinned = append(unpinned, a.Path)
			}
		}
	}
	if instance.Block == nil || instance.Block.File == nil || all == nil {
		return nil
	}
	reason := targets[0].Reason()
	if wanted != nil {
		pinned := s.pinCandidate(wanted, s.pinWhereWritten)
		candidates = append(candidates, pinned.and(s.ignoreCandidate(instance, narrowest(instance, unpinned), reason)))
		// The value may come from a local that others read too.
		if direct := s.pinCandidate(wanted, s.pinOnTheSpot); direct.Edits != nil && !slices.Equal(direct.Edits, pinned.Edits) && unpinned == nil {
			direct.Summary += ", in the resource's own block"
			candidates = append(candidates, direct)
		}
	}
	var tried []plan.Path
	for _, paths := range [][]plan.Path{narrowest(instance, all), topLevel(all)} {
		if !slices.EqualFunc(paths, tried, slices.Equal) {
			candidates, tried = append(candidates, s.ignoreCandidate(instance, paths, reason)), paths
		}
	}
	return candidates
}

// and joins two candidates; other may be nil.
func (c *Candidate) and(other *Candidate) *Candidate {
	if other == nil || c.Impossible != "" {
		return c
	}
	both := &Candidate{Summary: c.Summary + ", and " + other.Summary, Caveat: other.Caveat, Impossible: other.Impossible}
	if both.Impossible == "" {
		both.Edits, both.Touches = slices.Concat(c.Edits, other.Edits), slices.Concat(c.Touches, other.Touches)
	}
	return both
}

// settingsFor returns what to write so that one difference goes, or nil.
func (s *Situation) settingsFor(t Target, a blame.Attribute) (found []setting) {
	instance, reason := s.instance(t.Change.Address), a.Likeliest()
	switch {
	case reason.Remedy == cause.Ignore, reason.Remedy == cause.ReadEarly:
		return nil
	case reason == cause.DefaultAdded && a.Before.IsZero():
		// The empty value plans clean today, and destroys the object once the
		// provider is mended. The new default is the only one that is safe.
		if a.After.IsZero() {
			return nil
		}
		return []setting{{instance, a.Path, a.After, reason}}
	case a.Before.IsEmpty():
		return nil
	}
	for _, leaf := range leaves(a.Path, instance.Argument(a.Path).Value, a.Before, a.After) {
		found = append(found, setting{instance, leaf.Path, leaf.Before, reason})
	}
	return found
}

// leaves splits a difference between lists of objects into the fields that differ,
// at the indexes that the configuration has them. A set has another order in a plan.
func leaves(path plan.Path, written, before, after plan.Value) (found []plan.Difference) {
	count := len(written.Items())
	whole := []plan.Difference{{Path: path, Before: before}}
	if !written.IsBlocks() || !before.IsBlocks() || !after.IsBlocks() || len(before.Items()) != count || len(after.Items()) != count {
		return whole
	}
	olds, news := closest(written.Items(), before.Items()), closest(written.Items(), after.Items())
	var unwritten []plan.Difference
	for i, item := range written.Items() {
		for key, old := range olds[i].Fields() {
			at, fresh := path.Append(plan.Index(i), plan.Attr(key)), news[i].Field(key)
			switch {
			case old.Equivalent(fresh), fresh.Has(plan.KindUnknown):
			case item.Field(key).IsNull():
				unwritten = append(unwritten, plan.Difference{Path: at, Before: old})
			default:
				found = append(found, leaves(at, item.Field(key), old, fresh)...)
			}
		}
	}
	switch {
	case found != nil:
		// Computed fields differ too when an element of a set is made anew.
		return found
	case unwritten != nil:
		return unwritten
	}
	return whole
}

// closest pairs each written object with the one among others that is most like it.
func closest(written, others []plan.Value) []plan.Value {
	type pairing struct{ written, other, score int }
	var pairings []pairing
	for i, item := range written {
		for j, other := range others {
			p := pairing{written: i, other: j}
			for key, value := range item.Fields() {
				if value.Equivalent(other.Field(key)) {
					p.score += 2
				} else if value.IsScalar() && resembles(value.Text(), other.Field(key).Text()) {
					p.score++
				}
			}
			pairings = append(pairings, p)
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return b.score - a.score })
	paired, taken := make([]plan.Value, len(written)), make([]bool, len(others))
	for _, p := range pairings {
		if paired[p.written].IsNull() && !taken[p.other] {
			paired[p.written], taken[p.other] = others[p.other], true
		}
	}
	return paired
}

func resembles(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}

// A pinner writes the settings of one path.
type pinner func(settings []setting, why string) ([]Edit, error)

func (s *Situation) pinCandidate(wanted []setting, pin pinner) *Candidate {
	c := &Candidate{}
	byPath := map[string][]setting{}
	for _, one := range wanted {
		name := one.path.String()
		if byPath[name] == nil {
			c.Touches = append(c.Touches, one.path)
		}
		byPath[name] = append(byPath[name], one)
	}
	var parts []string
	var edits []Edit
	var failure error
	for _, path := range c.Touches {
		settings := byPath[path.String()]
		parts = append(parts, describe(settings))
		more, err := pin(settings, comment("Pinned", settings[0].reason))
		for _, one := range settings {
			if unfit := pinnable(one.value); unfit != nil {
				err = unfit
			}
		}
		if edits = append(edits, more...); err != nil {
			failure = err
		}
	}
	c.Summary = "set " + strings.Join(parts, ", ")
	if failure == nil {
		edits, failure = s.outOfDownloads(wanted[0].instance, c.Touches, edits, comment("Pinned", wanted[0].reason))
	}
	return c.attempt(edits, failure)
}

// maxShown bounds a value inside a summary; the diff shows it whole.
const maxShown = 60

func describe(settings []setting) string {
	first := settings[0]
	text := first.value.String()
	if len(text) > maxShown || first.value.IsBlocks() || slices.ContainsFunc(settings, func(one setting) bool { return !one.value.Equal(first.value) }) {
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
