package apply

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
)

// choice is the plan to apply, and what it leaves of the whole one.
type choice struct {
	// plan is nil if there is nothing to apply.
	plan *judged
	// waiting holds the whole plan's changes that are held back. Those whose address
	// is in unasked wait for their own sake, and the others because of them.
	waiting map[*blame.Judgement]bool
	unasked map[plan.Address]bool
}

// narrowing looks for the largest plan without the held objects. The engine
// takes in whatever a target depends on, so only a plan shows what must wait.
type narrowing struct {
	*stackRun
	whole *judged
	held  map[plan.Address]bool
	// moved holds what has moved under the held changes. Its objects are held too.
	moved config.Reads
	// passed holds the fingerprints of the whole plan's other changes.
	passed map[string]bool
}

// narrow chooses the plan of what was requested or approved.
func (s *stackRun) narrow(ctx context.Context, whole *judged, cleared *clearance.Clearance) (choice, error) {
	unasked := unaskedIn(whole.Case, cleared)
	if len(unasked) == 0 {
		return choice{plan: whole}, nil
	}
	n := &narrowing{stackRun: s, whole: whole, held: maps.Clone(unasked), moved: movedUnder(whole.Case, unasked), passed: map[string]bool{}}
	for _, read := range n.moved {
		n.held[read.Address] = true
	}
	for _, j := range whole.Judgements {
		n.passed[cleared.Fingerprint(j)] = !n.held[j.Change.Address.Canonical()]
	}
	part, err := n.plan(ctx)
	if err != nil {
		return choice{}, fmt.Errorf("nothing was applied, since what was requested cannot be planned apart from the rest: %w", err)
	}
	applied := map[plan.Address]bool{}
	if part != nil {
		for _, change := range part.Plan.Changes {
			applied[change.Key()] = true
		}
		// What the whole plan leaves as it is has today's arguments, and the receipt may say so.
		for _, address := range whole.Plan.Unchanged {
			if !applied[address] {
				part.Plan.Unchanged = append(part.Plan.Unchanged, address)
			}
		}
	}
	waiting := map[*blame.Judgement]bool{}
	for _, j := range whole.Judgements {
		if !applied[j.Change.Key()] {
			waiting[j] = true
		}
	}
	return choice{plan: part, waiting: waiting, unasked: unasked}, nil
}

// plan returns nil if nothing can be applied without the held objects.
func (n *narrowing) plan(ctx context.Context) (*judged, error) {
	targets := independent(n.whole.Case, n.held)
	if len(targets) == 0 {
		return nil, nil
	}
	n.Progress("Planning again, without what is held back")
	excludes := n.workspace.HasExclude() && len(engine.Args(n.planFlags(), "target", "target-file", "exclude-file")) == 0
	if excludes {
		part, err := n.try(ctx, slices.Concat(n.PlanFlags, addressFlags("exclude", slices.Sorted(maps.Keys(n.held)))))
		if err != nil || part != nil {
			return part.unlessIdle(), err
		}
	}
	part, err := n.tryTargets(ctx, targets)
	if err != nil || part != nil {
		return part.unlessIdle(), err
	}
	if targets, err = n.sift(ctx, targets); err != nil || len(targets) == 0 {
		return nil, err
	}
	if part, err = n.tryTargets(ctx, targets); err == nil && part == nil {
		return nil, errors.New("the narrowed plan still has a change that is held back; run it again, or settle that change first")
	}
	return part.unlessIdle(), err
}

// sift returns the targets that bring nothing held along, given that together they do.
func (n *narrowing) sift(ctx context.Context, targets []plan.Address) (kept []plan.Address, err error) {
	if len(targets) == 1 {
		return nil, nil
	}
	for half := range slices.Chunk(targets, (len(targets)+1)/2) {
		part, err := n.tryTargets(ctx, half)
		if part.close(); err == nil && part == nil {
			half, err = n.sift(ctx, half)
		}
		if err != nil {
			return nil, err
		}
		kept = append(kept, half...)
	}
	return kept, nil
}

// tryTargets needs at least one target: with none, the engine would plan everything.
func (n *narrowing) tryTargets(ctx context.Context, targets []plan.Address) (*judged, error) {
	// The engines refuse a plan that leaves out either end of a move.
	targets = slices.Clone(targets)
	for to, from := range n.whole.Plan.MovedFrom {
		targets = append(targets, to, from)
	}
	slices.Sort(targets)
	others := slices.DeleteFunc(n.planFlags(), func(flag engine.Flag) bool {
		return slices.Contains([]string{"target", "target-file", "exclude", "exclude-file"}, flag.Name)
	})
	return n.try(ctx, slices.Concat(engine.Args(others), addressFlags("target", slices.Compact(targets))))
}

// try returns nil if the plan has anything that must wait.
func (n *narrowing) try(ctx context.Context, flags []string) (*judged, error) {
	part, err := n.planAndJudge(ctx, flags, nil)
	if err != nil {
		return nil, err
	}
	if err := part.failure(); err != nil {
		part.close()
		return nil, err
	}
	if n.mustWait(part) {
		part.close()
		return nil, nil
	}
	return part, nil
}

// mustWait reports whether a plan has a change that is held, or is new and was not
// asked for, or would store what moved under a held one.
func (n *narrowing) mustWait(part *judged) bool {
	cleared := clearance.Of(part.Case)
	unasked := unaskedIn(part.Case, cleared)
	for _, j := range part.Judgements {
		switch address := j.Change.Address.Canonical(); {
		case n.held[address]:
			return true
		case unasked[address] && !n.passed[cleared.Fingerprint(j)]:
			return true
		}
	}
	return stores(part.Case, n.moved)
}

func addressFlags(name string, addresses []plan.Address) (args []string) {
	for _, address := range addresses {
		args = append(args, engine.Flag{Name: name, Value: string(address)}.String())
	}
	return args
}
