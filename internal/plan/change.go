package plan

// Reason is the engine's action_reason.
type Reason string

// The reasons that bear on a verdict.
const (
	Tainted           Reason = "replace_because_tainted"
	ReplaceRequested  Reason = "replace_by_request"
	ReplaceTriggered  Reason = "replace_by_triggers"
	NoResourceConfig  Reason = "delete_because_no_resource_config"
	NoModule          Reason = "delete_because_no_module"
	NoMoveTarget      Reason = "delete_because_no_move_target"
	WrongRepetition   Reason = "delete_because_wrong_repetition"
	CountIndex        Reason = "delete_because_count_index"
	EachKey           Reason = "delete_because_each_key"
	ConfigUnknown     Reason = "read_because_config_unknown"
	DependencyPending Reason = "read_because_dependency_pending"
)

// Change is the planned change of one object. An address is not a key: a
// deposed object repeats that of the current one.
type Change struct {
	// Address is spelled as in the input, and empty when a fragment names none.
	Address Address
	// Type is the resource type, when known.
	Type string
	// Provider is the provider's source address, when known.
	Provider string
	Deposed  string

	Action Action
	Reason Reason
	// CreateFirst means that a replacement is created before the old object goes.
	CreateFirst bool
	Importing   bool

	// Before and After are objects, or null where there is none. Nested blocks
	// are lists of objects. Read from text, they hold only what was shown.
	Before, After Value
	// Forcing holds the paths that force a replacement.
	Forcing []Path
	// Remarked holds the paths at which only the engine's sensitive marks
	// differed, for when more has been hidden since.
	Remarked []Path
	// Barer holds the change as it was before each step that hid more of it, for
	// the fingerprints that the first release gave it. Never show them.
	Barer []*Change
}

// Elided stands in a list for the unchanged elements that plan text leaves out.
var Elided = String("...")

// Hide replaces both sides with what hide makes of them.
func (c *Change) Hide(hide func(Value) Value) {
	barer := *c
	c.Before, c.After = hide(c.Before), hide(c.After)
	if !sameMarks(barer.Before, c.Before) || !sameMarks(barer.After, c.After) {
		c.Barer = append(c.Barer, new(barer))
	}
}

// Key tells a change from every other of its plan, and finds the same object's
// in another plan. For a current object it is the canonical address.
func (c *Change) Key() Address { return c.Address.Canonical() + Address(c.Deposed) }

// ForgetsAndCreates reports whether a new object takes the place of one that is
// dropped from the state, and not destroyed.
func (c *Change) ForgetsAndCreates() bool { return c.Action == Forget && !c.After.IsNull() }
