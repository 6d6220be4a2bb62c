package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/secret"
)

// fault is why a candidate is not proved.
type fault struct {
	why string
	// uncovered holds what differs still, where all that was aimed at is gone.
	uncovered map[plan.Address][]blame.Attribute
}

// proof holds one trial against the control.
type proof struct {
	*search
	batch []*Fix
	// was and now hold the control's and the trial's changes, and moved the
	// trial's address of each object that a candidate moves.
	was, now map[plan.Address]*blame.Judgement
	moved    map[plan.Address]plan.Address

	faults map[*Fix]fault
	// stray is a fault that points at no candidate.
	stray string
}

// faultsIn returns the candidates of a batch that a trial does not prove, and any
// fault that it cannot pin on one.
func (s *search) faultsIn(t *trial, batch []*Fix) (faults map[*Fix]fault, stray string) {
	p := &proof{search: s, batch: batch, faults: map[*Fix]fault{}, moved: map[plan.Address]plan.Address{}}
	for _, d := range t.diagnostics {
		redact := s.control.Secrets.RedactMessage
		p.fail(s.culprits(t, d, batch), "the engine stops: "+redact(secret.HideAssigned(d.Summary+firstSentence(redact(d.Detail)))))
	}
	if t.judged == nil {
		summary, _, _ := strings.Cut(t.failure, "\n")
		return p.faults, cmp.Or(p.stray, summary)
	}
	if len(t.diagnostics) > 0 {
		return p.faults, p.stray
	}
	p.was, p.now = replan.ByKey(s.control.Judgements), replan.ByKey(t.judged.Judgements)
	for to, from := range t.judged.Plan.MovedFrom {
		if s.control.Plan.MovedFrom[to] != from {
			p.moved[from.Canonical()] = to
		}
	}
	for _, f := range batch {
		if c := f.current(); c.Provider != "" && t.providers[c.Provider] != c.Version {
			p.fail([]*Fix{f}, "the engine did not take that version")
		}
		for _, target := range f.Targets {
			if p.shifter(target.Judgement) == nil {
				p.checkTarget(f, target)
			}
		}
	}
	for _, j := range s.control.Judgements {
		if p.shifter(j) == nil {
			p.checkKept(j)
		}
	}
	for _, j := range t.judged.Judgements {
		if f := p.shifter(j); f != nil {
			p.checkShifted(f, j)
		} else {
			p.checkNotNew(j)
		}
	}
	return p.faults, p.stray
}

func firstSentence(detail string) string {
	if sentence, _, _ := strings.Cut(strings.Join(strings.Fields(detail), " "), ". "); sentence != "" {
		return " (" + strings.TrimSuffix(sentence, ".") + ")"
	}
	return ""
}

// fail keeps the first fault of each candidate.
func (p *proof) fail(culprits []*Fix, why string) {
	if len(culprits) == 0 {
		p.stray = cmp.Or(p.stray, why)
	}
	for _, f := range culprits {
		if _, failed := p.faults[f]; !failed {
			p.faults[f] = fault{why: why}
		}
	}
}

func (p *proof) targeted(j *blame.Judgement) *Fix { return targeting(p.batch, j) }

// targeting returns the problem that a change of the control belongs to, or nil.
func targeting(fixes []*Fix, j *blame.Judgement) *Fix {
	for _, f := range fixes {
		if slices.ContainsFunc(f.Targets, func(t fix.Target) bool { return t.Judgement == j }) {
			return f
		}
	}
	return nil
}
