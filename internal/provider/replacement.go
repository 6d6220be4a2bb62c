package provider

import (
	"cmp"
	"errors"
	"slices"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/provider/plugin"
)

var (
	errNoChange       = errors.New("the provider planned no change for the made-up values")
	errAlwaysReplaced = errors.New("the provider replaces the made-up object even when nothing changes")
)

// outcome is what one change of one argument did. With an error it says nothing.
type outcome struct {
	replacement facts.Replacement
	// through is the computed attribute that the provider names in the argument's place.
	through string
	err     error
}

func (o outcome) isKnown() bool { return o.replacement != "" || o.err != nil }

// trial changes arguments from one of their two samples to the other.
type trial struct {
	*scene
	from int
	// opposite holds the outcomes of the change the other way.
	opposite, outcomes map[*plugin.Field]outcome
}

// findReplacements changes each argument one way and back, with other values
// for as long as the provider rejects or ignores them.
func (s *scene) findReplacements(fields []*plugin.Field, answers map[*plugin.Field]*facts.Argument) {
	for pending := fields; len(pending) > 0; {
		there, back := s.try(pending)
		failures := map[*plugin.Field]error{}
		for _, field := range pending {
			answer := answers[field]
			answer.Replacement, answer.Undecided = verdict(there[field], back[field]), ""
			answer.Through = cmp.Or(there[field].through, back[field].through)
			if err := there[field].err; answer.Replacement == facts.ReplacementUndecided {
				answer.Undecided = reason(err)
				if s.noiseErr == nil && !costly(err) && !errors.Is(err, errAlwaysReplaced) {
					failures[field] = err
				}
			}
		}
		pending = s.resample(failures)
	}
}

// resample finds other values for arguments, and returns those that have some.
func (s *scene) resample(failures map[*plugin.Field]error) []*plugin.Field {
	fields := slices.DeleteFunc(s.arguments(), func(field *plugin.Field) bool { return failures[field] == nil })
	if len(fields) == 0 {
		return nil
	}
	var complaints plugin.Rejection
	failed := values{}
	for _, field := range fields {
		rejection, _ := errors.AsType[plugin.Rejection](failures[field])
		complaints, failed[field] = append(complaints, rejection...), s.samples.value(field, 1)
	}
	taught := s.teach(complaints, s.set(s.config, failed))
	return slices.DeleteFunc(fields, func(field *plugin.Field) bool {
		return !slices.ContainsFunc(taught, func(inner *plugin.Field) bool { return holds(field, inner) }) && !s.samples.advance(field)
	})
}

// holds reports whether inner is field or one of its own arguments.
func holds(field, inner *plugin.Field) bool {
	return field == inner || field.Body().Field(inner.Name) == inner
}

func verdict(there, back outcome) facts.Replacement {
	if there.replacement != "" && back.replacement != "" && there.replacement != back.replacement {
		return facts.ReplacementSometimes
	}
	return cmp.Or(there.replacement, back.replacement, facts.ReplacementUndecided)
}

// try changes the fields, and changes back those for which that may tell more.
func (s *scene) try(fields []*plugin.Field) (there, back map[*plugin.Field]outcome) {
	there, back = map[*plugin.Field]outcome{}, map[*plugin.Field]outcome{}
	t := trial{scene: s, outcomes: there, opposite: back}
	t.run(fields)
	t.reversed().run(slices.DeleteFunc(slices.Clone(fields), func(field *plugin.Field) bool {
		sameBothWays := there[field].err == nil && !s.samples.hasDirection(field)
		return sameBothWays || back[field].isKnown() || costly(there[field].err)
	}))
	return there, back
}

func (t trial) reversed() trial {
	return trial{scene: t.scene, from: 1 - t.from, outcomes: t.opposite, opposite: t.outcomes}
}

// sample returns one end of an argument's change. A block comes and goes, so
// that it does not answer for a change of its arguments.
func (t trial) sample(field *plugin.Field, which int) plan.Value {
	switch {
	case !field.Nested:
		return t.samples.value(field, which)
	case !field.Required && which == 0:
		return field.Absent()
	case !field.Required:
		return t.samples.value(field, 0)
	}
	if which == 0 || t.state.At(t.path(field)).Kind() != plan.KindList {
		return t.samples.value(field, which)
	}
	return plan.List(append(slices.Clone(t.samples.value(field, 0).Items()), t.samples.minimal(field.Body(), 1))...)
}

// run changes all the fields in one plan, and plans again for those of which
// that plan says nothing certain.
func (t trial) run(fields []*plugin.Field) {
	if len(fields) == 0 {
		return
	}
	before, after := values{}, values{}
	for _, field := range fields {
		before[field], after[field] = t.sample(field, t.from), t.sample(field, 1-t.from)
	}
	prior := t.set(t.state, before)
	planned, err := t.plan(prior, t.set(t.config, after))
	if err != nil {
		t.failed(fields, err)
		return
	}
	replace := withoutArtefacts(planned, prior)
	if len(replace) == 0 {
		for _, field := range fields {
			t.outcomes[field] = inPlace(field, before[field], planned.State.At(t.path(field)))
		}
		return
	}
	rest := slices.DeleteFunc(slices.Clone(fields), func(field *plugin.Field) bool {
		answer, named := t.blame(field, replace)
		if named {
			t.outcomes[field] = outcome{replacement: answer}
		}
		return named
	})
	if len(rest) == len(fields) {
		t.unexplained(fields, replace)
		return
	}
	// A replacement hides what the others would do alone. One that depends on the
	// direction names its argument, so what is in place the other way is settled.
	if t.from == 0 {
		t.reversed().run(slices.DeleteFunc(slices.Clone(rest), func(field *plugin.Field) bool { return t.opposite[field].isKnown() }))
	}
	t.run(slices.DeleteFunc(rest, func(field *plugin.Field) bool {
		if t.opposite[field].replacement == facts.ReplacementInPlace {
			t.outcomes[field] = t.opposite[field]
		}
		return t.outcomes[field].isKnown()
	}))
}

// blame tells whether the forcing paths name the field. A block that is named
// only through one of its arguments can change in other ways without harm.
func (t trial) blame(field *plugin.Field, replace []plan.Path) (_ facts.Replacement, named bool) {
	own := t.path(field)
	named = slices.ContainsFunc(replace, func(path plan.Path) bool { return path.HasPrefix(own) })
	if field.Nested && !slices.ContainsFunc(replace, own.HasPrefix) {
		return facts.ReplacementSometimes, named
	}
	return facts.ReplacementForced, named
}

func inPlace(field *plugin.Field, before, planned plan.Value) outcome {
	same := before.Equal(planned)
	if field.Nested && before.Kind() == plan.KindList && planned.Kind() == plan.KindList {
		same = len(before.Items()) == len(planned.Items())
	}
	if same && !field.WriteOnly {
		return outcome{err: errNoChange}
	}
	return outcome{replacement: facts.ReplacementInPlace}
}

// withoutArtefacts drops the forcing paths of computed attributes that a real
// state would hold and the made-up one lacks.
func withoutArtefacts(planned plugin.Planned, prior plan.Value) []plan.Path {
	return slices.DeleteFunc(planned.Replace, func(path plan.Path) bool {
		return !planned.Legacy && prior.At(path).IsNull() && planned.State.At(path).Kind() == plan.KindUnknown
	})
}

// unexplained handles a replacement whose paths name none of the changed
// fields, but an enclosing set or block, or an attribute derived from one.
func (t trial) unexplained(fields []*plugin.Field, replace []plan.Path) {
	t.findNoise()
	noisy := slices.ContainsFunc(replace, func(path plan.Path) bool { return overlapsAny(path, t.noise) })
	switch {
	case noisy:
		t.settle(fields, outcome{err: errAlwaysReplaced})
	case len(fields) == 1:
		t.settle(fields, t.forcedBy(replace))
	default:
		t.split(fields)
	}
}

// forcedBy is the outcome of a replacement that does not name the one changed field.
func (t trial) forcedBy(replace []plan.Path) outcome {
	for _, path := range replace {
		if field := fieldAt(t.schema, path); field != nil && field.Name != "id" && !field.CanBeSet() {
			return outcome{replacement: facts.ReplacementIndirect, through: path.String()}
		}
	}
	return outcome{replacement: facts.ReplacementForced}
}

func (t trial) failed(fields []*plugin.Field, err error) {
	t.findNoise()
	switch {
	case t.noiseErr != nil:
		t.settle(fields, outcome{err: t.noiseErr})
	case len(fields) == 1:
		t.settle(fields, outcome{err: err})
	case costly(err): // Halving would pay for one culprit again and again.
		for i := range fields {
			t.run(fields[i : i+1])
		}
	default:
		t.split(fields)
	}
}

func (t trial) split(fields []*plugin.Field) {
	t.run(fields[:len(fields)/2])
	t.run(fields[len(fields)/2:])
}

func (t trial) settle(fields []*plugin.Field, result outcome) {
	for _, field := range fields {
		t.outcomes[field] = result
	}
}

// findNoise plans no change at all, once.
func (s *scene) findNoise() {
	if !s.noiseKnown {
		planned, err := s.plan(s.state, s.config)
		s.noise, s.noiseErr, s.noiseKnown = planned.Replace, err, true
	}
}

func overlapsAny(path plan.Path, others []plan.Path) bool {
	return slices.ContainsFunc(others, path.Overlaps)
}
