package auditlog

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// MaxActors is the most actors that are kept for one object.
const MaxActors = 10

// identity is how one cloud's events name an object.
type identity interface {
	cloud() Cloud
	// keys are texts of which an event that names the object mentions at least one.
	keys() []string
	isNamedBy(*event) bool
	// isDeletedBy and isCreatedBy are asked only of an event that names the object.
	isDeletedBy(*event) bool
	isCreatedBy(*event) bool
	query(since, now time.Time) Query
}

// Object is a Subject that events can name. A Search adds to it.
type Object struct {
	identity
	stack   *Stack
	gone    bool
	changes func() []change

	// telling and touching hold the newest calls, apart so that a flood of the
	// second kind cannot push out the first.
	telling, touching []call
	// applied is the time of this stack's own last write.
	applied time.Time
	// earlier means that a write from before Stack.Since was left out.
	earlier bool
}

// call is an Actor whose outcome may stand in another event.
type call struct {
	Actor
	id      callID
	outcome outcome
}

// NewObject returns nil if no cloud's events could name the subject.
func NewObject(s Subject) *Object {
	var id identity
	switch provider, _, _ := strings.Cut(s.Type, "_"); provider {
	case "aws", "awscc":
		id = awsIdentityOf(s)
	case "google":
		id = googleIdentityOf(s)
	default:
		id = azureIdentityOf(s)
	}
	if len(id.keys()) == 0 {
		return nil
	}
	differences := s.Differences
	changes := sync.OnceValue(func() []change { return changesOf(differences) })
	return &Object{identity: id, stack: s.Stack, gone: s.Gone, changes: changes}
}

// Cloud returns the cloud that holds the object.
func (o *Object) Cloud() Cloud { return o.cloud() }

// Query returns the command that lists the object's events since the last apply, or nil.
func (o *Object) Query(now time.Time) Query { return o.query(o.stack.Since, now) }

// HasEarlierWrites reports whether a write was left out for being older than Stack.Since.
func (o *Object) HasEarlierWrites() bool { return o.earlier }

// add takes an event that names the object.
func (o *Object) add(e *event) {
	if e.when.Before(o.stack.Since) {
		o.earlier = true
		return
	}
	c := call{Actor: e.actor(), id: e.call, outcome: e.outcome}
	moved := false
	for _, change := range o.changes() {
		if change.isMadeBy(e) {
			c.Effect, c.Paths = Set, append(c.Paths, change.path)
			moved = moved || change.moved
		}
	}
	if o.gone && o.isDeletedBy(e) {
		c.Effect, moved = Deleted, true
	}
	switch o.runOf(e) {
	case ownRun:
		if e.when.After(o.applied) {
			o.applied = e.when
		}
		if c.Effect == Touched {
			return
		}
	case foreignRun:
		c.OtherRun = true
	case untoldRun:
		// A run on this state would have left the value in it, unless it made
		// the object with a provider that did not yet read that value.
		c.OtherRun = moved && c.Client.IsEngine() && !o.isCreatedBy(e)
	}
	c.Outside = c.OtherRun
	if !c.Client.IsEngine() {
		// Azure's rows do not show Terraform.
		c.Outside = moved || e.cloud != Azure
	}
	if c.Effect == Touched {
		o.touching = keepNewest(o.touching, c)
	} else {
		o.telling = keepNewest(o.telling, c)
	}
}

// runOf takes an untagged engine that wrote all the configured values for this stack's.
func (o *Object) runOf(e *event) run {
	if tagged := runOf(e.agent, o.stack.Lineage); tagged != untoldRun || !e.client.IsEngine() {
		return tagged
	}
	changes := o.changes()
	if len(changes) == 0 || slices.ContainsFunc(changes, func(c change) bool { return !c.isUndoneBy(e) || c.isMadeBy(e) }) {
		return untoldRun
	}
	return ownRun
}

// keepNewest leaves room for calls that turn out to have failed.
func keepNewest(calls []call, c call) []call {
	const room = 2 * MaxActors
	if i := slices.IndexFunc(calls, c.isSame); i >= 0 {
		if !c.When.Before(calls[i].When) {
			return calls
		}
		calls = slices.Delete(calls, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(calls, c, newestFirst)
	calls = slices.Insert(calls, i, c)
	return calls[:min(len(calls), room)]
}

// isSame spots the rows of one call, and an event that two exports both hold.
func (c call) isSame(other call) bool {
	if c.id != 0 {
		return c.id == other.id
	}
	return newestFirst(c, other) == 0
}

func newestFirst(a, b call) int {
	return cmp.Or(b.When.Compare(a.When), cmp.Compare(a.Who, b.Who), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Operation, b.Operation))
}
