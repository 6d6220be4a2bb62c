// Package clearance puts a judged plan to the gate, with the approvals that are
// committed for it. The gate's rules are in package gate.
package clearance

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
)

// Clearance is what the gate needs of all of a case's judgements together.
type Clearance struct {
	c            *diagnose.Case
	findings     map[*blame.Judgement]*gate.Finding
	fingerprints map[*blame.Judgement]string
	// handovers holds the moved and removed blocks. An outline, which has no sources, shows none.
	handovers  []config.Handover
	hasSources bool
	// approvals holds the files that are there. direct has those that count, by the
	// change that they name, and whole by its finding.
	approvals []*Approval
	direct    map[*blame.Judgement]*Approval
	whole     map[*gate.Finding]*Approval
}

// Of reads the approvals that are kept for a case.
func Of(c *diagnose.Case) *Clearance {
	g := &Clearance{
		c: c, findings: gate.Findings(c.Judgements), fingerprints: map[*blame.Judgement]string{},
		handovers: c.Config().Handovers(), hasSources: len(c.Config().Root.Files) > 0,
		direct: map[*blame.Judgement]*Approval{}, whole: map[*gate.Finding]*Approval{},
	}
	g.matchApprovals()
	return g
}

// Decision is the gate's answer on one change.
type Decision struct {
	gate.Decision
	// Finding is the fingerprint that approves the whole rename or shift, if the change is part of one.
	Finding string
	// Approval is the committed one that lets it through, or nil.
	Approval *Approval
}

// Decide puts one of the case's judgements to its gate.
func (g *Clearance) Decide(j *blame.Judgement) Decision {
	decision := Decision{Decision: g.c.Gate.Decide(g.Change(j))}
	if finding := g.findingOf(j); finding != nil {
		decision.Finding = finding.Fingerprint(g.Fingerprint)
	}
	if decision.Approved {
		decision.Approval = g.approvalOf(j)
	}
	return decision
}

// Fingerprint is gate.Fingerprint, which is slow for a secret, worked out once.
func (g *Clearance) Fingerprint(j *blame.Judgement) string {
	if g.fingerprints[j] == "" {
		g.fingerprints[j] = gate.Fingerprint(j)
	}
	return g.fingerprints[j]
}

// Notes warns of approvals and protection that are not what they seem.
func (g *Clearance) Notes() []string { return slices.Concat(g.approvalNotes(), protectionNotes(g.c)) }

// findingOf returns the rename or shift whose approval passes the change, or nil.
// A protected object that only follows from one needs an approval of its own.
func (g *Clearance) findingOf(j *blame.Judgement) *gate.Finding {
	if j.Root != "" && g.c.Gate.Protects(addressesOf(g.c, j)...) {
		return nil
	}
	return g.findings[j]
}

func (g *Clearance) approvalOf(j *blame.Judgement) *Approval {
	return cmp.Or(g.direct[j], g.whole[g.findingOf(j)])
}

func addressesOf(c *diagnose.Case, j *blame.Judgement) []plan.Address {
	if from, moved := c.Plan.MovedFrom[j.Change.Address.Canonical()]; moved {
		return []plan.Address{j.Change.Address, from}
	}
	return []plan.Address{j.Change.Address}
}

// Change returns what a gate needs to know of a judgement.
func (g *Clearance) Change(j *blame.Judgement) gate.Change {
	c := g.c
	instance, _ := j.Change.Address.Parse()
	unasked := func(a blame.Attribute) bool { return !a.Verdict.Requested() }
	change := gate.Change{
		Addresses: addressesOf(c, j), Action: j.Change.Action, Requested: j.Verdict.Requested(), Cause: j.Unaided().Cause,
		Mixed:   j.Change.Action == plan.Update && slices.ContainsFunc(j.Attributes, unasked),
		Routine: gate.IsRoutine(instance.Type, false) && !g.mayRunOnDestroy(j.Change, instance),
		Emptied: j.Change.ForgetsAndCreates() || comesBackEmpty(c, j),
	}
	if len(c.Gate.Approved) > 0 {
		change.Fingerprints = append(gate.Aliases(j), g.Fingerprint(j))
	}
	if approval := g.approvalOf(j); approval != nil {
		change.Approval = approval.phrase()
	}
	return change
}

// comesBackEmpty reports whether the plan makes anew what was deleted outside. After
// a refresh has been saved, only the base still shows that.
func comesBackEmpty(c *diagnose.Case, j *blame.Judgement) bool {
	if j.Change.Action != plan.Create {
		return false
	}
	return j.Likeliest() == cause.Drift || c.Facts(j.Change).Vanished() != nil
}

// mayRunOnDestroy reports whether destroying the object may run a provisioner or an action.
func (g *Clearance) mayRunOnDestroy(change *plan.Change, instance plan.Instance) bool {
	c := g.c
	for _, removal := range g.handovers {
		if removal.To == "" && removal.From.Covers(instance.Block()) && runsOnDestroy(removal.Block) {
			return true
		}
	}
	now := c.Evidence.Now.Instance(instance)
	switch {
	case !g.hasSources && c.Plan.Invocations > 0:
		return true
	case now.Block != nil:
		return runsOnDestroy(now.Block)
	case change.Action != plan.Delete:
		return true
	}
	// A block that is gone takes its provisioners along, but only a known configuration shows that.
	known := len(c.Config().Root.Resources)+len(c.Config().Root.Calls) > 0
	absent := known && now.Presence == config.Absent
	return !absent && change.Reason != plan.NoResourceConfig
}

func runsOnDestroy(block *config.Block) bool {
	return block.RunsOnDestroy() || block.InvokesOnDestroy()
}
