package auditlog

import (
	"cmp"
	"slices"
)

// Search matches events with objects as they stream by. It keeps no event.
type Search struct {
	// Problems say what could not be read or asked, one sentence each.
	Problems []string

	index   map[string][]*Object
	periods map[Cloud]*Period
	// outcomes holds how the calls that take several events ended.
	outcomes map[callID]outcome
	// candidates is reused from one event to the next.
	candidates []*Object
}

// NewSearch returns a search for the writes to these objects.
func NewSearch(objects []*Object) *Search {
	s := &Search{index: map[string][]*Object{}, periods: map[Cloud]*Period{}, outcomes: map[callID]outcome{}}
	for _, o := range objects {
		for _, key := range o.keys() {
			s.index[key] = append(s.index[key], o)
		}
	}
	return s
}

func (s *Search) add(e *event) {
	s.cover(e)
	if !e.writes {
		return
	}
	if e.outcome == failed {
		// A failure's event lacks the request, which may be all that named the object.
		if e.call != 0 {
			s.outcomes[e.call] = failed
		}
		return
	}
	s.candidates = s.candidates[:0]
	e.mentions(func(text []byte) {
		for _, o := range s.index[string(text)] {
			if o.cloud() == e.cloud && !slices.Contains(s.candidates, o) {
				s.candidates = append(s.candidates, o)
			}
		}
	})
	for _, o := range s.candidates {
		if e.call != 0 && e.outcome > s.outcomes[e.call] {
			s.outcomes[e.call] = e.outcome
		}
		if o.isNamedBy(e) {
			o.add(e)
		}
	}
}

func (s *Search) cover(e *event) {
	p := s.periods[e.cloud]
	if p == nil {
		p = &Period{Cloud: e.cloud, From: e.when, To: e.when}
		s.periods[e.cloud] = p
	}
	p.Events++
	if e.when.Before(p.From) {
		p.From = e.when
	}
	if e.when.After(p.To) {
		p.To = e.when
	}
}

// Periods returns what was read of each cloud's events, reads and failures included.
func (s *Search) Periods() []Period {
	var periods []Period
	for _, p := range s.periods {
		periods = append(periods, *p)
	}
	slices.SortFunc(periods, func(a, b Period) int { return cmp.Compare(a.Cloud, b.Cloud) })
	return periods
}

// Actors returns the successful writes to an object since the last apply, newest
// first. Where there are too many, those that only touched it are left out first.
func (s *Search) Actors(o *Object) []Actor {
	var calls []call
	for _, c := range slices.Concat(o.telling, o.touching) {
		switch {
		case len(calls) == MaxActors:
		case max(c.outcome, s.outcomes[c.id]) != succeeded:
		case c.When.Before(o.applied):
		case slices.ContainsFunc(calls, c.isSame):
		default:
			calls = append(calls, c)
		}
	}
	slices.SortFunc(calls, newestFirst)
	var actors []Actor
	for _, c := range calls {
		actors = append(actors, c.Actor)
	}
	return actors
}
