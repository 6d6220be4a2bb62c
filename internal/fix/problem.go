package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/memo"
	"github.com/planblame/planblame/internal/plan"
)

// Situation is what fixes are proposed from.
type Situation struct {
	*facts.Scene
	Judgements []*blame.Judgement
	// BaseLock is the base's lock file, if that is to be had.
	BaseLock []byte
	// IsSecret reports whether a text holds a secret.
	IsSecret func(string) bool
	// SpareVarFiles lists the variable files at hand that the plan was not given. It may be nil.
	SpareVarFiles func() []string
	// RealName gives the name that a file has once links are followed. It may be nil.
	RealName func(name string) string
	// Unrefreshed means that the plan is known to be made with -refresh=false.
	Unrefreshed bool

	// The rest are caches. instances holds all the plan's instances by the place of their block.
	instances map[string][]*config.Instance
	// unevaluated holds, by resource name, the addresses that are not in instances yet.
	unevaluated map[string][]plan.Address
	changes     map[plan.Address]*plan.Change
	problemOf   map[*blame.Judgement]*Problem
	shifted     map[string]bool
	handovers   []config.Handover
	spare       []spareFile
	edited      memo.Map[variableSince, bool]
}

// Problem is the changes that one edit has to settle, as those of one block are.
type Problem struct {
	Targets []Target
	// Candidates holds the fixes to try, least invasive first.
	Candidates []*Candidate
}

// Problems groups the targets, and proposes fixes for each group.
func (s *Situation) Problems(targets []Target) []*Problem {
	problems := s.group(targets)
	for _, p := range problems {
		p.Candidates = s.Propose(p.Targets)
	}
	return problems
}

func (s *Situation) group(targets []Target) (problems []*Problem) {
	byKey := map[string]*Problem{}
	for _, t := range targets {
		key := fmt.Sprint(t.Choice() == "", t.EndsWithApply(), s.groupOf(t))
		if byKey[key] == nil {
			byKey[key] = &Problem{}
			problems = append(problems, byKey[key])
		}
		byKey[key].Targets = append(byKey[key].Targets, t)
	}
	return problems
}

func (s *Situation) groupOf(t Target) string {
	if stray, ok := s.strayBlock(t); ok {
		return "stray " + stray.block.Location.String() + " " + stray.meant
	}
	switch remedy := t.Reason().Remedy; {
	case remedy == cause.ReadEarly:
		return "deferred " + s.deferralOf(t)
	case remedy != cause.Move:
		return placeOf(s.instance(t.Change.Address))
	case s.isShifted(t):
		return "shift " + s.shiftGroup(t)
	case s.leavesStack(t):
		return "leaves " + placeOf(s.instance(t.Change.Address))
	case changesType(t):
		types := []string{s.instance(t.Change.Address).Address.Type, s.instance(t.Other).Address.Type}
		return "types " + slices.Min(types) + " " + slices.Max(types)
	}
	// What is renamed together depends on one another, and moves together.
	return "renames"
}

// Propose returns the candidates for targets that belong together. Those that are
// the user's to choose come last.
func (s *Situation) Propose(targets []Target) (candidates []*Candidate) {
	switch targets[0].Reason().Remedy {
	case cause.Move:
		candidates = s.moves(targets)
	case cause.ReadEarly:
		candidates = s.earlyReads(targets)
	default:
		pins, ignores := s.settings(targets)
		candidates = slices.Concat(s.renameArgument(targets), pins, s.leaveNull(targets), s.earlierModule(targets), s.singleOwner(targets), ignores, s.rollBack(targets))
	}
	var free, chosen []*Candidate
	ofTargets := ""
	for _, t := range targets {
		ofTargets = cmp.Or(ofTargets, s.choice(t))
	}
	for _, c := range candidates {
		if s.spareOthers(c); c.Choice == "" {
			free = append(free, c)
		} else {
			chosen = append(chosen, c)
		}
		if ofTargets != "" && c.Choice != "" && ofTargets != c.Choice {
			c.Choice = ofTargets + ", and " + c.Choice
		}
		c.Choice = cmp.Or(c.Choice, ofTargets)
	}
	return append(free, chosen...)
}

// hasSources reports whether the root module was read from its files.
func (s *Situation) hasSources() bool {
	return len(s.Now.Config.Root.Files) > 0 && !s.Now.Config.Outlined
}

func isEditable(instance *config.Instance) bool {
	return instance.Block != nil && instance.Block.File != nil
}

// changeAt returns the change of the current object at an address, or nil.
func (s *Situation) changeAt(address plan.Address) *plan.Change {
	if s.changes == nil {
		s.changes = map[plan.Address]*plan.Change{}
		for _, change := range s.Plan.Changes {
			s.changes[change.Key()] = change
		}
	}
	return s.changes[address]
}

func (s *Situation) instance(address plan.Address) *config.Instance {
	parsed, _ := address.Parse()
	return s.Now.Instance(parsed)
}

// placeOf is the same for the instances that an edit to one's block reaches.
func placeOf(instance *config.Instance) string {
	if !isEditable(instance) || instance.Downloaded() {
		return string(instance.Address.Block())
	}
	return instance.Block.Location.String() + " " + instance.Address.Resource()
}

// SameBlock reports whether an edit to the block of one address reaches the other.
func (s *Situation) SameBlock(a, b plan.Address) bool {
	return placeOf(s.instance(a)) == placeOf(s.instance(b))
}

// sharing returns every instance of the block of this one.
func (s *Situation) sharing(instance *config.Instance) []*config.Instance {
	if s.instances == nil {
		s.instances, s.unevaluated = map[string][]*config.Instance{}, map[string][]plan.Address{}
		addresses := slices.Clone(s.Plan.Unchanged)
		for _, change := range s.Plan.Changes {
			if !change.After.IsNull() {
				addresses = append(addresses, change.Address)
			}
		}
		for _, address := range addresses {
			parsed, _ := address.Parse()
			s.unevaluated[parsed.Resource()] = append(s.unevaluated[parsed.Resource()], address)
		}
	}
	for _, address := range s.unevaluated[instance.Address.Resource()] {
		one := s.instance(address)
		s.instances[placeOf(one)] = append(s.instances[placeOf(one)], one)
	}
	delete(s.unevaluated, instance.Address.Resource())
	return s.instances[placeOf(instance)]
}

// planned returns the value that an instance is planned to have.
func (s *Situation) planned(instance *config.Instance, path plan.Path) plan.Value {
	address := instance.Address.Address()
	if change := s.changeAt(address); change != nil && !change.After.IsNull() {
		return change.After.At(path)
	}
	if object := s.Plan.State.Object(address); object != nil {
		return object.Source.Values().At(path)
	}
	return plan.Unknown()
}
