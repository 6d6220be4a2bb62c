package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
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
		p.fail(s.culprits(t, d, batch), "the engine stops: "+s.control.Secrets.RedactLine(d.Summary+firstSentence(s.control.Secrets.Redact(d.Detail))))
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

// checkTarget requires that what is left of a target was asked for, or follows
// from another change.
func (p *proof) checkTarget(f *Fix, t fix.Target) {
	address := t.Change.Key()
	left := p.now[address]
	if moved := p.now[p.moved[address]]; moved != nil && moved.Change.Action.Destroys() {
		// The candidate's own edit would pass for the request.
		why := fmt.Sprintf("%s is still %s", t.Change.Address, moved.Change.Action.Participle())
		if f.current().KeepsIndexes {
			why += ", since its values are computed from its index"
		}
		p.fail([]*Fix{f}, why)
		return
	}
	if left == nil {
		return
	}
	why := fmt.Sprintf("%s is still %s", t.Change.Address, left.Change.Action.Participle())
	if f.current().Moves {
		if !survivesMove(t, left) {
			p.fail([]*Fix{f}, why)
		}
		return
	}
	var uncovered []blame.Attribute
	explained := false
	for _, a := range left.Attributes {
		switch {
		case a.Verdict.Requested() && t.Change.After.At(a.Path).Has(plan.KindUnknown):
			// The unknown value hid an edit.
			explained = true
		case overlaps(t.Unwanted, a.Path) && !isAmong(a, t.Attributes, t.Unwanted):
			p.fail([]*Fix{f}, why+", for "+a.Path.String())
			return
		case !a.Decides && left.Change.Action != plan.Update:
		case left.Change.Action == plan.Update && fix.Restates(a.Difference):
			explained = true
		case a.Verdict.Requested(), a.Root != "", isAmong(a, t.Attributes, t.Unwanted) && left.Change.Action == t.Change.Action:
			explained = true
		case p.situation.ImportWouldLose(t, a):
			// It shares the target's finding, since the replacement would have lost it too.
			a.Finding = t.Finding
			uncovered = append(uncovered, a)
		case left.Change.Action == plan.Update && isUsers(a) && a.After.Equivalent(t.Change.After.At(a.Path)):
			// The replacement would have done this too, and it is not ours to hide.
			explained = true
		case a.Cause.Remedy != cause.Wait:
			uncovered = append(uncovered, a)
		}
	}
	if explained && uncovered == nil {
		return
	}
	if uncovered != nil {
		why += ", for " + uncovered[0].Path.String()
	}
	p.fail([]*Fix{f}, why)
	if known := p.faults[f]; uncovered != nil {
		if known.uncovered == nil {
			known.uncovered = map[plan.Address][]blame.Attribute{}
		}
		// What the candidate itself brought about is no reason to aim at more.
		if uncovered = slices.DeleteFunc(uncovered, func(a blame.Attribute) bool { return !a.After.Equivalent(t.Change.After.At(a.Path)) }); len(uncovered) > 0 {
			known.uncovered[address] = uncovered
		}
		p.faults[f] = known
	}
}

// survivesMove reports whether what is left at a target's address does its object no harm.
func survivesMove(t fix.Target, left *blame.Judgement) bool {
	switch left.Change.Action { //nolint:exhaustive // the others destroy or make an object
	case plan.Forget:
		return true
	case plan.Update:
		return left.Cause.Remedy != cause.Move
	case plan.Replace:
		return false
	}
	// Only the item that has left a list may go, and only a new one may come.
	stillHalf := t.Other != "" && t.Change.Action == left.Change.Action
	return left.Verdict.Requested() && !stillHalf
}

// isUsers reports whether only the user may decide to fix a difference.
func isUsers(a blame.Attribute) bool {
	return fix.Target{Judgement: &blame.Judgement{Finding: a.Finding}}.Choice() != ""
}

func overlaps(attributes []blame.Attribute, path plan.Path) bool {
	return slices.ContainsFunc(attributes, func(a blame.Attribute) bool { return a.Path.Overlaps(path) })
}

// isAmong reports whether the control had this very difference, and it is not an unwanted one.
func isAmong(a blame.Attribute, control, unwanted []blame.Attribute) bool {
	samePath := func(other blame.Attribute) bool { return slices.Equal(other.Path, a.Path) }
	return slices.ContainsFunc(control, samePath) && !slices.ContainsFunc(unwanted, samePath)
}

func (p *proof) targeted(j *blame.Judgement) *Fix {
	for _, f := range p.batch {
		if slices.ContainsFunc(f.Targets, func(t fix.Target) bool { return t.Judgement == j }) {
			return f
		}
	}
	return nil
}

// checkKept requires that a change which was asked for is as it was, and that no
// edit to its block hides one that is the user's to decide on.
func (p *proof) checkKept(j *blame.Judgement) {
	address, owner := j.Change.Key(), p.targeted(j)
	left := p.now[cmp.Or(p.moved[address], address)]
	lost := func(what string) {
		p.fail(p.owners(j.Change.Address, p.batch), fmt.Sprintf("it would %s %s", what, j.Change.Address))
	}
	switch {
	case owner != nil && owner.current().Moves:
	case j.Change.Action == plan.Create && slices.Contains(slices.Collect(maps.Values(p.moved)), address):
		// An object that exists has been moved there.
	case j.Verdict.Requested() && (left == nil || left.Change.Action != j.Change.Action):
		// Moving a list's instances gives a new one its key.
		if owners := p.owners(j.Change.Address, p.batch); j.Change.Action != plan.Create || len(owners) == 0 || !owners[0].current().Moves {
			lost("undo the requested change to")
		}
	case j.Verdict.Requested() && owner == nil && !p.sameOutcome(j, left):
		lost("alter the requested change to")
	case owner != nil:
		for _, a := range j.Attributes {
			// A difference that only a replacement shows goes with it, unless the edit is why.
			atRisk := j.Change.Action == plan.Update || slices.ContainsFunc(owner.current().Touches, a.Path.Overlaps)
			if a.Verdict.Requested() && atRisk && (left == nil || !agrees(a.After, left.Change.After.At(a.Path))) {
				lost("hide the requested change of " + a.Path.String() + " in")
			}
		}
	case j.Root == "" && (fix.Target{Judgement: j, Unwanted: j.Attributes}).Choice() != "":
		for _, f := range p.owners(j.Change.Address, p.batch) {
			for _, a := range j.Attributes {
				if slices.ContainsFunc(f.current().Touches, a.Path.Overlaps) && (left == nil || !overlaps(left.Attributes, a.Path)) {
					p.fail([]*Fix{f}, fmt.Sprintf("it would also hide the change to %s; name that too if you want it", j.Change.Address))
				}
			}
		}
	}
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
	case a.Kind() != b.Kind() || !a.Has(plan.KindUnknown) && !b.Has(plan.KindUnknown):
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
	was := p.was[j.Change.Key()]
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
	case was != nil && p.targeted(was) != nil && (!j.Change.Action.Destroys() || was.Change.Action.Destroys()):
	case was == nil || was.Change.Action != j.Change.Action && j.Change.Action != plan.Update:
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
