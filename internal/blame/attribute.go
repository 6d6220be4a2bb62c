package blame

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// answer is a yes or no that the evidence may leave open.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

// attribute is one difference with the facts that causes are weighed on.
type attribute struct {
	*subject
	plan.Difference
	// before and after have no sensitive marks. Sentences show Before and After.
	before, after plan.Value
	relation      likeness.Relation

	// path is Path as far as the configuration can be matched with it, and from
	// and to are the two sides there.
	path     plan.Path
	from, to plan.Value
	written  config.Argument
	// configured tells whether the configuration sets it.
	configured answer
	// stored is the value before the refresh, and refreshMoved whether that differed.
	stored       plan.Value
	refreshMoved answer

	edit edit
}

func (s *subject) attribute(d plan.Difference) *attribute {
	a := &attribute{subject: s, Difference: d, before: d.Before.Reveal(), after: d.After.Reveal(), path: s.matchable(d.Path)}
	a.relation = likeness.Relate(a.before, a.after)
	a.from, a.to = s.change.Before.At(a.path).Reveal(), s.change.After.At(a.path).Reveal()
	a.written = s.now.Argument(a.path)
	switch {
	case s.now.Block == nil:
		a.configured = maybe
	case a.written.Value.IsNull():
		// An outline leaves dynamic blocks out.
		if s.Now.Config.Outlined && (a.before.Kind() == plan.KindList || slices.ContainsFunc(d.Path, isIndex)) {
			a.configured = maybe
		}
	default:
		a.configured = yes
	}
	a.stored = a.before
	if drift := s.Plan.Drift[s.address]; drift != nil && drift.Action == plan.Update {
		if s.Plan.Text == nil || !drift.Before.At(d.Path).Equal(drift.After.At(d.Path)) {
			a.stored = drift.Before.At(d.Path).Reveal()
		}
	}
	if !a.stored.Equivalent(a.before) && !a.before.Has(plan.KindSensitive) {
		a.refreshMoved = yes
	} else if s.hidesDrift() {
		a.refreshMoved = maybe
	}
	return a
}

func isIndex(step plan.Step) bool { return step.IsIndex }

// hidesDrift reports whether the plan may leave out what the refresh changed.
func (j *judge) hidesDrift() bool {
	return j.Plan.Text != nil || strings.HasPrefix(j.Plan.EngineVersion, "0.")
}

// matchable cuts a path at an index that cannot be trusted: plan text leaves
// unchanged blocks out, so its indexes hold only where there is one block.
func (s *subject) matchable(path plan.Path) plan.Path {
	if s.Plan.Text == nil {
		return path
	}
	for i, step := range path {
		if step.IsIndex && i > 0 && len(likeness.Single(s.now.Argument(path[:i]).Value).Keys()) == 0 {
			return path[:i]
		}
	}
	return path
}

// blame tests side effects first, then edits, then what else could have done it.
func (a *attribute) blame() *Finding {
	f := a.sideEffect()
	if f == nil {
		a.edit = a.findEdit()
		f = a.settleByTrial(a.blameWithEdit())
	}
	if f.Location == (config.Location{}) {
		f.Location = a.now.Where(a.Path)
	}
	if logged := a.logged(); logged.Sentence != "" && f.Verdict != Requested {
		f.Evidence = append(slices.Clone(f.Evidence), logged.Sentence)
	}
	return f
}

func (a *attribute) sideEffect() *Finding {
	for _, test := range []func() *Finding{a.sensitivityOnly, a.deferredRead, a.importGap} {
		if f := test(); f != nil {
			return f
		}
	}
	return nil
}

func (a *attribute) blameWithEdit() *Finding {
	if a.cameBack() || a.refreshExplains() || a.logsExplain() {
		a.edit = edit{state: unedited}
		f := a.unasked()
		if f.Recurring = a.cameBack(); !f.Recurring {
			f.Basis = OnPlan
		}
		return f
	}
	cascade := a.cascade()
	if a.edit.readsAnew && cascade != nil && cascade.Verdict == Unrequested {
		return a.undecided()
	}
	if a.edit.state == edited && (cascade == nil || !a.edit.throughNewObject) {
		return a.edit.finding()
	}
	for _, test := range []func() *Finding{func() *Finding { return cascade }, a.editedLookup, a.ownModuleChanged} {
		if f := test(); f != nil {
			return f
		}
	}
	if a.edit.state == unedited {
		return a.unasked()
	}
	return a.undecided()
}

// cameBack reports whether the receipt shows this very change applied before.
func (a *attribute) cameBack() bool {
	return a.receipt() != nil && a.receipt().WasApplied(a.appliedAddress(), a.Difference)
}

// refreshExplains reports whether the state before the refresh shows, with no
// base, that no edit is behind the difference.
func (a *attribute) refreshExplains() bool {
	if a.refreshMoved == yes {
		// The plan only goes back to what was last applied.
		return a.stored.Equivalent(a.after) || !a.after.IsZero() && likeness.Relate(a.stored, a.after).Shape == likeness.Reordered && !a.relation.Alike()
	}
	return a.isNewToState() && a.configured == no && a.after.IsScalar() && a.edit.state == noBase
}

// unasked names the cause of a difference that no edit explains.
func (a *attribute) unasked() *Finding {
	f := &Finding{Verdict: Unrequested, Cause: UnknownCause, Basis: a.basis()}
	for _, s := range a.rank() {
		if s.explain == nil {
			continue
		}
		if f.Candidates = append(f.Candidates, s.cause); f.Cause == UnknownCause {
			f.Cause, f.Evidence = s.cause, []string{s.explain(a)}
		}
	}
	switch f.Cause {
	case InputChanged:
		f.Other = a.movedInput()
	case RunnerDiffers:
		f.FromFiles = a.readsLocalFiles()
	case TwoOwners:
		f.Other = a.otherOwner()
	case Drift, APIOverrode:
		f.Evidence = append(f.Evidence, a.variableHint()...)
	case UnknownCause:
		f.Evidence = []string{"Nothing that it is computed from was edited."}
	}
	return f
}

func (a *attribute) undecided() *Finding {
	var candidates []Cause
	for _, s := range a.rank() {
		candidates = append(candidates, s.cause)
	}
	f := undecided(a.basis(), a.edit.sentence, a.edit.nextStep, candidates...).at(a.edit.location)
	if f.provable = a.edit.provable; a.edit.state == noBase {
		f.NextStep = stepGiveBase
	}
	return f
}

// shape is short for the shape of the difference.
func (a *attribute) shape() likeness.Shape { return a.relation.Shape }
