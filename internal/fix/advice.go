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
)

// Advice is the likely fix for one change. Nothing has proved it.
type Advice struct {
	Summary string
	// Lines is HCL to add.
	Lines []string
	// ByHand means that the step is for a person, and no edit that a plan could prove.
	ByHand bool
}

// Advise returns a step for a person, or the candidate that `fix` would start with, or nil.
func (s *Situation) Advise(j *blame.Judgement) *Advice {
	if j.Verdict != verdict.Unrequested || j.Cause == cause.Cascade {
		return nil
	}
	t, _ := TargetOf(j)
	if !j.Cause.ByHand && !t.EndsWithApply() {
		candidates := s.candidatesFor(j)
		if at := slices.IndexFunc(candidates, func(c *Candidate) bool { return !c.isHopeless() && !c.LongShot }); at >= 0 {
			if advice := candidates[at].advice(t); advice != nil {
				return advice
			}
		}
	}
	if step := s.ByHand(t); step != "" {
		return &Advice{Summary: step, ByHand: true}
	}
	return nil
}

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
	switch {
	case t.EndsWithApply():
		return "Apply it once: the object is updated in place and loses no value. If the plan was made with -refresh=false, a refresh may do."
	case t.Verdict == verdict.Unknown:
		return ""
	case t.Reason().Remedy == cause.ReadEarly && t.Change.Action == plan.Create:
		return "Apply what the provider's settings wait for first (with -target), then plan again."
	case t.Reason().Remedy != cause.Move:
		return t.Reason().Advice
	case t.Change.Action == plan.Delete && t.Other == "" && t.Basis == verdict.OnBase && s.instance(t.Change.Address).Block == nil:
		return "Mend the block that was meant to keep it. If it moves to another stack, add a removed block with destroy = false here, and an import block there."
	}
	return "Give each object the address that has its values, with a moved block or `state mv`, or key the instances with for_each."
}

// advice tells a candidate's part for one target. It is nil if there is none.
func (c *Candidate) advice(t Target) *Advice {
	address := t.Change.Address.Canonical()
	switch {
	case c.blocks != nil && c.blocks[address] == "":
		return nil
	case c.blocks != nil:
		return &Advice{Summary: "Tell the engine that it is the same object.", Lines: strings.Split(c.blocks[address], "\n")}
	case c.pins == nil && c.ignored == nil:
		return &Advice{Summary: strings.ToUpper(c.Summary[:1]) + c.Summary[1:] + "."}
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
		return advice
	}
	for _, one := range pins {
		advice.Lines = append(advice.Lines, fmt.Sprintf("%s = %s", plan.QuoteKey(one.path.LastName()), one.value))
	}
	if path := pins[0].path; len(path) > 1 {
		advice.Summary = fmt.Sprintf("Write the value that the object has, in %s.", path[:len(path)-1])
	}
	return advice
}
