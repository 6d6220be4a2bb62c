// Package fix proposes edits that would take unrequested changes out of a plan.
// It takes values and returns values: proving and writing are for others.
package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

// Advice is the likely fix for one change. Nothing has proved it.
type Advice struct {
	Summary string
	// Lines is HCL to add.
	Lines []string
	// ByHand means that the step is for a person, and no edit that a plan could prove.
	ByHand bool

	// Corrects means that it mends a block which somebody wrote for this very object.
	Corrects bool
}

// Advise returns a step for a person, or the candidate that `fix` starts with, or nil.
func (s *Situation) Advise(j *blame.Judgement) *Advice {
	if j.Verdict.Requested() || j.Cause == cause.Cascade {
		return nil
	}
	t, _ := TargetOf(j)
	switch {
	case j.Verdict == verdict.Unknown:
		return s.correctionFor(t)
	case s.Unrefreshed && t.comesFromState():
		return &Advice{Summary: "Refresh first: with -refresh=false, the plan compares with what the state last stored. Plan again without that flag.", ByHand: true}
	case t.EndsWithApply(), s.VariableStep(t) != "", s.isUnexplained(t), j.Cause.ByHand && !s.hasPlainFix(t):
	default:
		advice := s.firstCandidate(t)
		if advice == nil {
			break
		}
		if j.Cause.ByHand && j.Cause.Owner == cause.Author {
			advice.Summary += " Better: " + j.Cause.Advice
		}
		return advice
	}
	if step := s.ByHand(t); step != "" {
		return &Advice{Summary: step, ByHand: true}
	}
	return nil
}

// hasPlainFix reports whether a change of a cause that is for a person to weigh needs
// no weighing: it is a stamp, or `fix --write` would ignore it unasked.
func (s *Situation) hasPlainFix(t Target) bool {
	if t.Choice() != "" {
		return s.isStamped(t)
	}
	candidates := s.triable(t)
	return len(candidates) > 0 && candidates[0].ignored != nil && candidates[0].Choice == ""
}

func (s *Situation) triable(t Target) []*Candidate {
	return slices.DeleteFunc(slices.Clone(s.candidatesFor(t.Judgement)), (*Candidate).isHopeless)
}

// correctionFor is all the advice on a change that may have been asked for.
func (s *Situation) correctionFor(t Target) *Advice {
	if t.Reason().Remedy != cause.Move || len(s.handoversAlong(s.instance(t.Change.Address).Address)) == 0 {
		return nil
	}
	if advice := s.firstCandidate(t); advice != nil && advice.Corrects {
		return advice
	}
	return nil
}

// firstCandidate tells the first candidate that can be tried. If that seldom
// works, the lines are those of the next.
func (s *Situation) firstCandidate(t Target) *Advice {
	candidates := s.triable(t)
	likely := slices.IndexFunc(candidates, func(c *Candidate) bool { return !c.LongShot })
	if likely < 0 {
		return nil
	}
	advice := candidates[likely].advice(t)
	if advice != nil && likely > 0 {
		advice.Summary = fmt.Sprintf("First try this, which seldom works: %s. Else %s", candidates[0].Summary, strings.ToLower(advice.Summary[:1])+advice.Summary[1:])
	}
	return advice
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }

// candidatesFor groups the changes as `fix` does, and proposes once for each group.
func (s *Situation) candidatesFor(j *blame.Judgement) []*Candidate {
	if s.problemOf == nil {
		s.problemOf = map[*blame.Judgement]*Problem{}
		var targets []Target
		for _, other := range s.Judgements {
			if t, ok := TargetOf(other); ok && other.Change.Deposed == "" {
				targets = append(targets, t)
			}
		}
		for _, p := range s.group(targets) {
			for _, t := range p.Targets {
				s.problemOf[t.Judgement] = p
			}
		}
	}
	p := s.problemOf[j]
	if p == nil {
		return nil
	}
	if p.Candidates == nil {
		p.Candidates = append([]*Candidate{}, s.Propose(p.Targets)...)
	}
	return p.Candidates
}

// ByHand returns what a person can do about a target, or "".
func (s *Situation) ByHand(t Target) string {
	switch step := s.VariableStep(t); {
	case t.EndsWithApply():
		return t.applyOnce()
	case step != "":
		return step
	case t.Verdict == verdict.Unknown:
		return ""
	case s.isUnexplained(t):
		return "Find out what was last applied. If this checkout lacks it, bring it in and plan again."
	case t.Reason().Remedy == cause.ReadEarly && t.Change.Action == plan.Create:
		return "Apply what the provider's settings wait for first (with -target), then plan again."
	case t.Reason().Remedy == cause.OneOwner && t.Change.Action == plan.Create && t.Other != "":
		return fmt.Sprintf("Decide whether this resource or %s manages it, and take it out of the other. Until then, each apply undoes the last.", t.Other)
	case t.Reason().Remedy != cause.Move:
		return t.Reason().Advice
	case t.Change.Action == plan.Delete && t.Other == "" && t.Basis == verdict.OnBase && s.instance(t.Change.Address).Block == nil:
		return "Mend the block that was meant to keep it. If it moves to another stack, add a removed block with destroy = false here, and an import block there."
	case t.Other != "" && s.instance(t.Other).Address.Type != t.Change.Type:
		return "Forget the old address with a removed block, and import the object at the new one, with the id that the new type's documentation gives."
	}
	return "Give each object the address that has its values, with a moved block or `state mv`, or key the instances with for_each."
}

// advice tells a candidate's part for one target. It is nil if there is none.
func (c *Candidate) advice(t Target) *Advice {
	address := t.Change.Address.Canonical()
	switch own, has := c.blocks[address]; {
	case has:
		return &own
	case c.blocks != nil:
		return nil
	case c.pins == nil && c.ignored == nil:
		return &Advice{Summary: sentence(c.Summary)}
	}
	advice := advisePins(c.pins[address])
	if c.ignored != nil {
		if advice == nil {
			advice = &Advice{Summary: "Ignore it, which hides later edits of it too."}
		} else {
			advice.Summary += " Ignore the rest."
		}
		advice.Lines = append(advice.Lines, "lifecycle {", "  ignore_changes = ["+strings.Join(c.ignored, ", ")+"]", "}")
	}
	return advice
}

// advisePins spells the values, if each is short of a block and is known whole.
func advisePins(pins []setting) *Advice {
	if pins == nil {
		return nil
	}
	advice := &Advice{Summary: "Write the value that the object has."}
	if slices.ContainsFunc(pins, func(one setting) bool { return one.partial || one.value.Has(plan.KindObject) }) {
		var names []string
		for _, one := range pins {
			names = append(names, one.path.String())
		}
		advice.Summary = fmt.Sprintf("Write the value that the object has, for %s.", words.List(names))
		return advice
	}
	first := pins[0].block()
	scattered := slices.ContainsFunc(pins, func(one setting) bool { return !slices.Equal(one.block(), first) })
	for _, one := range pins {
		line := fmt.Sprintf("%s = %s", plan.QuoteKey(one.path.LastName()), one.value)
		if scattered && len(one.block()) > 0 {
			line += fmt.Sprintf("  # in %s", one.block())
		}
		advice.Lines = append(advice.Lines, line)
	}
	if !scattered && len(first) > 0 {
		advice.Summary = fmt.Sprintf("Write the value that the object has, in %s.", first)
	}
	return advice
}
