package facts

import (
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/memo"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Evidence is all that is known about one plan. Only Plan, Worlds and Now are required.
type Evidence struct {
	// Plan has had its secrets concealed.
	Plan   *plan.Plan
	Worlds *config.Worlds
	// Now evaluates the planned configuration, or its outline, in the Refreshed world.
	Now  *config.Evaluator
	Base *Base
	// Arrivals says how each root variable got its value.
	Arrivals map[string]Arrival
	// VarFiles holds the variable files in use beyond the automatic ones.
	VarFiles []string
	// WorkspaceAssumed means that nothing names the workspace that was planned.
	WorkspaceAssumed bool
	// Logs holds what debug logs say of an attribute.
	Logs map[AttributeKey]LogEvidence
	// Defaults holds what probing the base's and the current provider showed.
	Defaults map[AttributeKey]ProbedDefaults
	// OwnsModule and IsBuildOutput answer for the policy. Either may be nil.
	OwnsModule    func(source string) bool
	IsBuildOutput func(name string) bool
}

// Arrival is how a variable got its value.
type Arrival struct {
	Route receipt.Route
	// Given is the value before any optional attribute got its default.
	Given plan.Value
	// Handed is set if the value moved while this run applied other units.
	Handed *Handed
}

// AttributeKey names one attribute of one change.
type AttributeKey struct {
	Address plan.Address
	Path    string
}

// LogEvidence is what debug logs show of one attribute.
type LogEvidence struct {
	Exchange Exchange
	// Settles means that the logs hold the write too, so no edit is pending.
	Settles  bool
	Sentence string
}

// Exchange is what the API did with a value. The zero Exchange shows nothing.
type Exchange uint8

// The exchanges.
const (
	NotReturned Exchange = iota + 1
	AnsweredOtherwise
	ChangedLater
	ReturnedUnasked
)

// ProbedDefaults are an argument's defaults in two provider versions; null for none.
type ProbedDefaults struct{ Was, Now plan.Value }

// Shows says what the plan's source can show. Plan text shows none of it.
type Shows struct {
	// Unchanged covers the parts of an object that stay as they are.
	Unchanged bool
	// Drift covers all that the refresh changed.
	Drift bool
}

// Scene is Evidence with what has been worked out from it so far.
type Scene struct {
	Evidence
	Shows Shows

	// today is the planned configuration as a revision, and planned evaluates it
	// with the objects as the plan leaves them.
	today     *Revision
	planned   *config.Evaluator
	objects   map[*plan.Change]*Object
	lookups   memo.Map[lookupKey, *Object]
	strays    map[*Revision]map[plan.Address]bool
	grown     memo.Map[*Revision, bool]
	files     memo.Map[fileKey, fileContent]
	tallies   memo.Map[fileKey, *tally]
	courses   memo.Map[courseKey, Source]
	written   memo.Map[*config.Config, config.Inputs]
	heirs     memo.Map[variableKey, []string]
	empties   memo.Map[variableKey, bool]
	unread    memo.Map[variableKey, string]
	misplaced memo.Map[courseKey, string]
	byType    map[string][]*plan.StateObject
	byID      map[string]map[string][]*plan.StateObject
	readers   map[plan.Address][]*config.Instance
	// stored is the World as the last apply left it, under either address of what moved.
	stored config.World
}

// NewScene indexes nothing until it is asked.
func NewScene(e Evidence) *Scene {
	whole := e.Plan.Text == nil
	return &Scene{
		Evidence: e, Shows: Shows{Unchanged: whole, Drift: whole && !strings.HasPrefix(e.Plan.EngineVersion, "0.")},
		today: &Revision{Config: e.Now}, planned: e.Now.In(e.Worlds.At(config.Planned)), stored: storedWorld(e),
		objects: map[*plan.Change]*Object{}, strays: map[*Revision]map[plan.Address]bool{},
	}
}

// Today returns the planned configuration as a revision.
func (s *Scene) Today() *Revision { return s.today }

// asApplied evaluates a revision with the objects and look-ups as the last apply left them.
func (s *Scene) asApplied(revision *Revision) *config.Evaluator {
	if revision.asApplied == nil {
		revision.asApplied = revision.Config.In(s.stored)
	}
	return revision.asApplied
}

type formerAddresses struct {
	config.World
	movedTo map[plan.Address]plan.Address
	current *plan.State
}

func storedWorld(e Evidence) config.World {
	world := formerAddresses{World: e.Worlds.At(config.Stored), movedTo: map[plan.Address]plan.Address{}, current: e.Plan.State}
	for to, from := range e.Plan.MovedFrom {
		world.movedTo[from] = to
	}
	return world
}

func (w formerAddresses) Object(address plan.Address) (plan.Value, bool) {
	if to, moved := w.movedTo[address]; moved && w.current.Object(address) == nil {
		address = to
	}
	return w.World.Object(address)
}
