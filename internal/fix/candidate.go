package fix

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
)

// Candidate is one fix that might work.
type Candidate struct {
	Summary string
	// Caveat says what the fix costs.
	Caveat string
	// Choice, if set, says why only the user may decide on this fix.
	Choice string
	// Impossible, if set, says why there are no Edits.
	Impossible string
	// LongShot means that it seldom works, so that only a plan may offer it.
	LongShot bool
	Edits    []Edit
	// Shift, if set, stands in for Edits: the fix is to move objects in the state.
	Shift *Shift
	// Takeover is set when some of Edits are to another stack. Elsewhere is HCL for
	// that stack when they are not.
	Takeover  *Takeover
	Elsewhere []string

	// Touches holds the paths that it sets or ignores.
	Touches []plan.Path
	// Moves means that it changes addresses and no value.
	Moves bool
	// Forgets is the other owner that it lets go of, if any.
	Forgets plan.Address
	// KeepsIndexes means that values are still computed from the indexes that shifted.
	KeepsIndexes bool
	// Provider and Version are set when it locks a provider.
	Provider, Version string
	// GoesBack means that it takes back an upgrade, which reaches other objects too.
	GoesBack bool

	// pins, ignored and blocks are what it writes, for advice: values and whole
	// blocks by address, and entries of ignore_changes.
	pins    map[plan.Address][]setting
	ignored []string
	blocks  map[plan.Address]Advice
	// sketch means that it is Impossible only for want of the sources or of a whole value.
	sketch bool
}

var (
	errNoSources = errors.New("the source of its block cannot be read")
	errPartial   = errors.New("plan text shows only part of the value")
)

// attempt fills in a candidate's edits, or why there are none.
func (c *Candidate) attempt(edits []Edit, err error) *Candidate {
	if c.Edits = edits; err != nil {
		c.Edits, c.Impossible = nil, err.Error()
	}
	c.sketch = errors.Is(err, errNoSources) || errors.Is(err, errPartial)
	return c
}

// and joins two candidates; other may be nil.
func (c *Candidate) and(other *Candidate) *Candidate {
	if other == nil || c.isHopeless() {
		return c
	}
	both := &Candidate{
		Summary: c.Summary + ", and " + other.Summary, Caveat: other.Caveat, Choice: cmp.Or(c.Choice, other.Choice),
		Impossible: cmp.Or(other.Impossible, c.Impossible), LongShot: c.LongShot || other.LongShot,
		pins: maps.Clone(c.pins), ignored: slices.Concat(c.ignored, other.ignored),
	}
	if both.sketch = both.Impossible != "" && !other.isHopeless(); both.Impossible == "" {
		both.Edits, both.Touches = slices.Concat(c.Edits, other.Edits), slices.Concat(c.Touches, other.Touches)
	}
	return both
}

func (c *Candidate) isHopeless() bool { return c.Impossible != "" && !c.sketch }

// comment says in one line why an edit is there.
func comment(what string, why *cause.Cause) string {
	return what + ": " + cmp.Or(why.Because, "the plan would change it") + " (planblame)"
}

// pinComment does not blame an import for a value that it has read.
func pinComment(why *cause.Cause) string {
	if why.Remedy == cause.Adopt {
		return "Pinned: the object had this value when it was imported (planblame)"
	}
	return comment("Pinned", why)
}
