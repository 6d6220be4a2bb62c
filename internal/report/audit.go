package report

// Audit is the outcome of audit.
type Audit struct {
	FormatVersion string `json:"format_version"`
	Risks         []Risk `json:"risks"`
	// Pinned and NotPinned are what --write did.
	Pinned    []Pin `json:"pinned,omitzero"`
	NotPinned []Pin `json:"not_pinned,omitzero"`
	// Notes say what limited the audit.
	Notes []string `json:"notes,omitzero"`
}

// Risk is one way in which an object could be replaced with no edit.
type Risk struct {
	// Address is an instance's, or for RiskUnlockedProvider the provider's.
	Address  string   `json:"address"`
	Argument string   `json:"argument"`
	Kind     RiskKind `json:"kind"`
	// Value is what the object has for a RiskProviderDefault, as HCL.
	Value string `json:"value,omitzero"`
	// Default is set when the provider's default is not that value any more.
	Default string `json:"default,omitzero"`
	// Source is the data source or function that feeds the argument.
	Source   string `json:"source,omitzero"`
	Location string `json:"location,omitzero"`
	Stakes
	// Score orders the risks: how likely, times how harmful.
	Score  int    `json:"score"`
	Advice string `json:"advice"`

	// BlockLocation is where the resource is written.
	BlockLocation string `json:"-"`
	// CallsForAction is false for a risk that the text only counts, unless it is to tell all.
	CallsForAction bool `json:"-"`
}

// Stakes is what replacing an object would cost.
type Stakes struct {
	// HoldsData is a guess from the type's name and arguments.
	HoldsData   bool `json:"holds_data"`
	CreateFirst bool `json:"create_before_destroy"`
	// Protected means that prevent_destroy would stop the plan.
	Protected bool `json:"prevent_destroy"`
	// Dependents counts the objects that depend on it, also indirectly.
	Dependents int `json:"dependents"`
}

// Pin is one default, written out for every instance of a block.
type Pin struct {
	// Address is the block's.
	Address  string `json:"address"`
	Argument string `json:"argument"`
	Value    string `json:"value,omitzero"`
	File     string `json:"file,omitzero"`
	// Reason says, as a clause, why it is not written.
	Reason string `json:"reason,omitzero"`
}

// RiskKind is how an argument can change with no edit.
type RiskKind string

// The kinds of Risk.
const (
	// RiskUnstableFunction reads timestamp(), uuid() or their like.
	RiskUnstableFunction RiskKind = "unstable-function"
	// RiskMovingLookup reads a data source that asks for whatever is newest.
	RiskMovingLookup RiskKind = "moving-lookup"
	// RiskDeferredRead reads a data source that waits for other objects.
	RiskDeferredRead RiskKind = "deferred-read"
	// RiskMachineDependent reads something like path.cwd.
	RiskMachineDependent RiskKind = "machine-dependent"
	// RiskProviderDefault is unset, and held by a default that a release may move.
	RiskProviderDefault RiskKind = "provider-default"
	// RiskLookup reads any other data source.
	RiskLookup RiskKind = "lookup"
	// RiskOpenToFill is unset with no default, so a read may begin to fill it.
	RiskOpenToFill RiskKind = "open-to-fill"
	// RiskUnlockedProvider is a provider that no committed lock file holds.
	RiskUnlockedProvider RiskKind = "unlocked-provider"
)

// Likelihood weighs the kind against the others.
func (k RiskKind) Likelihood() int { return riskKinds[k].likelihood }

// Advice says what to do about the kind.
func (k RiskKind) Advice() string { return riskKinds[k].advice }

var riskKinds = map[RiskKind]struct {
	likelihood      int
	heading, advice string
}{
	RiskUnstableFunction: {32, "Computed anew on every run:", "Keep a time or an id in a time_static or random resource."},
	RiskMovingLookup:     {16, "Fed by a look-up that moves:", "Write out what a moving look-up returns, or add the argument to ignore_changes."},
	RiskDeferredRead:     {12, "Unknown whenever what its data source waits for has a change pending:", "Drop a data source's depends_on, and pass it its arguments through local values."},
	RiskMachineDependent: {8, "Differs from one machine to the next:", "Use paths relative to path.module."},
	RiskProviderDefault:  {4, "Held only by a provider default, which a release may move:", "Write the defaults out with `planblame audit --write`."},
	RiskLookup:           {2, "Fed by a look-up, whose answer may change:", "Write out what a look-up returns if others can change it."},
	RiskOpenToFill:       {1, "Unset; it is replaced if a read begins to return a value for one:", "Set the unset arguments that apply to you, and gate each apply with `planblame check`."},
	RiskUnlockedProvider: {0, "No committed lock file holds it, so any init may bring a release with other defaults.", "Run init, and commit .terraform.lock.hcl."},
}
