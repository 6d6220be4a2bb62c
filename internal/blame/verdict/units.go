package verdict

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// This file has the claims that pass from one Terragrunt unit to another.

// handed claims for what reads an output that a request of this run moved. It rests
// on the plan that was made before the output moved, so it needs no receipt.
func (q Question) handed() []*claim {
	setting := q.reader()
	if setting == nil || q.Object.Base == nil {
		return nil
	}
	name, handed := q.Object.Scene.HandedAmong(setting.Now().Reads)
	if handed == nil || q.Root != nil || !q.isNewSince(handed.Plan) {
		return nil
	}
	return []*claim{{
		kind: Handed, setting: setting, was: setting.At(handed.Earlier).Value, by: handed.Request,
		necessary: setting.Sides(setting.At(handed.Earlier).Value, setting.Now().Value).Explains(), proved: true,
		sentence: handed.Story(name),
	}}
}

// isNewSince reports whether an earlier plan left the attribute or the object alone.
func (q Question) isNewSince(earlier *plan.Plan) bool {
	a := q.Attribute
	if a == nil {
		other := q.Object.InTrial(earlier)
		return other == nil || other.Action == plan.Update
	}
	return a.Shape != likeness.Pending && q.stays(earlier) && !q.changesIn(earlier)
}

// output claims for a root output. Root is the worst of the changes that it reads.
func (q Question) output(setting *facts.Setting) (claims []*claim) {
	reads := setting.Now().Reads
	switch {
	case q.Root != nil && !q.Root.Verdict.Requested():
		return nil
	case reads.Has(config.ReadsUnstable), len(q.Object.Scene.MovedInputs(reads)) > 0:
		return nil
	case setting.After.IsEmpty() && !setting.Before.IsEmpty():
		// Its readers would fall back to a mock or a default.
		return nil
	}
	rewritten := facts.Differs(setting.Alone().Value, setting.Before)
	if q.Root != nil && rewritten != facts.Yes {
		claims = append(claims, &claim{kind: Output, setting: setting, necessary: facts.Yes, by: q.Root.Request})
	}
	claims = append(claims, editsOf(Output, setting, func(since *facts.Revision) *claim {
		edited := setting.EditedSince(since)
		followsRoot := edited == facts.Maybe && q.Root != nil
		if edited != facts.Yes && !followsRoot {
			return nil
		}
		if facts.Differs(setting.AloneAt(since).Value, setting.Before) != facts.No {
			return nil
		}
		return &claim{necessary: facts.Yes, location: setting.Locate(since)}
	})...)
	if given := (&claim{kind: Output, setting: setting, necessary: rewritten}); given.takeAuthor() {
		// What the receipt shows changed is why the value is another.
		given.kind = Output
		claims = append(claims, given)
	}
	if _, handed := q.Object.Scene.HandedAmong(reads); handed != nil && facts.Differs(setting.AloneAt(handed.Earlier).Value, setting.Before) == facts.No {
		claims = append(claims, &claim{kind: Output, setting: setting, necessary: rewritten, proved: rewritten == facts.Yes, by: handed.Request})
	}
	return claims
}

// lostKey fears a mock or a default in the place of a key that another unit's output has lost.
func lostKey(c *claim) *objection {
	for _, setting := range c.settings() {
		for _, read := range setting.Now().Reads.Of(config.ReadsVariable) {
			handed := c.Object.Scene.Arrivals[read.Name].Handed
			if handed == nil || len(handed.Lost) == 0 {
				continue
			}
			if !c.onlyLoses(handed.Lost) && !c.onlyGains(handed.Gained) {
				return object(Review, "It reads %s, which has lost a key, so a mock or a default may have taken its place.", handed.Output)
			}
		}
	}
	return nil
}

// onlyLoses reports whether an instance goes with its key, or a list only gets shorter.
func (q Question) onlyLoses(keys []string) bool {
	o, a := q.Object, q.Attribute
	if a == nil {
		return slices.ContainsFunc(o.Instance.KeyNames(), func(key string) bool { return slices.Contains(keys, key) })
	}
	if a.After.Kind() != plan.KindList || a.After.IsEmpty() {
		return false
	}
	_, gained := likeness.Unmatched(a.Before.Items(), a.After.Items())
	return len(gained) == 0
}

// onlyGains reports whether all that is new in the attribute is among the words.
func (q Question) onlyGains(words []string) bool {
	if q.Attribute == nil {
		return false
	}
	gained := facts.WordsOnlyIn(q.Attribute.After, q.Attribute.Before)
	return len(gained) > 0 && !slices.ContainsFunc(gained, func(word string) bool { return !slices.Contains(words, word) })
}
