package cause

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
)

// sign is something that a difference shows by itself, with the causes that commonly look so.
type sign struct {
	// shows is nil for any difference of the shape.
	shows    func(Hearing) bool
	suggests []*Cause
}

// signs ranks where nothing but plan text is at hand. For each shape, the first that shows
// counts. People paste the plans that surprised them, so an edit seldom leads.
var signs = map[likeness.Shape][]sign{
	likeness.Pending: {
		{Hearing.hasDeferredReads, []*Cause{DeferredRead, Cascade, UnstableExpression}},
		{both(Hearing.forces, Hearing.wasStamped), []*Cause{UnstableExpression, DeferredRead, ProviderUnknowns}},
		{Hearing.forces, []*Cause{DeferredRead, Cascade, ProviderUnknowns}},
		{Hearing.wasStamped, []*Cause{ProviderUnknowns, UnstableExpression, DeferredRead}},
		{nil, []*Cause{ProviderUnknowns, DeferredRead, Cascade}},
	},
	likeness.Gained: {
		{both(Hearing.forces, Hearing.gainsConstant), []*Cause{DefaultAdded, DroppedOnRead, ImportGap}},
		{both(Hearing.forces, Hearing.mayBeInModule), []*Cause{DroppedOnRead, ImportGap, ModuleChanged}},
		{Hearing.forces, []*Cause{DroppedOnRead, ImportGap, DefaultAdded}},
		{Hearing.leavesZero, []*Cause{DroppedOnRead, DefaultChanged, Drift}},
		{Hearing.gainsConstant, []*Cause{DroppedOnRead, DefaultAdded, Drift}},
		{nil, []*Cause{DroppedOnRead, Drift, TwoOwners}},
	},
	likeness.Lost: {
		{Hearing.isSwitch, []*Cause{DefaultChanged, Drift, APIOverrode}},
		{Hearing.turnsZero, []*Cause{FilledOnRead, APIOverrode, Drift}},
		{Hearing.losesElements, []*Cause{Drift, APIOverrode, TwoOwners}},
		{both(Hearing.forces, Hearing.isSingleValue), []*Cause{FilledOnRead, DefaultChanged, ImportGap}},
		{Hearing.looksTyped, []*Cause{Drift, FilledOnRead, TwoOwners}},
		{nil, []*Cause{FilledOnRead, Drift, TwoOwners}},
	},
	likeness.Swapped: {
		{Hearing.isWithheld, []*Cause{DroppedOnRead, InputChanged, Drift}},
		{Hearing.swapsDigests, []*Cause{RunnerDiffers, InputChanged, Drift}},
		{Hearing.swapsTimes, []*Cause{UnstableExpression, Drift, APIOverrode}},
		{Hearing.swapsIdentifiers, []*Cause{InputChanged, Drift, ConfigEdit}},
		{Hearing.goesDown, []*Cause{Drift, APIOverrode, DefaultChanged}},
		{Hearing.goesUp, []*Cause{ConfigEdit, APIOverrode, DefaultChanged}},
		{Hearing.swapsStatements, []*Cause{Drift, TwoOwners, Normalized}},
		{both(Hearing.forces, Hearing.isNumbered), []*Cause{AddressChanged, Normalized, ConfigEdit}},
		{both(Hearing.forces, Hearing.isInModule), []*Cause{Normalized, ModuleChanged, ConfigEdit}},
		{both(Hearing.forces, Hearing.swapsConstants), []*Cause{Normalized, DefaultChanged, APIOverrode}},
		{Hearing.forces, []*Cause{Normalized, APIOverrode, ConfigEdit}},
		{nil, []*Cause{Drift, Normalized, APIOverrode}},
	},
}

// suggested returns the causes that the difference's looks speak for, or nil where
// there is better to go by.
func (a Hearing) suggested() []*Cause {
	textAlone := !a.Scene.Shows.Unchanged && a.Now.Block == nil && a.Base == nil
	if !textAlone || !a.MayBeAsked || a.RefreshMoved == facts.Yes {
		return nil
	}
	if a.HasNoAPI() && a.Shape != likeness.Pending {
		return nil
	}
	for _, s := range signs[a.Shape] {
		if s.shows == nil || s.shows(a) {
			return s.suggests
		}
	}
	return nil
}

func both(one, other func(Hearing) bool) func(Hearing) bool {
	return func(a Hearing) bool { return one(a) && other(a) }
}

func (a Hearing) forces() bool           { return a.Shown.Forces }
func (a Hearing) hasDeferredReads() bool { return len(a.Scene.Plan.Reads) > 0 }
func (a Hearing) isInModule() bool       { return len(a.Instance.Module) > 0 }
func (a Hearing) mayBeInModule() bool    { return a.isInModule() || a.Address == "" }
func (a Hearing) isWithheld() bool       { return a.Before.Kind() == plan.KindSensitive }
func (a Hearing) isSingleValue() bool    { return a.Before.IsScalar() && !a.InDocument }
func (a Hearing) isSwitch() bool {
	return a.From.Kind() == plan.KindBool && a.To.Kind() == plan.KindBool
}
func (a Hearing) turnsZero() bool       { return a.To.IsScalar() && !a.InDocument }
func (a Hearing) leavesZero() bool      { return a.From.IsScalar() && !a.From.IsEmpty() }
func (a Hearing) gainsConstant() bool   { return facts.LooksLikeDefault(a.To) && !a.isKey() }
func (a Hearing) swapsStatements() bool { return a.InDocument }

// isNumbered passes over the first instance, which is how a resource is made optional.
func (a Hearing) isNumbered() bool {
	index, numbered := a.Instance.Key.Index()
	return numbered && index > 0
}

func (a Hearing) swapsConstants() bool {
	return facts.LooksLikeDefault(a.From) && facts.LooksLikeDefault(a.To)
}

func (a Hearing) swapsTimes() bool {
	return likeness.IsTime(a.From.Text()) && likeness.IsTime(a.To.Text())
}

// stamp matches what the clock or chance puts into a text: a date, a count of seconds, a salted hash.
var stamp = regexp.MustCompile(`\b20\d\d-?[01]\d-?[0-3]\d|\b1\d{9}(\d{3})?\b|^\$\w+\$`)

// wasStamped reports whether the old value has a part that was new when it was applied.
func (a Hearing) wasStamped() bool {
	for scalar := range a.Before.Scalars() {
		if stamp.MatchString(scalar.Text()) {
			return true
		}
	}
	return false
}

// generated matches a part of a name that no person chose: a serial, a digest, a date, an IP address.
var generated = regexp.MustCompile(`\b[0-9a-f]{8,}(-[0-9a-f]{4,})*\b|\d{8,}|\b\d{1,3}(\.\d{1,3}){3}\b`)

// swapsIdentifiers reports whether two texts differ in generated parts alone, as a look-up's results do.
func (a Hearing) swapsIdentifiers() bool {
	from, to := a.From.Text(), a.To.Text()
	return from != to && generated.ReplaceAllString(from, "#") == generated.ReplaceAllString(to, "#")
}

func (a Hearing) goesDown() bool { return direction(a.From.Text(), a.To.Text()) < 0 }
func (a Hearing) goesUp() bool   { return direction(a.From.Text(), a.To.Text()) > 0 }

var digits = regexp.MustCompile(`\d+`)

// direction compares two texts that differ in numbers alone, such as sizes, versions
// and revisions. Things grow by themselves, so a plan that lowers one undoes that.
func direction(from, to string) int {
	if digits.ReplaceAllString(from, "#") != digits.ReplaceAllString(to, "#") {
		return 0
	}
	return slices.Compare(numbersIn(to), numbersIn(from))
}

func numbersIn(text string) (numbers []int) {
	for _, run := range digits.FindAllString(text, -1) {
		number, _ := strconv.Atoi(run) // out of range gives the largest number
		numbers = append(numbers, number)
	}
	return numbers
}
