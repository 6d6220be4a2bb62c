package actors

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/planblame/planblame/internal/auditlog"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

// Inquiry is what the audit logs are asked about one plan. It does not hold the
// plan, so that those of a fleet can wait for one reading of the logs.
type Inquiry struct {
	leads   []*lead
	stack   *auditlog.Stack
	secrets *secret.Set
	notes   []string
}

// lead is one object that differs unasked, and what was found of it.
type lead struct {
	address, deposed string
	object           *auditlog.Object
	suspicion        suspicion
	query            auditlog.Query

	actors []auditlog.Actor
	// searched means that its cloud's events were read, and asked that its own query was answered.
	searched, asked bool
}

// suspicion is how far a change looks like drift without any event.
type suspicion uint8

const (
	noDrift suspicion = iota
	possibleDrift
	likelyDrift
)

// driftLookAlikes are told from drift only by who wrote the value.
var driftLookAlikes = []*cause.Cause{cause.FilledOnRead, cause.DroppedOnRead, cause.APIOverrode}

func suspicionOf(j *blame.Judgement) suspicion {
	switch {
	case j.Cause == cause.Drift:
		return likelyDrift
	case slices.Contains(j.Candidates, cause.Drift), slices.Contains(driftLookAlikes, j.Cause):
		return possibleDrift
	}
	return noDrift
}

// InquiryOn returns the questions that the judgements leave. Without audit logs,
// it has only the objects for which a query is printed.
func InquiryOn(c *diagnose.Case) *Inquiry {
	i := &Inquiry{secrets: c.Secrets.ForRedaction(), stack: &auditlog.Stack{ARNs: sync.OnceValue(func() []string { return stateARNs(c) })}}
	for _, j := range c.Judgements {
		l := &lead{address: string(j.Change.Address), deposed: j.Change.Deposed, suspicion: suspicionOf(j)}
		wanted := l.suspicion == likelyDrift || c.Options.WantsActors()
		if j.Verdict.Requested() || !wanted {
			continue
		}
		if l.object = auditlog.NewObject(subject(c, j, i.stack)); l.object != nil {
			i.leads = append(i.leads, l)
		}
	}
	i.stack.ARNs = nil // It holds the plan.
	if len(i.leads) > 0 {
		i.stack.Lineage, i.stack.Since = lineage(c), appliedAfter(c)
	}
	for _, l := range i.leads {
		l.query = l.object.Query(c.Options.Now)
	}
	return i
}

func subject(c *diagnose.Case, j *blame.Judgement, stack *auditlog.Stack) auditlog.Subject {
	object := c.Facts(j.Change)
	s := auditlog.Subject{Type: object.Type(), Values: j.Change.Before, Stack: stack}
	if j.Change.Action == plan.Create {
		s.Values, s.Gone = c.Secrets.Hide(lastSeen(c, j, object)), true
		return s
	}
	for _, a := range j.Attributes {
		if !a.Verdict.Requested() {
			moved := object.Attribute(a.Difference).RefreshMoved == facts.Yes
			s.Differences = append(s.Differences, auditlog.Difference{Path: a.Path, Found: a.Before, Planned: a.After, Moved: moved})
		}
	}
	return s
}

// lastSeen returns what is known of an object that may have been deleted, or null.
func lastSeen(c *diagnose.Case, j *blame.Judgement, object *facts.Object) plan.Value {
	if vanished := object.Vanished(); vanished != nil {
		return vanished.Before
	}
	if stored := c.Plan.Stored.Object(object.Address); stored != nil {
		return stored.Source.Values()
	}
	if suspicionOf(j) != noDrift {
		// It had the name that it is to have again.
		return j.Change.After
	}
	return plan.Value{}
}

func stateARNs(c *diagnose.Case) (arns []string) {
	if c.Plan.State == nil {
		return nil
	}
	for _, object := range c.Plan.State.Objects {
		if !object.Data {
			arns = append(arns, object.Source.Field("arn").Text())
		}
	}
	return arns
}

// AgentTag returns what marks an apply of this plan in the audit logs.
func AgentTag(c *diagnose.Case) string { return auditlog.Tag(lineage(c)) }

// lineage is empty for a state that was never written, whose lineage is not yet final.
func lineage(c *diagnose.Case) string {
	if c.Receipt != nil {
		return c.Receipt.Lineage
	}
	if c.Plan.State != nil && c.Plan.State.Serial > 0 {
		return c.Plan.State.Lineage
	}
	return ""
}

// appliedAfter returns when the base's sources were last edited: nothing records
// the time of an apply, but it came later. Outside git, where no checkout writes
// the receipt anew, it is the time of that file. It is zero if neither is known.
func appliedAfter(c *diagnose.Case) time.Time {
	if c.Checkout == nil && c.Receipt != nil {
		if info, err := os.Stat(c.ReceiptPath()); err == nil {
			return info.ModTime().Truncate(time.Second)
		}
	}
	if c.Checkout == nil || c.Baseline == nil || c.Baseline.Oldest().Commit == "" {
		return time.Time{}
	}
	var paths []string
	for _, file := range c.Config().Root.Files {
		paths = append(paths, c.Checkout.FromTop(file.Name))
	}
	return c.Checkout.Repo.LastWritten(c.Baseline.Oldest().Commit, paths)
}
