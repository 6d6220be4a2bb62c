// Package gate decides which changes are blocked. It takes values and returns
// values.
package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/planblame/planblame/internal/plan"
)

// Gate is a policy with what the command line adds to it.
type Gate struct {
	Policy Policy
	// Approved holds the fingerprints that pass.
	Approved []string
	Now      time.Time
}

// Change is what the gate needs to know of a judged change.
type Change struct {
	// Addresses holds the object's address, and its previous one if it moved.
	Addresses []plan.Address
	Action    plan.Action
	Requested bool
	Cause     string
	// Fingerprints holds the change's fingerprint, then its aliases.
	Fingerprints []string
	// Mixed means that some of a requested update was not requested.
	Mixed bool
	// Routine means that the object holds nothing; see IsRoutine.
	Routine bool
}

// Decision is the gate's answer. Why is empty when the default rule gave it.
type Decision struct {
	Blocked bool
	Why     string
}

// IsRoutine reports whether objects of a type hold nothing and are replaced as a
// matter of course, so that destroying one unasked only warns.
func IsRoutine(resourceType string, mayRunOnDestroy bool) bool {
	switch resourceType {
	case "terraform_data", "null_resource", "time_rotating", "aws_ecs_task_definition":
		return !mayRunOnDestroy
	}
	return false
}

// Decide applies the rules in order: approvals, protect, allow, fail_on.
func (g Gate) Decide(c Change) Decision {
	d := g.byPolicy(c)
	if d.Blocked {
		return g.unlessApproved(d, c)
	}
	return d
}

// Revisit gates a change from an earlier report. What was blocked stays so
// unless it is approved, and what a rule let through stays through.
func (g Gate) Revisit(c Change, earlier Decision) Decision {
	if earlier.Blocked {
		return g.unlessApproved(earlier, c)
	}
	if d := g.Decide(c); d.Blocked && earlier.Why == "" {
		return d
	}
	return earlier
}

func (g Gate) unlessApproved(d Decision, c Change) Decision {
	if slices.ContainsFunc(c.Fingerprints, func(fingerprint string) bool { return fingerprint != "" && slices.Contains(g.Approved, fingerprint) }) {
		return Decision{Why: "approved by its fingerprint"}
	}
	return d
}

func (g Gate) byPolicy(c Change) Decision {
	if at := slices.IndexFunc(g.Policy.Protect, c.matches); at >= 0 && c.Action.Destroys() {
		return Decision{Blocked: true, Why: fmt.Sprintf("protected by the policy's pattern %s", g.Policy.Protect[at])}
	}
	failOnChange := g.Policy.FailOn == FailOnChange
	if c.Requested && (!c.Mixed || !failOnChange) || !c.Action.Destroys() && !failOnChange {
		return Decision{}
	}
	d := Decision{Blocked: true}
	if !c.Action.Destroys() {
		d.Why = `fail_on is "change"`
	}
	for _, allow := range g.Policy.Allow {
		switch {
		case !allow.Address.Matches(c.Addresses[0]) || allow.Cause != "" && allow.Cause != c.Cause:
		case allow.expired(g.Now):
			d.Why = fmt.Sprintf("the policy allowed it until %s", allow.Expires.Format(time.DateOnly))
		default:
			return Decision{Why: "allowed by the policy: " + allow.Reason}
		}
	}
	if c.Routine && !failOnChange {
		return Decision{Why: "this type holds nothing and is replaced routinely, so it only warns"}
	}
	return d
}

func (c Change) matches(pattern Pattern) bool {
	return slices.ContainsFunc(c.Addresses, pattern.Matches)
}
