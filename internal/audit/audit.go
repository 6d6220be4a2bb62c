// Package audit finds the arguments that could replace an object with no edit,
// and ranks them by harm. It takes values and returns values.
package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/secret"
)

// Kind is how an argument can change with no edit.
type Kind string

// The kinds of Risk.
const (
	// UnstableFunction reads timestamp(), uuid() or their like.
	UnstableFunction Kind = "unstable-function"
	// MovingLookup reads a data source that asks for whatever is newest.
	MovingLookup Kind = "moving-lookup"
	// DeferredRead reads a data source that waits for other objects.
	DeferredRead Kind = "deferred-read"
	// MachineDependent reads something like path.cwd.
	MachineDependent Kind = "machine-dependent"
	// ProviderDefault is unset, and held by a default that a release may move.
	ProviderDefault Kind = "provider-default"
	// Lookup reads any other data source.
	Lookup Kind = "lookup"
	// OpenToFill is unset with no default, so a read may begin to fill it.
	OpenToFill Kind = "open-to-fill"
	// UnlockedProvider is a provider that no committed lock file holds.
	UnlockedProvider Kind = "unlocked-provider"
)

// Evidence is all that an audit goes by.
type Evidence struct {
	// Now evaluates the configuration over State.
	Now     *config.Evaluator
	State   *plan.State
	Secrets *secret.Set
	// Facts holds what probing showed of each block's type, by block address.
	Facts map[plan.Address]facts.Resource
	// Unlocked lists the providers in use that no committed lock file holds.
	Unlocked []string
}

// Risk is one way in which an object could be replaced with no edit.
type Risk struct {
	// Address is an instance's, or for UnlockedProvider the provider's.
	Address  string `json:"address"`
	Argument string `json:"argument"`
	Kind     Kind   `json:"kind"`
	// Value is what the object has for a ProviderDefault, as HCL.
	Value string `json:"value,omitzero"`
	// Default is set when the provider's default is not that value any more.
	Default string `json:"default,omitzero"`
	// Source is the data source or function that feeds the argument.
	Source   string `json:"source,omitzero"`
	Location string `json:"location,omitzero"`
	Harm
	// Score orders the risks: how likely, times how harmful.
	Score  int    `json:"score"`
	Advice string `json:"advice"`

	path plan.Path
	// current is the object's value, hidden if secret; null if it has no single one.
	current  plan.Value
	instance *config.Instance
}

// callsForAction reports whether the risk is likely enough to act on, and there is
// something to do about it. A default of false, 0 or nothing is seldom moved.
func (r Risk) callsForAction() bool {
	switch {
	case r.routine && r.Dependents == 0:
		return false
	case r.Kind == ProviderDefault:
		return r.Default != "" || !r.current.IsZero()
	case r.Kind == Lookup:
		return r.HoldsData && !r.Protected
	}
	return r.Kind != OpenToFill
}

// Report is the outcome of an audit.
type Report struct {
	FormatVersion string `json:"format_version"`
	Risks         []Risk `json:"risks"`
	// Pinned and NotPinned are what --write did.
	Pinned    []Pin `json:"pinned,omitzero"`
	NotPinned []Pin `json:"not_pinned,omitzero"`
	// Notes say what limited the audit.
	Notes []string `json:"notes,omitzero"`
}

// Find returns every risk, the worst first. An unlocked provider comes before
// all, since it lets every default move at any init.
func Find(e Evidence) []Risk {
	var risks []Risk
	dependents, lookups := countDependents(e.State), &lookups{now: e.Now, known: map[plan.Address]feed{}}
	for _, address := range slices.Sorted(maps.Keys(e.State.Objects)) {
		object, known := e.State.Objects[address], e.Facts[address.Block()]
		parsed, ok := address.Parse()
		if !ok || object.Data || known == nil {
			continue
		}
		if instance := e.Now.Instance(parsed); instance.Block != nil && instance.Presence != config.Absent {
			x := &examination{Evidence: e, lookups: lookups, instance: instance, facts: known, harm: harmOf(instance, known, dependents[address.Block()])}
			x.arguments("", nil, []plan.Value{secret.ByName(object.Source.Values(), secret.SureName)})
			risks = append(risks, x.risks...)
		}
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return cmp.Compare(b.Score, a.Score) })
	worst := 1
	if len(risks) > 0 {
		worst = risks[0].Score
	}
	var unlocked []Risk
	for _, provider := range e.Unlocked {
		unlocked = append(unlocked, Risk{Address: provider, Kind: UnlockedProvider, Score: worst, Advice: kinds[UnlockedProvider].advice})
	}
	return append(unlocked, risks...)
}

// kinds gives each kind's likelihood, as a weight, and its wording.
var kinds = map[Kind]struct {
	likelihood      int
	heading, advice string
}{
	UnstableFunction: {32, "Computed anew on every run:", "Keep a time or an id in a time_static or random resource."},
	MovingLookup:     {16, "Fed by a look-up that moves:", "Write out what a moving look-up returns, or add the argument to ignore_changes."},
	DeferredRead:     {12, "Unknown whenever what its data source waits for has a change pending:", "Drop a data source's depends_on, and pass it its arguments through local values."},
	MachineDependent: {8, "Differs from one machine to the next:", "Use paths relative to path.module."},
	ProviderDefault:  {4, "Held only by a provider default, which a release may move:", "Write the defaults out with `planblame audit --write`."},
	Lookup:           {2, "Fed by a look-up, whose answer may change:", "Write out what a look-up returns if others can change it."},
	OpenToFill:       {1, "Unset; it is replaced if a read begins to return a value for one:", "Set the unset arguments that apply to you, and gate each apply with `planblame check`."},
	UnlockedProvider: {0, "No committed lock file holds it, so any init may bring a release with other defaults.", "Run init, and commit .terraform.lock.hcl."},
}
