// Package auditlog finds who wrote to an object, in the audit logs of AWS,
// Google Cloud and Azure. It knows no resource type: an event is matched by the
// identifiers, names and values that it shares with the object.
//
// Events hold tokens, so nothing of one leaves this package but an Actor, whose
// texts are hostile.
package auditlog

import (
	"time"

	"github.com/planblame/planblame/internal/plan"
)

// Cloud is named after its audit log.
type Cloud string

// The clouds whose logs can be read.
const (
	AWS    Cloud = "CloudTrail"
	Google Cloud = "Cloud Audit Logs"
	Azure  Cloud = "the Activity Log"
)

// Client is what a call was made with.
type Client string

// The kinds of client.
const (
	Console   Client = "console"
	CLI       Client = "cli"
	Terraform Client = "terraform"
	Planblame Client = "planblame"
	// Service is a part of the cloud that acts by itself.
	Service     Client = "service"
	OtherClient Client = "other"
)

// Effect is what an event shows that a call did to an object.
type Effect string

// The effects.
const (
	// Touched means only that a write names the object.
	Touched Effect = "touched"
	// Set means that the request also holds an attribute's name and the value that was found.
	Set     Effect = "set"
	Deleted Effect = "deleted"
)

// Actor is one successful write to an object.
type Actor struct {
	Who string
	// Session is the name under which a role was assumed.
	Session   string
	When      time.Time
	Operation string
	Client    Client
	Effect    Effect
	// Paths are the attributes that it set.
	Paths []plan.Path
	// OtherRun means that an engine made the call, and not for this stack's state.
	OtherRun bool
	// Outside means that the call was surely not this stack's own apply.
	Outside bool
}

// Subject is what a plan knows of an object that differs.
type Subject struct {
	Type string
	// Values are the object's attributes as last seen. Sensitive ones are never used.
	Values      plan.Value
	Differences []Difference
	// Gone means that the object no longer exists.
	Gone  bool
	Stack *Stack
}

// Difference is an attribute that the plan would change.
type Difference struct {
	Path           plan.Path
	Found, Planned plan.Value
	// Moved means that the state had another value before the refresh.
	Moved bool
}

// Stack is what the objects of one plan share.
type Stack struct {
	// Lineage is the state's, or empty.
	Lineage string
	// Since is a time that the last apply was not before, or zero.
	Since time.Time
	// ARNs returns those in the state. They say where an object that has none may be.
	ARNs func() []string
}

// Period is what the events read from one cloud span.
type Period struct {
	Cloud    Cloud
	Events   int
	From, To time.Time
}
