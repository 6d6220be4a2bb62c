// Package actors finds in the clouds' audit events who made the changes that nobody asked for.
package actors

import (
	"context"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/auditlog"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/words"
)

// Inquire reads the audit logs and asks the clouds, once for all the inquiries.
func Inquire(ctx context.Context, options gather.Options, inquiries ...*Inquiry) error {
	if !options.WantsActors() {
		return ctx.Err()
	}
	var leads []*lead
	var objects []*auditlog.Object
	for _, inquiry := range inquiries {
		for _, l := range inquiry.leads {
			leads, objects = append(leads, l), append(objects, l.object)
		}
	}
	search := auditlog.NewSearch(objects)
	for _, path := range options.AuditLogs {
		if err := search.ReadPath(ctx, path); err != nil {
			return err
		}
	}
	if options.AskCloud {
		askClouds(ctx, options.Env, search, leads)
	}
	for _, l := range leads {
		l.actors = search.Actors(l.object)
		l.searched = l.asked || slices.ContainsFunc(search.Periods(), func(p auditlog.Period) bool { return p.Cloud == l.object.Cloud() })
	}
	notes := searchNotes(options, search, leads)
	for _, inquiry := range inquiries {
		inquiry.notes = notes
	}
	return ctx.Err()
}

// askClouds spends the few queries on the likeliest drift that the files did not explain.
func askClouds(ctx context.Context, env process.Env, search *auditlog.Search, leads []*lead) {
	var queries []auditlog.Query
	for _, degree := range []suspicion{likelyDrift, possibleDrift} {
		for _, l := range leads {
			if l.suspicion == degree && l.query != nil && !slices.ContainsFunc(search.Actors(l.object), madeIt) {
				queries = append(queries, l.query)
			}
		}
	}
	answered := search.Ask(ctx, env, queries)
	for _, l := range leads {
		l.asked = slices.ContainsFunc(answered, func(q auditlog.Query) bool { return slices.Equal(q, l.query) })
	}
}

func madeIt(a auditlog.Actor) bool { return a.Effect != auditlog.Touched }

func searchNotes(options gather.Options, search *auditlog.Search, leads []*lead) (notes []string) {
	for _, p := range search.Periods() {
		notes = append(notes, fmt.Sprintf("Read %s of %s, from %s to %s.", words.Count(p.Events, "event"), p.Cloud, report.Moment(p.From), report.Moment(p.To)))
	}
	if asked := len(slices.DeleteFunc(slices.Clone(leads), func(l *lead) bool { return !l.asked })); asked > 0 {
		notes = append(notes, "Asked the cloud about "+words.Count(asked, "object")+". AWS and Azure keep events for 90 days, and Google for 400.")
	}
	if len(notes)+len(search.Problems) == 0 && len(options.AuditLogs) > 0 {
		notes = append(notes, "The audit logs hold no events.")
	}
	const few = 10
	notes = append(notes, search.Problems[:min(len(search.Problems), few)]...)
	if left := len(search.Problems) - few; left > 0 {
		notes = append(notes, "There is something wrong with "+words.Count(left, "more audit log")+".")
	}
	return notes
}
