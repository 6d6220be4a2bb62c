package verdict

import (
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
)

// Question is one thing to decide: an attribute's difference, or a whole change.
type Question struct {
	Object *facts.Object
	// Attribute is nil for a whole change.
	Attribute *facts.Attribute
	// SideEffect tells whether it is what an edit does by the way: to an object
	// that somebody meant to keep, behind depends_on, or after an import.
	SideEffect facts.Answer
	// Root is the ruling on the change that it follows from, or nil. RootUnsure
	// means that it may not follow from that after all.
	Root       *Ruling
	RootUnsure bool
}

// Decide applies the four tests. A change is requested when it is no side effect,
// and somebody's claim is necessary for it and survives every doubt; the doubts
// are the tests "not behind" and "sufficient".
func Decide(q Question) Ruling {
	switch q.SideEffect {
	case facts.Yes:
		return Ruling{Verdict: Unrequested}
	case facts.Maybe:
		return Ruling{Verdict: Unknown, Step: Review}
	case facts.No:
	}
	if ruling, shown := q.shownUnasked(); shown {
		return ruling
	}
	var doubted *Ruling
	refuted := false
	for c := range q.claims {
		if c.necessary == facts.No {
			continue
		}
		if c.consultTrial(); c.necessary == facts.No {
			refuted = true
			continue
		}
		doubt := c.firstDoubt()
		if doubt == nil {
			ruling := c.ruling(Verdict{requested}, c.sentence)
			ruling.Request = c.request()
			return ruling
		}
		if doubted == nil {
			doubted = new(c.ruling(Unknown, doubt.sentence))
			doubted.Step = q.open(doubt.step)
		}
	}
	switch {
	case doubted != nil:
		return *doubted
	case q.Root != nil:
		return Ruling{Verdict: q.Root.Verdict, Basis: q.Root.Basis, Claim: Cascade, Step: q.Root.Step}
	case refuted:
		return Ruling{Verdict: Unrequested, Basis: OnReplan, Evidence: []string{baseSentence}}
	}
	return q.unclaimed()
}

// unclaimed is unrequested unless the evidence has a gap in which a request could hide.
func (q Question) unclaimed() Ruling {
	if q.upgradeMakes() {
		return Ruling{Verdict: Unrequested, Basis: OnReplan, Evidence: []string{upgradeSentence}}
	}
	for _, find := range gaps {
		if gap := find(q); gap != nil {
			return Ruling{Verdict: Unknown, Basis: q.basis(), Evidence: gap.evidence(), Step: q.open(gap.step)}
		}
	}
	if q.persistsIn(q.trials().BaseConfig) {
		return Ruling{Verdict: Unrequested, Basis: OnReplan, Evidence: []string{baseSentence}}
	}
	return Ruling{Verdict: Unrequested, Basis: q.basis()}
}

// shownUnasked looks for proof that no request is behind a difference, whatever was edited.
func (q Question) shownUnasked() (ruling Ruling, shown bool) {
	a := q.Attribute
	switch {
	case a == nil, isRenewal(a):
		return ruling, false
	case a.Configured == facts.No && q.upgradeMakes():
		return Ruling{Verdict: Unrequested, Basis: OnReplan, Evidence: []string{upgradeSentence}, Recurring: a.CameBack()}, true
	case a.CameBack():
		return Ruling{Verdict: Unrequested, Basis: OnBase, Recurring: true}, true
	case !refreshShows(a) && !logsShow(a):
		return ruling, false
	case q.persistsIn(q.trials().BaseConfig), q.upgradeMakes():
		return Ruling{Verdict: Unrequested, Basis: OnReplan}, true
	}
	return Ruling{Verdict: Unrequested}, true
}

// refreshShows reports whether the plan only goes back to what was last applied,
// or fills in an attribute that the state's provider did not have.
func refreshShows(a *facts.Attribute) bool {
	if a.RefreshMoved != facts.Yes {
		return a.Base == nil && a.IsNewToState() && a.Configured == facts.No && a.After.IsScalar()
	}
	reordered := !a.After.IsZero() && !a.Alike() && likeness.Relate(a.Stored, a.After).Shape == likeness.Reordered
	return reordered || a.Stored.Equivalent(a.After)
}

// logsShow reports whether the logs show that the planned value was sent before.
// That the API filled something in cannot overrule an edit.
func logsShow(a *facts.Attribute) bool {
	mayBeRemoved := a.Shape == likeness.Lost && a.Base != nil
	return a.Logged().Settles && !mayBeRemoved
}

func (q Question) basis() Basis {
	if q.Object.Base != nil {
		return OnBase
	}
	return OnPlan
}

// open does not advise the experiment that has been tried.
func (q Question) open(step Step) Step {
	if step == Prove && q.trials().Tried {
		return Review
	}
	return step
}
