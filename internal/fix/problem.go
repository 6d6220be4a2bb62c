package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// Situation is what fixes are proposed from.
type Situation struct {
	Plan *plan.Plan
	Now  *config.Evaluator
	// BaseProviders gives the base's version of each provider that has moved
	// since, and BaseLock is the base's lock file, if that is to be had.
	BaseProviders map[string]string
	BaseLock      []byte
	// IsSecret reports whether a text holds a secret.
	IsSecret func(string) bool

	// instances caches all the plan's instances by the place of their block.
	instances map[string][]*config.Instance
}

// Target is a change to get rid of, or the part of one that nobody asked for.
type Target struct {
	*blame.Judgement
	// Unwanted holds the differences that have to go.
	Unwanted []blame.Attribute
}

// Problem is the changes that one edit has to settle, as those of one block are.
type Problem struct {
	Targets []Target
	// Candidates holds the fixes to try, least invasive first.
	Candidates []*Candidate
}

// Candidate is one fix that might work.
type Candidate struct {
	Summary string
	// Caveat says what the fix costs.
	Caveat string
	// Choice, if set, says why only the user may decide on this fix.
	Choice string
	// Impossible, if set, says why there are no Edits.
	Impossible string
	Edits      []Edit

	// Touches holds the paths that it sets or ignores.
	Touches []plan.Path
	// Moves means that it changes addresses and no value.
	Moves bool
	// KeepsIndexes means that values are still computed from the indexes that shifted.
	KeepsIndexes bool
	// Provider and Version are set when it locks a provider.
	Provider, Version string
}

// TargetOf returns what there is to fix in a change. A cascade has nothing: it
// goes with its root.
func TargetOf(j *blame.Judgement) (Target, bool) {
	t := Target{Judgement: j}
	if j.Verdict.Requested() && j.Change.Action != plan.Update {
		return t, false
	}
	for _, a := range j.Attributes {
		noise := j.Verdict.Requested() && (a.Verdict != verdict.Unrequested || a.MarksOnly || a.Cause == cause.ProviderUnknowns)
		if !a.Verdict.Requested() && a.Root == "" && !noise && (a.Decides || j.Change.Action == plan.Update) {
			t.Unwanted = append(t.Unwanted, a)
		}
	}
	return t, len(t.Unwanted) > 0 || !j.Verdict.Requested() && j.Root == ""
}

// Choice says why only the user may decide to fix the target, or is "".
func (t Target) Choice() string {
	findings := []blame.Finding{t.Finding}
	for _, a := range t.Unwanted {
		findings = append(findings, a.Finding)
	}
	for _, f := range findings {
		if f.Verdict == verdict.Unknown {
			return "the evidence does not rule out that somebody asked for this change"
		}
		if f.FromFiles {
			return "later edits of the files that the value is made of would never be applied"
		}
		if f.Likeliest() == cause.ImportGap && t.Change != nil && t.Change.Action == plan.Update {
			return "it leaves unapplied a value that the configuration asks for"
		}
		if why := f.Likeliest().Choice; why != "" {
			return why
		}
	}
	return ""
}

// Reason is the cause to name for the target.
func (t Target) Reason() *cause.Cause {
	if len(t.Unwanted) > 0 && (t.Verdict.Requested() || t.Root != "") {
		return t.Unwanted[0].Likeliest()
	}
	return t.Likeliest()
}

// Problems groups the targets, and proposes fixes for each group.
func (s *Situation) Problems(targets []Target) (problems []*Problem) {
	byKey := map[string]*Problem{}
	for _, t := range targets {
		key := fmt.Sprint(t.Choice() == "", s.groupOf(t, targets))
		if byKey[key] == nil {
			byKey[key] = &Problem{}
			problems = append(problems, byKey[key])
		}
		byKey[key].Targets = append(byKey[key].Targets, t)
	}
	for _, p := range problems {
		p.Candidates = s.Propose(p.Targets)
	}
	return problems
}

func (s *Situation) groupOf(t Target, all []Target) string {
	switch t.Reason().Remedy {
	case cause.Move:
		if list, ok := s.shiftedList(t, all); ok {
			return "shift " + list.key()
		}
		// What is renamed together depends on one another, and moves together.
		return "renames"
	case cause.ReadEarly:
		return "deferred " + s.deferralOf(t)
	}
	return placeOf(s.instance(t.Change.Address))
}

// Propose returns the candidates for targets that belong together.
func (s *Situation) Propose(targets []Target) (candidates []*Candidate) {
	switch targets[0].Reason().Remedy {
	case cause.Move:
		candidates = s.moves(targets)
	case cause.ReadEarly:
		candidates = s.earlyReads(targets)
	default:
		candidates = slices.Concat(s.settings(targets), s.rollBack(targets))
	}
	for _, c := range candidates {
		if at := slices.IndexFunc(c.Edits, func(edit Edit) bool { return strings.HasPrefix(edit.File, "../") }); at >= 0 {
			c.Caveat = strings.TrimSpace(c.Caveat + " Other configurations that use " + c.Edits[at].File + " were not planned.")
		}
		for _, t := range targets {
			c.Choice = cmp.Or(c.Choice, t.Choice())
		}
	}
	return candidates
}

func (s *Situation) instance(address plan.Address) *config.Instance {
	parsed, _ := address.Parse()
	return s.Now.Instance(parsed)
}

// placeOf is the same for the instances that an edit to one's block reaches.
func placeOf(instance *config.Instance) string {
	if instance.Block == nil || instance.Downloaded() {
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
		s.instances = map[string][]*config.Instance{}
		addresses := slices.Clone(s.Plan.Unchanged)
		for _, change := range s.Plan.Changes {
			if !change.After.IsNull() {
				addresses = append(addresses, change.Address)
			}
		}
		for _, address := range addresses {
			one := s.instance(address)
			s.instances[placeOf(one)] = append(s.instances[placeOf(one)], one)
		}
	}
	return s.instances[placeOf(instance)]
}

// planned returns the value that an instance is planned to have.
func (s *Situation) planned(instance *config.Instance, path plan.Path) plan.Value {
	address := instance.Address.Address()
	for _, change := range s.Plan.Changes {
		if change.Address.Canonical() == address && !change.After.IsNull() {
			return change.After.At(path)
		}
	}
	if object := s.Plan.State.Object(address); object != nil {
		return object.Source.Values().At(path)
	}
	return plan.Unknown()
}

// attempt fills in a candidate's edits, or why there are none.
func (c *Candidate) attempt(edits []Edit, err error) *Candidate {
	if c.Edits = edits; err != nil {
		c.Edits, c.Impossible = nil, err.Error()
	}
	return c
}

// comment says in one line why an edit is there.
func comment(what string, why *cause.Cause) string {
	return what + ": " + cmp.Or(why.Because, "the plan would change it") + " (planblame)"
}
