package plantext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// router separates the lines of units that ran at the same time.
type router struct {
	byOrigin map[origin]*stream
	streams  []*stream
	prefixes learntPrefixes
	skimmer  skimmer
	err      error
}

func newRouter(attention int) *router {
	return &router{byOrigin: map[origin]*stream{}, skimmer: skimmer{attention: attention, left: attention, open: map[*stream]bool{}}}
}

func (r *router) route(number int, text string) {
	if isDebugLine(text) || r.skimmer.skips(text) {
		return
	}
	l, from := cleanLine(number, text)
	if r.routeRecord(number, l.text) {
		return
	}
	s := r.streamOf(from)
	if !s.isInsideObject() {
		if p, rest := r.prefixes.cut(l, from); p != nil {
			from.learnt = p.model
			inner, _ := cleanLine(number, rest)
			s, l.text = r.streamOf(from), inner.text
			p.stream = s
		}
	}
	r.feed(s, l)
}

func (r *router) feed(s *stream, l line) {
	if s.feed(l); s.err != nil {
		r.err = s.err
	}
	r.skimmer.observe(s, l)
}

func (r *router) streamOf(from origin) *stream {
	s := r.byOrigin[from.withoutEngine()]
	if s == nil {
		if len(r.streams) == MaxUnits {
			r.err = fmt.Errorf("the text names more units than the limit of %d; give each unit's plan in a file of its own", MaxUnits)
		}
		s = newStream(from.unit)
		r.byOrigin[from.withoutEngine()], r.streams = s, append(r.streams, s)
	}
	if from.engine != "" {
		s.engine = from.engine
	}
	return s
}

func (r *router) plans() ([]*plan.Plan, error) {
	for _, l := range r.prefixes.strayErrors() {
		_, message, _ := strings.Cut(l.text, errorTitle)
		l.text = errorTitle + message
		r.feed(r.streamOf(origin{}), l)
	}
	var runs []*run
	for _, s := range r.streams {
		if r.prefixes.isProse(s) {
			continue
		}
		runs = append(runs, s.finish()...)
		if s.err != nil {
			return nil, s.err
		}
	}
	// Any program prints "Error:", so that alone makes no plan.
	if !slices.ContainsFunc(runs, (*run).looksLikePlan) {
		return nil, ErrNotPlan
	}
	var plans []*plan.Plan
	for _, run := range runs {
		if run.looksLikePlan() || run.plan.Errored || run.doubtful {
			plans = append(plans, run.result())
		}
	}
	return plans, nil
}
