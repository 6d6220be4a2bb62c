// Package cause holds one value for each reason why a change is in a plan, and
// ranks them for one attribute. A rank never decides a verdict.
package cause

import (
	"cmp"
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Cause is why a change is in the plan. Each has a page in docs/causes.
type Cause struct {
	Name string
	// Because completes the comment on a fix.
	Because string
	// Advice is the likely fix, where that is no edit of the argument. ByHand means
	// that it is for a person, and nothing that a plan could prove.
	Advice string
	ByHand bool
	Remedy Remedy
	// Settles means that one apply ends it, where that gives an object a value that it lacked.
	Settles bool
	// Lasts means that the object will differ for as long as it lives, whatever is applied.
	Lasts bool
	// Presumed means that, unless a refresh or a log shows it, it rests only on a value not being edited.
	Presumed bool
	// Choice says why only the user may decide on a fix, or is empty.
	Choice string
	Owner  Owner
	// ByUpgrade means that it takes a new provider version.
	ByUpgrade bool

	// weigh is nil for a cause that is read off the plan and never inferred.
	weigh func(Hearing) weight
	// explain gives the evidence in a sentence. It is nil for a cause that is only a candidate.
	explain func(Hearing) string
	// involves returns the other object that has a part in it. It may be nil.
	involves func(Hearing) plan.Address
	shownBy  facts.Exchange
}

func (c *Cause) String() string { return c.Name }

// BlamesRead reports whether the cause lies in what reading the object returns.
func (c *Cause) BlamesRead() bool {
	return c.Owner == Provider && c.Lasts && !c.Settles
}

// Remedy is the kind of edit that ends a cause.
type Remedy uint8

// The remedies. With the zero Remedy, writing the object's value is worth a try.
const (
	// Pin writes the value that the object has.
	Pin Remedy = iota + 1
	// Ignore is for when the object's value is not one to write.
	Ignore
	Move
	ReadEarly
	// Adopt is Pin for a value that an import has read, and Ignore for one that it could not.
	Adopt
	// PinDefault writes the provider's new default where the object has no value.
	PinDefault
	// OneOwner is Ignore, or else has one resource manage all of the setting.
	OneOwner
	// Wait is for what no edit of the argument reaches.
	Wait
)

// Owner is whose tracker a cause belongs in. The zero Owner is the user's own team.
type Owner uint8

// The owners.
const (
	Provider Owner = iota + 1
	Module
	// Author is whoever wrote the line.
	Author
)

// All lists every cause, in the manual's order.
var All = []*Cause{
	ConfigEdit, OperatorRequest, Scheduled, Cascade, DefaultChanged, DefaultAdded, ModuleChanged, ProviderUnknowns, FilledOnRead,
	DroppedOnRead, APIOverrode, Normalized, Reordered, Drift, TwoOwners, DeferredRead, InputChanged, RunnerDiffers,
	UnstableExpression, AddressChanged, ImportGap, SensitivityOnly, Unknown,
}

// suspects holds the causes that are weighed, in the order that breaks ties.
var suspects = []*Cause{
	RunnerDiffers, UnstableExpression, InputChanged, TwoOwners, Normalized, Reordered, ConfigEdit, ModuleChanged, DefaultAdded,
	DefaultChanged, FilledOnRead, DroppedOnRead, Drift, ImportGap, APIOverrode, DeferredRead, Cascade, ProviderUnknowns,
}

// Named returns the cause of that name, or nil.
func Named(name string) *Cause {
	if at := slices.IndexFunc(All, func(c *Cause) bool { return c.Name == name }); at >= 0 {
		return All[at]
	}
	return nil
}

// Hearing is one attribute, after its verdict.
type Hearing struct {
	*facts.Attribute
	// MayBeAsked means that the verdict does not rule a request out.
	MayBeAsked bool
	// Configured is the attribute's, but No for a field that no block around it sets.
	Configured facts.Answer
	Schema     Schema
}

// Hear begins a Hearing with no Schema.
func Hear(a *facts.Attribute, mayBeAsked bool) Hearing {
	hearing := Hearing{Attribute: a, MayBeAsked: mayBeAsked, Configured: a.Configured}
	if a.Configured == facts.Yes && !maySet(a.Written.Value, a.Path[len(a.Place):]) {
		hearing.Configured = facts.No
	}
	return hearing
}

// maySet reports whether a value may have something at a path, whatever its indexes are.
func maySet(value plan.Value, path plan.Path) bool {
	switch {
	case len(path) == 0, value.IsNull(), value.IsScalar(), value.Kind() == plan.KindUnknown:
		return !value.IsNull()
	case value.Kind() == plan.KindList:
		return slices.ContainsFunc(value.Items(), func(item plan.Value) bool { return maySet(item, path) })
	case path[0].IsIndex:
		return maySet(value, path[1:])
	}
	return maySet(value.Field(path[0].Name), path[1:])
}

// Rank returns the causes that are not ruled out, likeliest first.
func (a Hearing) Rank() []*Cause {
	weights, logged := map[*Cause]weight{}, a.Logged().Exchange
	ranked := slices.DeleteFunc(slices.Clone(suspects), func(c *Cause) bool {
		weights[c] = max(c.weigh(a), when(logged != 0 && logged == c.shownBy && !a.Alike(), shown))
		onlyCandidate := c.explain == nil && !a.MayBeAsked
		return weights[c] == ruledOut || onlyCandidate
	})
	slices.SortStableFunc(ranked, func(x, y *Cause) int { return cmp.Compare(weights[y], weights[x]) })
	suggested := a.suggested()
	if suggested == nil {
		return ranked
	}
	certain := slices.DeleteFunc(slices.Clone(ranked), func(c *Cause) bool { return weights[c] < shown })
	var distinct []*Cause
	for _, c := range slices.Concat(certain, suggested, ranked) {
		if !slices.Contains(distinct, c) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// Explain gives the evidence for a cause that was chosen, and the other object
// that has a part in it.
func (a Hearing) Explain(c *Cause) (sentence string, other plan.Address) {
	if c.involves != nil {
		other = c.involves(a)
	}
	return c.explain(a), other
}

// weight is how well a cause fits the evidence on one attribute.
type weight uint8

const (
	ruledOut weight = iota
	remote
	possible
	plausible
	likely
	probable
	shown
)

func when(condition bool, w weight) weight {
	if condition {
		return w
	}
	return ruledOut
}

// place starts a sentence with a location, or what stands for it.
func place(location config.Location) string {
	if location.File == "" {
		return "The configuration"
	}
	return location.String()
}

// maxQuoted bounds a value inside a sentence; the report shows it whole above.
const maxQuoted = 60

// quote shows one side of the difference, whose secrets are marked.
func (a Hearing) quote(value plan.Value) string {
	text := []rune(a.Schema.Hide(a.Path, value).String())
	if len(text) > maxQuoted {
		return string(text[:maxQuoted-3]) + "..."
	}
	return string(text)
}
