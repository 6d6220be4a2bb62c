package apply

import (
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
)

// blockedIn returns the changes that the gate blocks.
func blockedIn(c *diagnose.Case, cleared *clearance.Clearance) (blocked []*blame.Judgement) {
	for _, j := range c.Judgements {
		if cleared.Decide(j).Blocked {
			blocked = append(blocked, j)
		}
	}
	return blocked
}

// unaskedIn returns the canonical addresses of the changes that are blocked, or neither
// requested nor approved, with the other half of each rename among them.
func unaskedIn(c *diagnose.Case, cleared *clearance.Clearance) map[plan.Address]bool {
	// Under this gate, what nobody asked for is blocked unless it is approved.
	strict := gate.Gate{Policy: c.Gate.Policy, Enforced: slices.Clone(c.Gate.Enforced), Approved: c.Gate.Approved, Now: c.Gate.Now}
	strict.Policy.FailOn, strict.Policy.Allow = gate.FailOnChange, nil
	for i := range strict.Enforced {
		strict.Enforced[i].Allow = nil
	}
	isUnasked := func(j *blame.Judgement) bool {
		if j.Verdict.Requested() {
			return cleared.Decide(j).Blocked
		}
		return strict.Decide(cleared.Change(j)).Blocked
	}
	unasked := map[plan.Address]bool{}
	for _, j := range c.Judgements {
		if !isUnasked(j) {
			continue
		}
		unasked[j.Change.Address.Canonical()] = true
		if j.Likeliest() == cause.AddressChanged && c.JudgementAt(j.Other) != nil {
			unasked[j.Other.Canonical()] = true
		}
	}
	return unasked
}

// movedUnder returns what those objects read that the refresh found changed. An apply
// that stored it would leave no sign that their change is the world's doing.
func movedUnder(c *diagnose.Case, objects map[plan.Address]bool) (moved config.Reads) {
	for address := range objects {
		parsed, _ := address.Parse()
		instance := c.Evidence.Now.Instance(parsed)
		moved = append(moved, c.Scene.MovedInputs(slices.Concat(instance.Reads(), instance.Repeats))...)
	}
	return moved
}

// stores reports whether applying the plan would store a new value for any of the reads.
func stores(c *diagnose.Case, reads config.Reads) bool { return len(c.Scene.MovedInputs(reads)) > 0 }

// independent lists what the plan would do apart from the held objects and from what
// is known to depend on them: changes, imports and moves. Only a plan shows the rest.
func independent(c *diagnose.Case, held map[plan.Address]bool) (addresses []plan.Address) {
	isHeld := func(read config.Read) bool { return held[read.Address] }
	for _, change := range c.Plan.Changes {
		address := change.Address.Canonical()
		instance, _ := address.Parse()
		readsHeld := !change.After.IsNull() && slices.ContainsFunc(c.Evidence.Now.Instance(instance).Reads(), isHeld)
		if !held[address] && !readsHeld {
			addresses = append(addresses, address)
		}
	}
	for _, address := range c.Plan.Unchanged {
		if c.Plan.Imported[address] || c.Plan.MovedFrom[address] != "" {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
