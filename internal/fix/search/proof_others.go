package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
)

// This file holds the proof that a candidate leaves all else as it was.

// checkKept requires that a change which was asked for is as it was, and that no
// edit to its block hides one that is the user's to decide on.
func (p *proof) checkKept(j *blame.Judgement) {
	address, owner := j.Change.Key(), p.targeted(j)
	left := p.now[cmp.Or(p.moved[address], address)]
	sameAction := left != nil && left.Change.Action == j.Change.Action
	lost := func(what string) {
		p.fail(p.owners(j.Change.Address, p.batch), fmt.Sprintf("it would %s %s", what, j.Change.Address))
	}
	switch {
	case owner != nil && owner.current().Moves:
	case j.Change.Action == plan.Create && slices.Contains(slices.Collect(maps.Values(p.moved)), address):
		// An object that exists has been moved there.
	case j.Verdict.Requested() && !sameAction:
		if !p.isRekeyedCreation(j) {
			lost("undo the requested change to")
		}
	case j.Verdict.Requested() && owner == nil && !p.sameOutcome(j, left):
		lost("alter the requested change to")
	case owner != nil:
		for _, a := range j.Attributes {
			// A difference that only a replacement shows goes with it, unless the edit is why.
			atRisk := j.Change.Action == plan.Update || slices.ContainsFunc(owner.current().Touches, a.Path.Overlaps)
			kept := left != nil && agrees(a.After, left.Change.After.At(a.Path))
			if a.Verdict.Requested() && atRisk && !kept {
				lost("hide the requested change of " + a.Path.String() + " in")
			}
		}
	case j.Root == "" && (fix.Target{Judgement: j, Unwanted: j.Attributes}).Choice() != "":
		for _, f := range p.owners(j.Change.Address, p.batch) {
			for _, a := range j.Attributes {
				stillShown := left != nil && overlaps(left.Attributes, a.Path)
				if slices.ContainsFunc(f.current().Touches, a.Path.Overlaps) && !stillShown {
					p.fail([]*Fix{f}, fmt.Sprintf("it would also hide the change to %s; name that too if you want it", j.Change.Address))
				}
			}
		}
	}
}

// isRekeyedCreation reports whether a candidate moves a list's instances, which gives a new one its key.
func (p *proof) isRekeyedCreation(j *blame.Judgement) bool {
	owners := p.owners(j.Change.Address, p.batch)
	return j.Change.Action == plan.Create && len(owners) > 0 && owners[0].current().Moves
}

// sameOutcome compares what a requested change would leave behind.
func (p *proof) sameOutcome(j, left *blame.Judgement) bool {
	for _, a := range j.Attributes {
		if a.Verdict.Requested() && !p.unstable(j, a.Path) && !agrees(a.After, left.Change.After.At(a.Path)) {
			return false
		}
	}
	if j.Change.Action == plan.Update || slices.ContainsFunc(p.batch, func(f *Fix) bool { return f.current().GoesBack }) {
		return true
	}
	for name, value := range j.Change.After.Fields() {
		if !agrees(value, left.Change.After.Field(name)) && !p.unstable(j, plan.Path{plan.Attr(name)}) {
			return false
		}
	}
	return true
}

func (p *proof) unstable(j *blame.Judgement, path plan.Path) bool {
	instance, _ := j.Change.Address.Parse()
	return len(p.control.Evidence.Now.Instance(instance).Argument(path).Reads.Of(config.ReadsUnstable)) > 0
}

// agrees is Equivalent that lets an unknown value stand for any.
func agrees(a, b plan.Value) bool {
	a, b = a.Reveal(), b.Reveal()
	switch {
	case a.Kind() == plan.KindUnknown, b.Kind() == plan.KindUnknown:
		return true
	case a.Kind() != b.Kind(), !a.Has(plan.KindUnknown) && !b.Has(plan.KindUnknown):
		return a.Equivalent(b)
	case a.Kind() == plan.KindList:
		// A set's order changes as its elements become known.
		return !slices.ContainsFunc(a.Items(), func(item plan.Value) bool {
			return !slices.ContainsFunc(b.Items(), func(other plan.Value) bool { return agrees(item, other) })
		})
	}
	return !slices.ContainsFunc(plan.UnionKeys(a, b), func(key string) bool { return !agrees(a.Field(key), b.Field(key)) })
}

// checkNotNew requires that a change of the trial was in the control, or is a
// requested one that an unrequested one hid. A target's cascade has to be gone.
func (p *proof) checkNotNew(j *blame.Judgement) {
	was := cmp.Or(p.arisen[j.Change.Key()], p.was[j.Change.Key()])
	for from, to := range p.moved {
		if was == nil && to == j.Change.Key() && p.was[from] != nil && p.targeted(p.was[from]) == nil {
			was = p.was[from]
		}
	}
	culprits := p.owners(j.Change.Address, p.batch)
	if len(culprits) == 0 && j.Root != "" {
		culprits = p.owners(j.Root, p.batch)
	}
	switch root := p.now[j.Root.Canonical()]; {
	case p.isForgottenByFix(j):
	case was != nil && p.targeted(was) != nil && !newlyDestroys(was, j):
	case was == nil, was.Change.Action != j.Change.Action && j.Change.Action != plan.Update:
		if !j.Verdict.Requested() || !p.mayBeHidden(j) {
			p.fail(culprits, fmt.Sprintf("%s would be %s, which is new", j.Change.Address, j.Change.Action.Participle()))
		}
	case p.follows(was) && !j.Verdict.Requested() && root == nil && !hasOwnReason(was):
		p.fail(culprits, fmt.Sprintf("%s is still %s", j.Change.Address, j.Change.Action.Participle()))
	case j.Change.Action == plan.Update && was.Change.Action == plan.Update:
		for _, a := range j.Attributes {
			if !overlaps(was.Attributes, a.Path) && !a.Verdict.Requested() {
				p.fail(culprits, fmt.Sprintf("%s would also change its %s", j.Change.Address, a.Path))
			}
		}
	}
}

func newlyDestroys(was, now *blame.Judgement) bool {
	return now.Change.Action.Destroys() && !was.Change.Action.Destroys()
}

// mayBeHidden reports whether the control could have left a change out: when it
// was cut short, or had the object under another address.
func (p *proof) mayBeHidden(j *blame.Judgement) bool {
	return p.control.Failure != "" || len(p.moved) > 0 || p.now[j.Root.Canonical()] != nil
}

// follows reports whether a change of the control is a cascade from a target.
func (p *proof) follows(j *blame.Judgement) bool {
	root := p.was[j.Root.Canonical()]
	return root != nil && p.targeted(root) != nil
}

func hasOwnReason(j *blame.Judgement) bool {
	_, has := fix.TargetOf(j)
	return has
}
