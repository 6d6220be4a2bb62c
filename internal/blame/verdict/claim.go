package verdict

import (
	"cmp"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Kind is a way in which somebody can ask for a change.
type Kind uint8

// The kinds of claim. The zero Kind is none.
const (
	// Argument is an edit that changes an argument's value.
	Argument Kind = iota + 1
	// Presence is an edit that adds or removes the object.
	Presence
	// Lookup is an edit of what a data source is asked, or of a file that it reads.
	Lookup
	// ProviderBlock is an edit of the provider's setting that an unset argument follows.
	ProviderBlock
	// Lifecycle is an edit that takes the argument out of ignore_changes.
	Lifecycle
	// Derived is an edit of another argument, from which the provider may compute this one.
	Derived
	// OwnModule is a new version of a module that the policy names as the user's.
	OwnModule
	// Pipeline is a difference from the receipt: a variable's new value, a build's
	// new output, or any edit where git was never used.
	Pipeline
	// Operator is -replace, -destroy or a taint.
	Operator
	// Schedule is a rotation or renewal that is due.
	Schedule
	// Unfinished is the rest of a request that the receipt shows applied in part.
	Unfinished
	// Cascade is another change, which was requested.
	Cascade
	// Handed is another unit's output, which a request of this run moved.
	Handed
	// Output is whatever was asked for that moves a root output.
	Output
)

// claim is one way in which somebody may have asked.
type claim struct {
	Question
	kind Kind
	// setting is what the request changed, or nil for a flag or a trigger.
	setting *facts.Setting
	// file is the edited file that setting names, or nil.
	file *facts.Setting
	// since is the revision that an edit comes after, or nil.
	since *facts.Revision
	// was is the value that the request replaced, for Argument and Pipeline.
	was plan.Value
	// necessary tells whether the change goes when the request is taken back.
	// proved means that an experiment showed that it does.
	necessary facts.Answer
	proved    bool

	sentence string
	location config.Location
	// by is the request, unless an edit's author has to be looked up.
	by *Request
}

// claims yields the claims on the question, the plainest first.
func (q Question) claims(yield func(*claim) bool) {
	if flag := q.Object.OperatorFlag(); flag != "" {
		yield(q.operator(flag))
		return
	}
	for _, raise := range []func() []*claim{
		q.schedule, q.unfinished, q.arguments, q.presence, q.pipeline, q.lifecycle, q.providerBlock, q.cascade, q.lookups, q.ownModule, q.derived,
	} {
		for _, c := range raise() {
			if c.Question = q; !yield(c) {
				return
			}
		}
	}
}

// reader returns the setting whose difference is in question. It is nil for a
// replacement as a whole, and for an object that the refresh did not find.
func (q Question) reader() *facts.Setting {
	switch o := q.Object; {
	case q.Attribute != nil:
		return q.Attribute.Argument
	case o.ComesOrGoes() && o.Change.Deposed == "" && o.Vanished() == nil:
		return o.Presence()
	}
	return nil
}

// settings returns all that must not be behind, nor have moved, for the claim to hold.
func (c *claim) settings() (settings []*facts.Setting) {
	if c.setting != nil {
		settings = append(settings, c.setting)
	}
	if reader := c.reader(); reader != nil && reader != c.setting && c.kind != Operator {
		settings = append(settings, reader)
	}
	return settings
}

func (c *claim) ruling(verdict Verdict, sentence string) Ruling {
	ruling := Ruling{Verdict: verdict, Basis: c.basis(), Claim: c.kind, Location: c.location}
	switch {
	case c.proved:
		ruling.Basis = OnReplan
	case c.kind == Cascade:
		ruling.Basis = c.Root.Basis
	case c.kind == Operator, c.kind == Schedule:
		ruling.Basis = OnPlan
	}
	if sentence != "" {
		ruling.Evidence = []string{sentence}
	}
	return ruling
}

// request names the right person or nobody.
func (c *claim) request() *Request {
	if c.by != nil {
		return c.by
	}
	request := &Request{Kind: ByFolder, Name: cmp.Or(c.location.File, c.Object.Now.Location.File)}
	if c.Object.Base.Head == nil {
		return request
	}
	request.Kind = ByCommit
	if c.since == nil {
		return request
	}
	if commit, uncommitted := cmp.Or(c.file, c.setting).Author(c.since); uncommitted {
		request.Kind = ByUncommitted
	} else if commit != nil {
		request.Commit, request.Author = commit.Commit, commit.Author
	}
	return request
}
