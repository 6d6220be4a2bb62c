package auditlog

import (
	"bytes"
	"hash/maphash"
	"strings"
	"time"
)

// outcome is how a call ended. Of several events of one call, the greatest counts.
type outcome uint8

const (
	started outcome = iota
	succeeded
	failed
)

// callID joins the events of one call. It is 0 where a call has a single event.
type callID uint64

var callSeed = maphash.MakeSeed()

func callOf(parts ...string) callID {
	return callID(maphash.String(callSeed, strings.Join(parts, "\x00")))
}

// event is what the three clouds' records have in common.
type event struct {
	cloud   Cloud
	when    time.Time
	writes  bool
	outcome outcome
	call    callID

	who, session, agent string
	client              Client

	service, operation string
	// account is an account or a project. It and region may be empty.
	account, region string
	// resource is the path of what was written, on Google Cloud and Azure.
	resource string
	// onData means that the call worked on what an object holds.
	onData bool

	request body
	// rest holds the response and whatever else names objects.
	rest []*body
}

func (e *event) actor() Actor {
	const longest = 200
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), longest)], "") }
	return Actor{Who: clip(e.who), Session: clip(e.session), When: e.when.UTC(), Operation: clip(e.operation), Client: e.client, Effect: Touched}
}

// mentions yields the texts by which the event may name an object. It is the
// cheap test that most events fail.
func (e *event) mentions(yield func([]byte)) {
	if e.cloud == Azure {
		// An object's id is the resource's path, or the start of it.
		for path := []byte(e.resource); len(path) > 0; path = path[:max(bytes.LastIndexByte(path, '/'), 0)] {
			yield(path)
		}
		return
	}
	if e.cloud == Google {
		whole := yield
		yield = func(text []byte) { whole(text[bytes.LastIndexByte(text, '/')+1:]) }
		yield([]byte(e.resource))
	}
	e.request.strings(yield)
	for _, b := range e.rest {
		b.strings(yield)
	}
}

// leaves yields the scalars of the request, and then of the rest.
func (e *event) leaves(yield func(leaf) bool) {
	for _, b := range append([]*body{&e.request}, e.rest...) {
		for _, l := range b.leaves() {
			if !yield(l) {
				return
			}
		}
	}
}

func (e *event) holds(text string) bool {
	for l := range e.leaves {
		if l.text == text {
			return true
		}
	}
	return false
}

// action returns the words of the operation, less its service and version.
func (e *event) action() []string {
	return wordsOf(e.operation[strings.LastIndexAny(e.operation, "./")+1:])
}
