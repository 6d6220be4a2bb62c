package blame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// root is a change that another follows, with the finding for the part that is read.
type root struct {
	Finding
	whole *Judgement
}

// worstRoot returns nil if there are no roots. The reader's own difference, if
// given, tells which part of a map it reads.
func (j *judge) worstRoot(roots config.Reads, reader ...plan.Difference) (worst *root) {
	for _, read := range roots {
		whole := j.judgement(j.scene.Worlds.Change(read.Address))
		if part := whole.findingFor(read.Name, reader); worst == nil || part.Verdict.Compare(worst.Verdict) > 0 {
			worst = &root{part, whole}
		}
	}
	return worst
}

// question asks about what may follow from the root, which may be nil.
func (r *root) question(o *facts.Object, a *facts.Attribute, unsure bool) verdict.Question {
	q := verdict.Question{Object: o, Attribute: a, RootUnsure: unsure}
	if r != nil {
		q.Root = &r.Ruling
	}
	return q
}

func (r *root) followedBy(what string, ruling verdict.Ruling) *Finding {
	change := r.whole.Change
	f := found(ruling, cause.Cascade, fmt.Sprintf("%s follows %s, which is to be %s.", what, change.Address, change.Action.Participle()))
	if r.whole.Verdict.Requested() && !r.Verdict.Requested() {
		f.Evidence = append(f.Evidence, "Part of that change was not asked for, and what is read here may come from that part.")
	}
	f.Root = cmp.Or(r.Root, change.Address)
	return f
}

// findingFor returns the finding that holds for whoever reads that attribute. Of an update that
// mixes verdicts, a computed attribute has the worst. A replacement that was asked for
// does not vouch for an argument that changes by itself.
func (j *Judgement) findingFor(name string, reader []plan.Difference) Finding {
	named := slices.DeleteFunc(slices.Clone(j.Attributes), func(a Attribute) bool { return a.Path.Root() != name })
	if copied := slices.DeleteFunc(slices.Clone(named), func(a Attribute) bool {
		return len(reader) == 0 || !a.Before.Equal(reader[0].Before) || !a.After.Equal(reader[0].After)
	}); len(copied) > 0 {
		named = copied
	}
	switch {
	case len(j.Attributes) == 0:
		return j.Finding
	case j.Change.Action != plan.Update:
		return worstOf(append([]Attribute{{Finding: j.Finding}}, slices.DeleteFunc(named, isMadeAnew)...))
	case len(named) == 0:
		return worstOf(j.Attributes)
	}
	return worstOf(named)
}

// isMadeAnew reports whether an attribute may be unknown only because its object is replaced.
func isMadeAnew(a Attribute) bool {
	return a.Root == "" && a.After.Has(plan.KindUnknown) && !a.Unstable
}

// worstOf prefers the first of equals.
func worstOf(attributes []Attribute) Finding {
	return slices.MaxFunc(attributes, func(a, b Attribute) int { return a.Verdict.Compare(b.Verdict) }).Finding
}

// triggered judges a replacement that replace_triggered_by asks for.
func (j *judge) triggered(o *facts.Object) *Finding {
	triggers, location := o.Now.Triggers()
	root := j.worstRoot(j.scene.ChangingReads(triggers, facts.Maybe))
	if root == nil {
		return undecided(verdict.OnPlan, "replace_triggered_by asks for it, and the plan does not say which trigger.", verdict.GiveSavedPlan, cause.Cascade, cause.ConfigEdit)
	}
	return root.followedBy("Through replace_triggered_by, it", verdict.Decide(root.question(o, nil, false))).at(location)
}

// deposed gives an object the verdict of the replacement that left it behind.
func (j *judge) deposed(o *facts.Object) *Finding {
	const sentence = "This is a deposed object: an earlier replacement made its successor and did not get to destroy it."
	if ruling := verdict.Decide(verdict.Question{Object: o}); ruling.Verdict.Requested() {
		return found(ruling, cause.ConfigEdit, sentence)
	}
	successor := j.scene.Plan.State.Object(o.Address)
	if successor == nil || o.Now.Block == nil {
		return undecided(verdict.OnPlan, sentence, verdict.Review, cause.OperatorRequest, cause.ConfigEdit)
	}
	// The plan does not say what forced it, so every argument that differs has to be requested.
	replacement := &plan.Change{Address: o.Change.Address, Type: o.Change.Type, Provider: o.Change.Provider, Deposed: o.Change.Deposed, Action: plan.Replace, Before: o.Change.Before}
	replacement.After = replacement.Before.Map(func(step plan.Step, value plan.Value) plan.Value {
		now := successor.Source.Values().Field(step.Name)
		switch {
		case !isWritten(o, step.Name):
			return value
		case value.Has(plan.KindSensitive):
			return plan.Sensitive(now)
		}
		return now
	})
	f, _ := j.modification(j.scene.Object(replacement))
	// The sentences of other verdicts may quote the successor's values, which nothing has concealed.
	if !f.Verdict.Requested() {
		return undecided(f.Basis, sentence, verdict.Review, cause.OperatorRequest, cause.ConfigEdit)
	}
	f.Evidence = slices.Concat([]string{sentence}, f.Evidence)
	return f
}

// RequestFor returns the request behind the change of one attribute, or nil if
// nobody is known to have asked for that.
func (j *Judgement) RequestFor(name string) *verdict.Request { return j.findingFor(name, nil).Request }
