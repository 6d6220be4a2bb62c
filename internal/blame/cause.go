package blame

import (
	"cmp"
	"slices"
)

// Cause is why a change is in the plan. Each has a page in docs/causes.
type Cause string

// The causes.
const (
	ConfigEdit         Cause = "config-edit"
	OperatorRequest    Cause = "operator-request"
	Cascade            Cause = "cascade"
	DefaultChanged     Cause = "default-changed"
	DefaultAdded       Cause = "default-added"
	ModuleChanged      Cause = "module-changed"
	ProviderUnknowns   Cause = "provider-unknowns"
	FilledOnRead       Cause = "filled-on-read"
	DroppedOnRead      Cause = "dropped-on-read"
	APIOverrode        Cause = "api-overrode"
	Normalized         Cause = "normalized"
	Reordered          Cause = "reordered"
	Drift              Cause = "drift"
	TwoOwners          Cause = "two-owners"
	DeferredRead       Cause = "deferred-read"
	InputChanged       Cause = "input-changed"
	RunnerDiffers      Cause = "runner-differs"
	UnstableExpression Cause = "unstable-expression"
	AddressChanged     Cause = "address-changed"
	ImportGap          Cause = "import-gap"
	SensitivityOnly    Cause = "sensitivity-only"
	UnknownCause       Cause = "unknown"
)

// Causes lists every cause.
var Causes = []Cause{
	ConfigEdit, OperatorRequest, Cascade, DefaultChanged, DefaultAdded, ModuleChanged, ProviderUnknowns, FilledOnRead,
	DroppedOnRead, APIOverrode, Normalized, Reordered, Drift, TwoOwners, DeferredRead, InputChanged, RunnerDiffers,
	UnstableExpression, AddressChanged, ImportGap, SensitivityOnly, UnknownCause,
}

// weight is how well a cause fits the evidence on one attribute. Weights rank
// causes; they never decide a verdict.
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

// suspect is a cause that a differing attribute may have.
type suspect struct {
	cause Cause
	weigh func(*attribute) weight
	// explain gives the evidence in one sentence, once the cause is chosen.
	explain func(*attribute) string
}

// suspects is in the order that breaks ties.
func suspects() []suspect {
	return []suspect{
		{RunnerDiffers, weighRunnerDiffers, explainRunnerDiffers},
		{UnstableExpression, weighUnstable, explainUnstable},
		{InputChanged, weighInputChanged, explainInputChanged},
		{TwoOwners, weighTwoOwners, explainTwoOwners},
		{Normalized, weighNormalized, explainNormalized},
		{Reordered, weighReordered, explainReordered},
		{ConfigEdit, weighConfigEdit, nil},
		{ModuleChanged, weighModuleChanged, explainModuleChanged},
		{DefaultAdded, weighDefaultAdded, explainDefaultAdded},
		{DefaultChanged, weighDefaultChanged, explainDefaultChanged},
		{FilledOnRead, weighFilledOnRead, explainFilledOnRead},
		{DroppedOnRead, weighDroppedOnRead, explainDroppedOnRead},
		{Drift, weighDrift, explainDrift},
		{ImportGap, weighImportGap, explainImportGap},
		{APIOverrode, weighAPIOverrode, explainAPIOverrode},
		{DeferredRead, weighDeferredRead, nil},
		{Cascade, weighCascade, nil},
		{ProviderUnknowns, weighProviderUnknowns, explainProviderUnknowns},
	}
}

// rank returns the suspects that are not ruled out, likeliest first.
func (a *attribute) rank() []suspect {
	weights := map[Cause]weight{}
	ranked := slices.DeleteFunc(suspects(), func(s suspect) bool {
		weights[s.cause] = max(s.weigh(a), a.weightFromLogs(s.cause))
		return weights[s.cause] == ruledOut
	})
	slices.SortStableFunc(ranked, func(x, y suspect) int { return cmp.Compare(weights[y.cause], weights[x.cause]) })
	return ranked
}

// when returns w if the condition holds.
func when(condition bool, w weight) weight {
	if condition {
		return w
	}
	return ruledOut
}
