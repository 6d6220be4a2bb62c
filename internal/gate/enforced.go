package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/plan"
)

// This file answers for the repository's policy and the enforced ones together.

func (g Gate) policies() []Policy { return append(slices.Clip(g.Enforced), g.Policy) }

// grants reports whether a rule that makes requests holds. Where policies are
// enforced, each of them must have it, and the repository's has no say.
func (g Gate) grants(has func(Policy) bool) bool {
	if len(g.Enforced) == 0 {
		return has(g.Policy)
	}
	return !slices.ContainsFunc(g.Enforced, func(p Policy) bool { return !has(p) })
}

// OwnsModule reports whether a new version of that module source is an edit.
func (g Gate) OwnsModule(source string) bool {
	return g.grants(func(p Policy) bool { return p.OwnsModule(source) })
}

// IsBuildOutput reports whether new content is a request, in the file that has those names.
func (g Gate) IsBuildOutput(names ...string) bool {
	return g.grants(func(p Policy) bool { return slices.ContainsFunc(names, p.IsBuildOutput) })
}

// Protected returns the protect patterns of every policy.
func (g Gate) Protected() (patterns []Pattern) {
	for _, p := range g.policies() {
		patterns = append(patterns, p.Protect...)
	}
	return patterns
}

// Protects reports whether a protect pattern matches one of the addresses.
func (g Gate) Protects(addresses ...plan.Address) bool {
	return slices.ContainsFunc(g.Protected(), Change{Addresses: addresses}.matches)
}

// RefusesCommittedReceipts reports whether a receipt file that git holds is no evidence.
func (g Gate) RefusesCommittedReceipts() bool {
	return slices.ContainsFunc(g.policies(), func(p Policy) bool { return p.RefuseCommittedReceipts })
}

// EnforcedDigest tells one set of enforced policies from another. It is empty for none.
func (g Gate) EnforcedDigest() string {
	if len(g.Enforced) == 0 {
		return ""
	}
	sum := sha256.Sum256(fmt.Append(nil, g.Enforced))
	return hex.EncodeToString(sum[:12])
}

// Distrust gates a change from a report that was not made under the enforced
// policies. Its verdict and cause may rest on the repository's policy, so neither counts.
func (g Gate) Distrust(c Change) Decision {
	c.Requested, c.Cause = false, nil
	d := g.byPolicies(c)
	if d.Blocked {
		d.Why = "the earlier report was not made under this enforced policy, so its verdicts do not count; check the plan itself"
	}
	return g.unlessApproved(d, c)
}
