// Package gate decides which changes are blocked. It takes values and returns
// values.
package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

// Gate is a policy with what the command line adds to it.
type Gate struct {
	Policy Policy
	// Enforced holds the policies from outside the repository. What one blocks, Policy cannot pass.
	Enforced []Policy
	// Approved holds the fingerprints that --approve names.
	Approved []string
	Now      time.Time
}

// Change is what the gate needs to know of a judged change.
type Change struct {
	// Addresses holds the object's address, and its previous one if it moved.
	Addresses []plan.Address
	Action    plan.Action
	Requested bool
	// Cause is nil where it is not to count.
	Cause *cause.Cause
	// Fingerprints holds the change's fingerprint, then its aliases.
	Fingerprints []string
	// Mixed means that some of a requested update was not requested.
	Mixed bool
	// Routine means that the object holds nothing; see IsRoutine.
	Routine bool
	// Emptied means that a new object takes the place of one that the plan does
	// not destroy: it is forgotten, or was deleted outside.
	Emptied bool
	// Approval describes the committed approval that covers the change, or is empty.
	Approval string
}

// Decision is the gate's answer. Why is empty when the default rule gave it.
type Decision struct {
	Blocked bool
	Why     string
	// Approved means that it passes only by an approval, and Final that none would pass it.
	Approved, Final bool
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
func (g Gate) Decide(c Change) Decision { return g.unlessApproved(g.byPolicies(c), c) }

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
	byFlag := slices.ContainsFunc(c.Fingerprints, func(fingerprint string) bool { return fingerprint != "" && slices.Contains(g.Approved, fingerprint) })
	switch {
	case !d.Blocked, d.Final:
		return d
	case g.refusesApproval(c):
		return Decision{Blocked: true, Final: true, Why: strings.TrimPrefix(d.Why+"; the policy refuses approvals for it", "; ")}
	case c.Approval != "":
		return Decision{Approved: true, Why: c.Approval}
	case byFlag:
		return Decision{Approved: true, Why: "approved by its fingerprint"}
	}
	return d
}

func (g Gate) refusesApproval(c Change) bool {
	refuses := func(which string) bool {
		return slices.ContainsFunc(g.policies(), func(p Policy) bool { return p.RefuseApprovals == which })
	}
	if refuses(RefuseAll) {
		return true
	}
	return refuses(RefuseProtected) && g.Protects(c.Addresses...)
}

// byPolicies blocks what any policy blocks. The repository's own is read with the
// enforced exceptions, or its default rule would undo each of them.
func (g Gate) byPolicies(c Change) Decision {
	own := g.Policy
	for _, enforced := range g.Enforced {
		if d := enforced.decide(c, "the enforced policy", g.Now); d.Blocked {
			if slices.ContainsFunc(g.Policy.Allow, c.isNamedBy) {
				d.Why = cmp.Or(d.Why, "the repository's allow cannot loosen the enforced policy")
			}
			return d
		}
		own.Allow = slices.Concat(enforced.Allow, own.Allow)
	}
	return own.decide(c, "the policy", g.Now)
}

// decide speaks of the policy by the name given.
func (p Policy) decide(c Change, name string, now time.Time) Decision {
	switch at := slices.IndexFunc(p.Protect, c.matches); {
	case at < 0:
	case c.Action.Destroys():
		return Decision{Blocked: true, Why: fmt.Sprintf("protected by %s's pattern %s", name, p.Protect[at])}
	case c.Emptied:
		return Decision{Blocked: true, Why: fmt.Sprintf("protected by %s's pattern %s, and a new, empty object would take its place", name, p.Protect[at])}
	}
	failOnChange := p.FailOn == FailOnChange
	switch {
	case failOnChange && c.Mixed:
	case c.Requested, !failOnChange && !c.Action.Destroys():
		return Decision{}
	}
	d := Decision{Blocked: true}
	if !c.Action.Destroys() {
		d.Why = `fail_on is "change"`
	}
	for _, allow := range p.Allow {
		switch {
		case !c.isNamedBy(allow):
		case allow.expired(now):
			d.Why = fmt.Sprintf("%s allowed it until %s", name, allow.Expires.Format(time.DateOnly))
		default:
			return Decision{Why: "allowed by " + name + ": " + allow.Reason}
		}
	}
	if c.Routine && !failOnChange {
		return Decision{Why: "this type holds nothing and is replaced routinely, so it only warns"}
	}
	return d
}

func (c Change) isNamedBy(allow Allow) bool {
	sameCause := c.Cause != nil && c.Cause.Name == allow.Cause
	causeFits := allow.Cause == "" || sameCause
	return causeFits && allow.Address.Matches(c.Addresses[0])
}

func (c Change) matches(pattern Pattern) bool {
	return slices.ContainsFunc(c.Addresses, pattern.Matches)
}
