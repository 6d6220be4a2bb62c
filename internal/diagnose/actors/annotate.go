package actors

import (
	"slices"
	"time"

	"github.com/planblame/planblame/internal/auditlog"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/report"
)

// Annotate adds what was found to the report of the inquiry's plan. The report is
// gated already, so an event changes no verdict, fingerprint or decision.
func (i *Inquiry) Annotate(p *report.Plan) {
	for _, note := range i.notes {
		p.Notes = append(p.Notes, i.secrets.Redact(note))
	}
	leads := map[[2]string]*lead{}
	for _, l := range i.leads {
		leads[[2]string{l.address, l.deposed}] = l
	}
	for n := range p.Changes {
		change := &p.Changes[n]
		if l := leads[[2]string{change.Address, change.Deposed}]; l != nil && change.Verdict != report.Requested {
			i.annotateChange(change, l)
		}
	}
}

func (i *Inquiry) annotateChange(change *report.Change, l *lead) {
	var outside []report.Actor
	for _, a := range l.actors {
		change.Actors = append(change.Actors, i.reportActor(a))
		if a.Outside && madeIt(a) {
			outside = append(outside, i.reportActor(a))
		}
	}
	if l.suspicion != noDrift {
		settleOnDrift(change, outside)
	}
	if l.suspicion != likelyDrift || slices.ContainsFunc(l.actors, madeIt) {
		return
	}
	if l.searched && len(l.actors) == 0 {
		change.Evidence = append(change.Evidence, i.silence(l))
	}
	if !l.asked {
		change.Query = i.secrets.Redact(l.query.String())
	}
}

func (i *Inquiry) silence(l *lead) string {
	sentence := "The events that were read hold no write to it"
	if l.object.HasEarlierWrites() {
		sentence += " since " + report.Moment(i.stack.Since) + ", the date of the base, only earlier ones"
	}
	return sentence + ". That does not mean that nobody made one."
}

func (i *Inquiry) reportActor(a auditlog.Actor) report.Actor {
	actor := report.Actor{
		Who: i.secrets.Redact(a.Who), Session: i.secrets.Redact(a.Session), When: a.When.Format(time.RFC3339), Operation: i.secrets.Redact(a.Operation),
		Client: string(a.Client), Effect: string(a.Effect), OtherRun: a.OtherRun,
	}
	for _, path := range a.Paths {
		actor.Attributes = append(actor.Attributes, i.secrets.RedactPath(path).String())
	}
	return actor
}

// settleOnDrift makes drift the cause of each attribute that one of the actors
// set, and of the change once none is left for its present cause.
func settleOnDrift(change *report.Change, actors []report.Actor) {
	drift := cause.Drift
	shown := slices.ContainsFunc(actors, func(a report.Actor) bool { return a.Effect == string(auditlog.Deleted) })
	unexplained := false
	for n := range change.Attributes {
		attribute := &change.Attributes[n]
		isSet := slices.ContainsFunc(actors, func(a report.Actor) bool { return slices.Contains(a.Attributes, attribute.Path) })
		if attribute.Cause == change.Cause && attribute.After != plan.Unknown().String() {
			shown, unexplained = shown || isSet, unexplained || !isSet
		}
		if isSet && attribute.Verdict != report.Requested {
			attribute.Cause = drift.Name
		}
	}
	if change.Cause == drift.Name && shown && change.Fix != nil && change.Fix.ByHand {
		change.Fix.Summary = knownDriftAdvice
	}
	if change.Cause == drift.Name || !shown || unexplained {
		return
	}
	change.CauseWithoutEvents, change.Cause = change.Cause, drift.Name
	change.Candidates = slices.Insert(slices.DeleteFunc(change.Candidates, func(name string) bool { return name == drift.Name }), 0, drift.Name)
	if change.Verdict == report.Unrequested {
		change.Evidence = []string{"The audit log shows that it was changed outside. Without the log it looks like " + change.CauseWithoutEvents + "."}
		change.Fix = &report.Fix{Summary: knownDriftAdvice, ByHand: true}
	}
}

const knownDriftAdvice = "Apply to undo that, or write it into the configuration to keep it."
