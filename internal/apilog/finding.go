package apilog

import (
	"slices"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/plan"
)

// Outcome sums up what the logs show of an argument.
type Outcome string

// The outcomes. Those that start with Sent are about the last write that held
// the argument and the reads after it.
const (
	NothingSeen Outcome = "nothing-seen"
	// SentNotRead means that no read follows.
	SentNotRead Outcome = "sent-not-read"
	// SentNotReturned means that no read gave it back.
	SentNotReturned Outcome = "sent-not-returned"
	// SentAndAnsweredOtherwise means that no read gave back the value that was sent.
	SentAndAnsweredOtherwise Outcome = "sent-and-answered-otherwise"
	// SentAndReturned means that the last read gave back what was sent.
	SentAndReturned Outcome = "sent-and-returned"
	// SentThenChanged means that a read gave it back and a later one did not,
	// with no write between them in these logs.
	SentThenChanged Outcome = "sent-then-changed"
	// ReturnedNeverSent means that the object was created without it and the API returns it.
	ReturnedNeverSent Outcome = "returned-never-sent"
	// Returned means that the API returns it and the logs do not show where it came from.
	Returned Outcome = "returned"
	// StoredButNeverReturned means that the state has a value that no read gave
	// under that name: the provider's read made it up or derived it.
	StoredButNeverReturned Outcome = "stored-but-never-returned"
	// NotReturned means that the last read lacks it and no write in the logs held it.
	NotReturned Outcome = "not-returned"
)

// Event is one write or read of the object, cut down to the argument.
type Event struct {
	// Time is zero if the log gave none.
	Time  time.Time
	Write bool
	// Path is the URL without host, credentials and query. Operation names the
	// call, such as GetTopicAttributes, where the method does not.
	Method, Path, Operation string
	// Status is 0 if the response is missing or could not be told from others.
	Status int
	// Field is the API's name for the argument, and empty if the message lacks it.
	Field string
	// Value is sensitive if one of the question's values is.
	Value plan.Value
	// Count is how many alike came in a row; Time is that of the first.
	Count int

	// whole means that the message describes the whole object, so that what it lacks counts.
	whole bool
}

// Has reports whether the message held the argument.
func (e Event) Has() bool { return e.Field != "" }

// Finding answers a Question.
type Finding struct {
	Question
	Outcome Outcome
	// Events holds the latest writes and reads in order of time.
	Events []Event
	// Sent is the last write that held the argument, or nil.
	Sent *Event
	// SentAsPlanned means that Sent held what the plan wants to set now, so
	// that this value has been applied before.
	SentAsPlanned bool
	// Reads holds the reads after Sent, or else all of them.
	Reads []Event
	// WrittenWithout is the last write of the whole object that lacked the argument, or nil.
	WrittenWithout *Event
	Warnings       []Warning
}

// inquiry gathers the evidence for one question.
type inquiry struct {
	Question
	events   []Event
	warnings []Warning
}

const maxEvents = 32

// apiPath knows that the AWS provider sends tags_all, its sum of tags and default tags, as tags.
func (inq *inquiry) apiPath() plan.Path {
	if inq.Path.Root() == "tags_all" {
		return plan.Path{plan.Attr("tags")}.Append(inq.Path[1:]...)
	}
	return inq.Path
}

func (inq *inquiry) record(e Event, object plan.Value, kind string) {
	e.Field, e.Value = lookup(object, inq.apiPath(), kind)
	if e.Operation != "" {
		e.Value = unboxed(e.Value)
	}
	if e.Field == "" && len(inq.Path) == 1 {
		e.Field, e.Value = renamed(object, inq.Path.Root(), inq.Before, inq.After)
	}
	switch {
	case e.Value.IsEmpty():
		e.Field, e.Value = "", plan.Value{}
	case inq.Before.Has(plan.KindSensitive) || inq.After.Has(plan.KindSensitive):
		e.Value = plan.Sensitive(e.Value)
	}
	if e.Write && !e.Has() && !e.whole {
		return
	}
	if n := len(inq.events); n > 0 && inq.events[n-1].isRepeatedBy(e) {
		inq.events[n-1].Count++
		return
	}
	if inq.events = append(inq.events, e); len(inq.events) > maxEvents {
		inq.forgetOne()
	}
}

// isRepeatedBy keeps apart reads that another log's write may lie between.
func (e Event) isRepeatedBy(next Event) bool {
	const sameRun = 200 * time.Millisecond
	gap := next.Time.Sub(e.Time)
	sameCall := e.Write == next.Write && e.Operation == next.Operation && e.Path == next.Path
	soonAfter := gap >= 0 && gap < sameRun
	return sameCall && soonAfter && e.Value.Equal(next.Value)
}

// forgetOne drops the oldest event that the outcome does not rest on: not the
// last write of either sort, nor a read that differs from the one before it.
func (inq *inquiry) forgetOne() {
	slices.SortStableFunc(inq.events, byTime)
	drop := 0
	for i, e := range inq.events[:maxEvents] {
		superseded := e.Write && slices.ContainsFunc(inq.events[i+1:], func(later Event) bool { return later.Write && later.Has() == e.Has() })
		saysNothing := !e.Write && !e.whole && !e.Has()
		if superseded || saysNothing {
			drop = i
			break
		}
		readsAgain := i > 0 && !e.Write && !inq.events[i-1].Write
		if readsAgain && e.Value.Equal(inq.events[i-1].Value) {
			inq.events[i-1].Count += e.Count
			drop = i
			break
		}
		if readsAgain && drop == 0 && i > 1 {
			drop = i
		}
	}
	inq.events = slices.Delete(inq.events, drop, drop+1)
}

func byTime(a, b Event) int { return a.Time.Compare(b.Time) }

func (inq *inquiry) warn(w Warning) {
	i := slices.IndexFunc(inq.warnings, func(known Warning) bool { return known.Kind == w.Kind })
	if i < 0 {
		inq.warnings = append(inq.warnings, w)
	} else if w.Time.After(inq.warnings[i].Time) {
		inq.warnings[i] = w
	}
}

func (inq *inquiry) finding() Finding {
	f := Finding{Question: inq.Question, Warnings: slices.Clone(inq.warnings)}
	for _, e := range slices.SortedStableFunc(slices.Values(inq.events), byTime) {
		if e.Write || inq.couldReturn(e) {
			f.Events = append(f.Events, e)
		}
	}
	for i, e := range f.Events {
		switch {
		case !e.Write:
			f.Reads = append(f.Reads, e)
		case e.Has():
			f.Sent, f.Reads = &f.Events[i], nil
		default:
			// What was sent before a write of the whole object says nothing of it now.
			f.WrittenWithout, f.Sent, f.Reads = &f.Events[i], nil, nil
		}
	}
	if f.Sent != nil {
		planned, sent := f.After.Reveal(), f.Sent.Value.Reveal()
		f.SentAsPlanned = !planned.IsEmpty() && echoes(planned, sent)
	}
	f.Outcome = f.outcome()
	return f
}

// couldReturn tells a read that left the argument out from one that is about
// another side of the object, such as its tags.
func (inq *inquiry) couldReturn(read Event) bool {
	var sameCall, otherCall, mirrorsWrite bool
	for _, e := range inq.events {
		switch {
		case !e.Has():
		case e.Write:
			if e.Operation != "" && noun(e.Operation) == noun(read.Operation) {
				mirrorsWrite = true
			}
		case e.Operation == read.Operation:
			sameCall = true
		default:
			otherCall = true
		}
	}
	if sameCall || otherCall {
		return sameCall
	}
	// An API of many calls may give what the state holds under any name, or in
	// a call that was not recognised.
	if read.Operation != "" && !inq.Before.IsZero() && !slices.ContainsFunc(inq.events, Event.Has) {
		return false
	}
	asksForIt := strings.HasPrefix(canonical(noun(read.Operation)), canonical(inq.apiPath().Root()))
	return read.whole || mirrorsWrite || asksForIt
}

func noun(operation string) string { return operation[len(anyVerb.FindString(operation)):] }

func (f *Finding) outcome() Outcome {
	if len(f.Reads) == 0 {
		if f.Sent != nil {
			return SentNotRead
		}
		return NothingSeen
	}
	last, everReturned := f.Reads[len(f.Reads)-1], slices.ContainsFunc(f.Reads, Event.Has)
	switch {
	case f.Sent != nil && f.confirms(last):
		return SentAndReturned
	case f.Sent != nil && slices.ContainsFunc(f.Reads, f.confirms):
		return SentThenChanged
	case f.Sent != nil && everReturned:
		return SentAndAnsweredOtherwise
	case f.Sent != nil:
		return SentNotReturned
	case last.Has() && f.WrittenWithout != nil:
		return ReturnedNeverSent
	case last.Has():
		return Returned
	case !everReturned && !f.Before.IsZero() && f.After.IsZero():
		return StoredButNeverReturned
	}
	return NotReturned
}

func (f *Finding) confirms(read Event) bool {
	return read.Has() && echoes(f.Sent.Value.Reveal(), read.Value.Reveal())
}
