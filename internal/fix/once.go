package fix

import (
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

// This file knows the changes that one apply or one refresh ends, with no edit.

// EndsWithApply reports whether the target is a harmless update that will not come back.
func (t Target) EndsWithApply() bool {
	if t.Change.Action != plan.Update || t.Recurring {
		return false
	}
	// An update with no difference to blame stores the same values another way.
	found := len(t.Unwanted) == 0 && len(t.Differences) == 0
	for _, a := range t.Unwanted {
		switch {
		case IsVoid(a), Settles(a), t.isLeftOver(a):
			found = true
		case !a.MarksOnly && a.Likeliest().Remedy != cause.Wait:
			return false
		}
	}
	return found
}

// Settles reports whether one update gives the object a value that it lacked, for good.
func Settles(a blame.Attribute) bool { return a.Cause.Settles && a.Before.IsZero() }

// Restates reports whether the two sides differ only in their marks, or in how they spell what is absent.
func Restates(d plan.Difference) bool { return d.Before.Equivalent(d.After) }

// isLeftOver spots an unset value that a new provider version clears while it
// restates the object. No edit would spare the object that update.
func (t Target) isLeftOver(a blame.Attribute) bool {
	restates := func(d plan.Difference) bool { return !d.MarksOnly && Restates(d) }
	return a.Cause.ByUpgrade && a.After.IsNull() && slices.ContainsFunc(t.Differences, restates)
}

func (t Target) applyOnce() string {
	var cleared []string
	for _, a := range t.Unwanted {
		if !a.Before.IsZero() && t.isLeftOver(a) {
			cleared = append(cleared, a.Path.String())
		}
	}
	if cleared == nil {
		return "Apply it once: the object is updated in place and loses no value."
	}
	return "Apply it once: the new provider version stores the object another way, and updates it in place whatever you write. " +
		"That clears " + words.List(cleared) + ", which the configuration does not set."
}

// comesFromState reports whether a change rests on stored values, which a refresh may replace.
func (t Target) comesFromState() bool {
	if t.Change.Before.IsNull() || t.Change.After.IsNull() {
		return false
	}
	return t.Reason().Owner != cause.Author && t.Reason().Remedy != cause.Move
}
