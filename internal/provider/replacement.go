package provider

import (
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
	replaced bool
	err      error
}

// trial changes arguments from one of their two samples to the other.
type trial struct {
	*scene
	from     int
	outcomes map[*plugin.Field]outcome
}

// findReplacements changes each argument one way and back, with other values
// for as long as the provider rejects or ignores them.
func (s *scene) findReplacements(answers map[*plugin.Field]*facts.Argument) {
	for pending := s.arguments(); len(pending) > 0; {
		there, back := s.try(pending, 0), s.try(pending, 1)
		var open []*plugin.Field
		rejected := values{}
		var complaints plugin.Rejection
		for _, field := range pending {
			if answers[field].Replacement = verdict(there[field], back[field]); answers[field].Replacement != facts.ReplacementUndecided {
				if answers[field].DefaultKind != facts.DefaultUndecided {
					answers[field].Undecided = ""
				}
				continue
			}
			answers[field].Undecided = reason(there[field].err)
			rejection, isRejection := errors.AsType[plugin.Rejection](there[field].err)
			if s.noiseErr == nil && (isRejection || errors.Is(there[field].err, errNoChange) || errors.Is(there[field].err, plugin.ErrCrashed)) {
				open, complaints = append(open, field), append(complaints, rejection...)
				rejected[field] = s.samples.value(field, 1)
			}
		}
		if len(open) == 0 {
			return
		}
		taught := s.teach(complaints, s.set(s.config, rejected))
		pending = slices.DeleteFunc(open, func(field *plugin.Field) bool {
			return !slices.ContainsFunc(taught, func(inner *plugin.Field) bool { return holds(field, inner) }) && !s.samples.advance(field)
		})
	}
}

// holds reports whether inner is field or one of its own arguments.
func holds(field, inner *plugin.Field) bool {
	return field == inner || field.Body().Field(inner.Name) == inner
}

func verdict(there, back outcome) facts.Replacement {
	switch {
	case there.err != nil && back.err != nil:
		return facts.ReplacementUndecided
	case there.err == nil && back.err == nil && there.replaced != back.replaced:
		return facts.ReplacementSometimes
	case there.replaced || back.replaced:
		return facts.ReplacementForced
	}
	return facts.ReplacementInPlace
}

func (s *scene) try(fields []*plugin.Field, from int) map[*plugin.Field]outcome {
	t := trial{scene: s, from: from, outcomes: map[*plugin.Field]outcome{}}
	t.run(fields)
	return t.outcomes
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
	present := t.state.At(t.path(field))
	if which == 0 || present.Kind() != plan.KindList {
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
	replace := t.withoutArtefacts(planned, prior)
	if len(replace) == 0 {
		for _, field := range fields {
			t.outcomes[field] = inPlace(field, before[field], planned.State.At(t.path(field)))
		}
		return
	}
	rest := slices.DeleteFunc(slices.Clone(fields), func(field *plugin.Field) bool {
		named := slices.ContainsFunc(replace, func(path plan.Path) bool { return t.blames(path, field) })
		if named {
			t.outcomes[field] = outcome{replaced: true}
		}
		return named
	})
	if len(rest) < len(fields) {
		t.run(rest)
		return
	}
	t.unexplained(fields, replace)
}

// blames reports whether a forcing path is the field's own.
func (t trial) blames(path plan.Path, field *plugin.Field) bool {
	own := t.path(field)
	if field.Nested && field.Required && field.Type.Kind == plugin.List {
		return slices.Equal(path, own)
	}
	return path.HasPrefix(own)
}

func inPlace(field *plugin.Field, before, planned plan.Value) outcome {
	if before.Equal(planned) && !field.WriteOnly {
		return outcome{err: errNoChange}
	}
	return outcome{}
}

// withoutArtefacts drops the forcing paths that only a made-up state has: the
// id, which the older SDK adds to any other, and computed attributes that
// a real state would hold.
func (t trial) withoutArtefacts(planned plugin.Planned, prior plan.Value) []plan.Path {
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
		t.settle(fields, outcome{replaced: true})
	default:
		t.split(fields)
	}
}

func (t trial) failed(fields []*plugin.Field, err error) {
	if t.findNoise(); t.noiseErr != nil {
		t.settle(fields, outcome{err: t.noiseErr})
	} else if len(fields) == 1 {
		t.settle(fields, outcome{err: err})
	} else {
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
