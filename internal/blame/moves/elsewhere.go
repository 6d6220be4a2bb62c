package moves

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// findElsewhere spots a deleted object that the pending edit declares where this
// plan does not look: in another folder, or in a file that the engine does not read.
func (f *finder) findElsewhere(objects []*facts.Object) {
	copies := map[facts.Copy]*side{}
	for _, old := range f.free(objects, plan.Delete) {
		if old.Base == nil || old.Base.Elsewhere == nil {
			continue
		}
		before, written := f.census.before(old), asWritten(old)
		for _, declared := range old.Base.Elsewhere() {
			if copies[declared] == nil {
				copies[declared] = newSide(declared.Address, declared.Arguments().Value, declared.Instance, &tally{})
			}
			sure := sameAsDeclared(before, copies[declared])
			if written != nil && declared.Address.Resource() == old.Instance.Resource() {
				sure = max(sure, min(facts.Maybe, sameAsDeclared(written, copies[declared])))
			}
			if declared.Block == nil {
				sure = min(facts.Maybe, facts.AnswerOf(declared.Address.Address() == old.Address))
			}
			if sure > f.of[old.Change].sure() {
				sentence := fmt.Sprintf("%s declares it anew, where this plan does not look, so it would be destroyed here.", declared.At)
				f.of[old.Change] = &Move{Sure: sure, Sentence: sentence, Location: declared.At, ByBase: true}
			}
		}
	}
}

// asWritten returns a deleted object as this checkout declared it, or nil. Somebody
// else may have applied other values since.
func asWritten(old *facts.Object) *side {
	since := old.Presence().Footing().Oldest()
	if since == nil || len(old.Base.Elsewhere()) == 0 {
		return nil
	}
	instance := old.In(since.Config)
	if instance.Block == nil {
		return nil
	}
	return newSide(old.Instance, instance.Arguments().Value, instance, &tally{})
}

func (m *Move) sure() facts.Answer {
	if m == nil {
		return facts.No
	}
	return m.Sure
}

// sameAsDeclared needs a shared mark or label, since all other stacks are searched.
func sameAsDeclared(old, declared *side) facts.Answer {
	c := compare(old, declared)
	switch {
	case old.resourceType != declared.resourceType:
		return c.acrossTypes(old, declared)
	case c.shared > 0:
		return c.likelihood(old)
	case old.name == declared.name:
		return min(facts.Maybe, c.likelihood(old))
	}
	return facts.No
}

// findAstray spots a deleted object that a new moved or removed block was meant
// for: the block names something that never was there.
func (f *finder) findAstray(objects []*facts.Object) {
	deleted := f.free(objects, plan.Delete)
	if len(deleted) == 0 {
		return
	}
	handovers := f.scene.Now.Config.Handovers()
	deleted = slices.DeleteFunc(deleted, func(o *facts.Object) bool {
		return slices.ContainsFunc(handovers, func(own config.Handover) bool { return !own.Keeps && own.From.Covers(o.Address.Block()) })
	})
	for _, handover := range handovers {
		if !handover.Keeps || f.isInPlan(handover.From) {
			continue
		}
		// One block is meant for one thing, so a near miss clears the far ones.
		nearest := facts.Maybe
		for _, old := range objects {
			if old.Change.Action == plan.Delete {
				nearest = max(nearest, mayMean(handover.From, old))
			}
		}
		for _, old := range deleted {
			sure := mayMean(handover.From, old)
			if sure == nearest && sure > f.of[old.Change].sure() && isNewAndDangling(handover, old) {
				sentence := fmt.Sprintf("The %s block at %s names %s, which never was in the state, and was probably meant to keep this object.", handover.Block.Type, handover.Block.Location, handover.From)
				f.of[old.Change] = &Move{Sure: sure, Sentence: sentence, Location: handover.Block.Location, ByBase: true}
			}
		}
	}
}

func names(from, address plan.Address) bool {
	return from.Covers(address) || from.Covers(address.Block())
}

func (f *finder) isInPlan(from plan.Address) bool {
	p := f.scene.Plan
	for _, earlier := range p.MovedFrom {
		if names(from, earlier) {
			return true
		}
	}
	return slices.ContainsFunc(p.Changes, func(change *plan.Change) bool { return !change.Before.IsNull() && names(from, change.Address) })
}

func isNewAndDangling(handover config.Handover, o *facts.Object) bool {
	revisions := o.Base.Readable()
	if len(revisions) == 0 {
		// The applied commit is not in the clone.
		revisions = o.Presence().Footing().Since
	}
	if len(revisions) == 0 {
		return false
	}
	was := revisions[len(revisions)-1].Config
	if slices.ContainsFunc(was.Config.Handovers(), func(old config.Handover) bool { return old.From == handover.From }) {
		return false
	}
	// A shared module's block may be for an object that only other callers have.
	from, isResource := handover.From.Parse()
	return !isResource || from.Key != "" || was.Instance(from).Block == nil
}

// mayMean tells whether an address is a slip for the object's or its module's.
func mayMean(from plan.Address, o *facts.Object) facts.Answer {
	const slip = 2
	steps := strings.Split(string(o.Address.Block()), ".")
	meant := strings.Join(steps[:min(len(steps), strings.Count(string(from.Block()), ".")+1)], ".")
	named, _ := from.Parse()
	switch {
	case levenshtein.Distance(string(from.Block()), meant, nil) <= slip:
		return facts.Yes
	case named.Type == o.Type(), named.Name == o.Instance.Name:
		return facts.Maybe
	case named.Type == "module" && len(o.Instance.Module) > 0:
		return facts.Maybe
	}
	return facts.No
}
