package diagnose

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// gating is what the gate needs of all the judgements together.
type gating struct {
	findings     map[*blame.Judgement]*gate.Finding
	fingerprints map[*blame.Judgement]string
	// handovers holds the moved and removed blocks. An outline, which has no sources, shows none.
	handovers  []config.Handover
	hasSources bool
	// approvals holds the files that are there. direct has those that count, by the
	// change that they name, and whole by its finding.
	approvals []*keptApproval
	direct    map[*blame.Judgement]*keptApproval
	whole     map[*gate.Finding]*keptApproval
}

func (c *Case) gathered() *gating {
	if c.gating == nil {
		c.gating = &gating{
			findings: gate.Findings(c.Judgements), fingerprints: map[*blame.Judgement]string{},
			handovers: c.Config().Handovers(), hasSources: len(c.Config().Root.Files) > 0,
			direct: map[*blame.Judgement]*keptApproval{}, whole: map[*gate.Finding]*keptApproval{},
		}
		c.matchApprovals()
	}
	return c.gating
}

func (c *Case) fingerprint(j *blame.Judgement) string {
	known := c.gathered().fingerprints
	if known[j] == "" {
		known[j] = gate.Fingerprint(j)
	}
	return known[j]
}

// findingOf returns the rename or shift whose approval passes the change, or nil.
// A protected object that only follows from one needs an approval of its own.
func (c *Case) findingOf(j *blame.Judgement) *gate.Finding {
	if j.Root != "" && c.Gate.Protects(c.addresses(j)...) {
		return nil
	}
	return c.gathered().findings[j]
}

func (c *Case) approvalOf(j *blame.Judgement) *keptApproval {
	return cmp.Or(c.gathered().direct[j], c.gathered().whole[c.findingOf(j)])
}

// decide fills in the gate's part of a published change.
func (c *Case) decide(j *blame.Judgement, change *report.Change) {
	decision := c.Gate.Decide(c.gated(j))
	change.Blocked, change.Gate, change.Unapprovable = decision.Blocked, c.Secrets.Redact(decision.Why), decision.Final
	if finding := c.findingOf(j); finding != nil {
		change.Finding = c.fingerprint(finding.Members[0])
	}
	if approval := c.approvalOf(j); approval != nil && decision.Approved {
		change.Approval = approval.published(c.Secrets)
	}
}

func (c *Case) addresses(j *blame.Judgement) []plan.Address {
	if from, moved := c.Plan.MovedFrom[j.Change.Address.Canonical()]; moved {
		return []plan.Address{j.Change.Address, from}
	}
	return []plan.Address{j.Change.Address}
}

func (c *Case) gated(j *blame.Judgement) gate.Change {
	instance, _ := j.Change.Address.Parse()
	unasked := func(a blame.Attribute) bool { return !a.Verdict.Requested() }
	g := gate.Change{
		Addresses: c.addresses(j), Action: j.Change.Action, Requested: j.Verdict.Requested(), Cause: j.Cause.Name,
		Mixed:   j.Change.Action == plan.Update && slices.ContainsFunc(j.Attributes, unasked),
		Routine: gate.IsRoutine(instance.Type, false) && !c.mayRunOnDestroy(j.Change, instance),
		Emptied: j.Change.ForgetsAndCreates() || c.comesBackEmpty(j),
	}
	if len(c.Gate.Approved) > 0 {
		g.Fingerprints = append(gate.Aliases(j), c.fingerprint(j))
	}
	if approval := c.approvalOf(j); approval != nil {
		g.Approval = approval.phrase()
	}
	return g
}

// comesBackEmpty reports whether the plan makes anew what was deleted outside. After
// a refresh has been saved, only the base still shows that.
func (c *Case) comesBackEmpty(j *blame.Judgement) bool {
	if j.Change.Action != plan.Create {
		return false
	}
	return j.Cause == cause.Drift || c.Facts(j.Change).Vanished() != nil
}

// mayRunOnDestroy reports whether destroying the object may run a provisioner or an action.
func (c *Case) mayRunOnDestroy(change *plan.Change, instance plan.Instance) bool {
	for _, removal := range c.gathered().handovers {
		if removal.To == "" && removal.From.Covers(instance.Block()) && runsOnDestroy(removal.Block) {
			return true
		}
	}
	now := c.Evidence.Now.Instance(instance)
	switch {
	case !c.gathered().hasSources && c.Plan.Invocations > 0:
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

// Gated returns what the gate needs to know of a published change. Audit events never decide.
func Gated(change report.Change) gate.Change {
	const requested = "requested"
	action := plan.Action(change.Action)
	change.Cause = cmp.Or(change.CauseWithoutEvents, change.Cause)
	lost := action == plan.Create && change.Cause == cause.Drift.Name
	return gate.Change{
		Addresses: []plan.Address{plan.Address(change.Address)}, Action: action, Requested: change.Verdict == requested,
		Cause: change.Cause, Fingerprints: []string{change.Fingerprint}, Emptied: change.NewObject || lost,
		Mixed: action == plan.Update && slices.ContainsFunc(change.Attributes, func(a report.Attribute) bool { return a.Verdict != requested }),
	}
}
