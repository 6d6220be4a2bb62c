package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/apply"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

// narrowing looks for the largest plan without the held objects. The engine
// takes in whatever a target depends on, so only a plan shows what must wait.
type narrowing struct {
	*stackRun
	whole *judged
	held  map[plan.Address]bool
	// moved holds what has moved under the held changes. Its objects are held too.
	moved config.Reads
	flags []engine.Flag
	// passed holds the fingerprints of the whole plan's other changes.
	passed map[string]bool
}

// narrow returns the plan of what was requested or approved, or nil if that is nothing.
// It marks the rest in the whole plan's report.
func (s *stackRun) narrow(ctx context.Context, whole *judged, p *report.Plan) (*judged, error) {
	n := &narrowing{stackRun: s, whole: whole, held: apply.Unasked(whole.Case), passed: map[string]bool{}}
	if len(n.held) == 0 {
		return whole, nil
	}
	n.moved = apply.MovedUnder(whole.Case, n.held)
	for _, read := range n.moved {
		n.held[read.Address] = true
	}
	n.flags, _ = engine.ParseFlags(s.PlanFlags) // Planning has checked them.
	for _, change := range p.Changes {
		n.passed[change.Fingerprint] = !n.held[plan.Address(change.Address).Canonical()]
	}
	part, err := n.plan(ctx)
	if err != nil {
		return nil, fmt.Errorf("nothing was applied, since what was requested cannot be planned apart from the rest: %w", err)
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
	for i, j := range whole.Judgements {
		p.Changes[i].HeldBack = !applied[j.Change.Key()]
	}
	return part, nil
}

func (n *narrowing) plan(ctx context.Context) (*judged, error) {
	targets := apply.Independent(n.whole.Case, n.held)
	if len(targets) == 0 {
		return nil, nil
	}
	n.progress("Planning again, without what is held back")
	excludes := n.workspace.HasExclude() && len(engine.Args(n.flags, "target", "target-file", "exclude-file")) == 0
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
	others := slices.DeleteFunc(slices.Clone(n.flags), func(flag engine.Flag) bool {
		return slices.Contains([]string{"target", "target-file", "exclude", "exclude-file"}, flag.Name)
	})
	return n.try(ctx, slices.Concat(engine.Args(others), addressFlags("target", slices.Compact(targets))))
}

// try returns nil if the plan has a change that is held, or is new and was not asked for.
func (n *narrowing) try(ctx context.Context, flags []string) (*judged, error) {
	part, err := n.planAndJudge(ctx, flags, nil)
	if err != nil {
		return nil, err
	}
	p, unasked := publish.For(part.Case).Report(), apply.Unasked(part.Case)
	if p.Error != "" {
		part.close()
		return nil, errors.New(p.Error)
	}
	mustWait := func(change report.Change) bool {
		address := plan.Address(change.Address).Canonical()
		newlyUnasked := unasked[address] && !n.passed[change.Fingerprint]
		return n.held[address] || newlyUnasked
	}
	if slices.ContainsFunc(p.Changes, mustWait) || apply.Stores(part.Case, n.moved) {
		part.close()
		return nil, nil
	}
	return part, nil
}

func addressFlags(name string, addresses []plan.Address) (args []string) {
	for _, address := range addresses {
		args = append(args, engine.Flag{Name: name, Value: string(address)}.String())
	}
	return args
}

// sayHeldBack lists what waits for another run.
func (s *stackRun) sayHeldBack(p report.Plan, whole *diagnose.Case) {
	unasked := apply.Unasked(whole)
	var lines []string
	for _, change := range p.Changes {
		switch {
		case !change.HeldBack:
		case unasked[plan.Address(change.Address).Canonical()]:
			lines = append(lines, change.Address)
		default:
			lines = append(lines, change.Address+" (it depends on one of these, or on what moved under it)")
		}
	}
	if len(lines) > 0 {
		s.progress("Holding back %d of %s:", len(lines), words.Count(len(p.Changes), "change"))
	}
	for _, line := range lines {
		s.progress("  %s", line)
	}
}
