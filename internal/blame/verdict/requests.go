package verdict

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// This file has the claims that are no edit of the configuration.

func (q Question) operator(flag string) *claim {
	sentence := "The plan was made with " + flag + "."
	if q.Object.Change.Reason == plan.Tainted {
		sentence = "The object is tainted: by an operator, or by a create that failed part of the way."
	}
	return &claim{Question: q, kind: Operator, necessary: facts.Yes, sentence: sentence, by: &Request{Kind: ByFlag, Name: flag}}
}

func (q Question) schedule() []*claim {
	o := q.Object
	sentence := ""
	switch {
	case q.Attribute != nil && isRenewal(q.Attribute), q.Attribute == nil && isRenewalDue(o):
		sentence = "The renewal that the configuration schedules is due."
	case q.Attribute == nil && isRotation(o):
		sentence = "The rotation that the configuration schedules is due."
	default:
		return nil
	}
	return []*claim{{kind: Schedule, necessary: facts.Yes, sentence: sentence, by: &Request{Kind: BySchedule, Name: o.Now.Location.File}}}
}

// isRotation spots an object that lasts for a set period. With no API to delete
// it, a read drops it only when that period is over.
func isRotation(o *facts.Object) bool {
	return o.Vanished() != nil && o.HasNoAPI() && slices.ContainsFunc(o.Change.After.Keys(), func(name string) bool {
		return strings.HasPrefix(name, "rotation_") && o.Change.After.Field(name).IsScalar()
	})
}

// renewalFlag matches a name that tells of a renewal's turn. A setting, such as auto_renew, does not.
var renewalFlag = regexp.MustCompile(`^((ready|due)_for_renewal|renew(al)?_(pending|due))$`)

// isRenewal spots the flag by which a provider replaces what has reached its
// renewal time, and the results that it will compute anew.
func isRenewal(a *facts.Attribute) bool {
	if a.Configured == facts.Yes || !a.Destroys() {
		return false
	}
	isResult := a.Configured == facts.No && a.After.Kind() == plan.KindUnknown
	return raisesRenewalFlag(a.Change, a.Path) || isResult && isRenewalDue(a.Object)
}

// isRenewalDue also sees a flag that is raised on both sides.
func isRenewalDue(o *facts.Object) bool {
	return slices.ContainsFunc(o.Change.Forcing, func(path plan.Path) bool {
		return raisesRenewalFlag(o.Change, path) && o.Now.Argument(path).Value.IsNull()
	})
}

func raisesRenewalFlag(change *plan.Change, path plan.Path) bool {
	raised := change.Before.At(path).Equal(plan.Bool(true)) || change.After.At(path).Equal(plan.Bool(true))
	return raised && renewalFlag.MatchString(path.Root())
}

// unfinished claims for the rest of a request that the last apply carried out in part.
func (q Question) unfinished() []*claim {
	o, base := q.Object, q.Object.Scene.Base
	if base == nil || base.Receipt == nil || base.Receipt.Unfinished[o.Address] == nil {
		return nil
	}
	r, rest := base.Receipt, base.Receipt.Unfinished[o.Address]
	var awaited bool
	switch {
	case !r.IsCurrent() && o.Receipt() == nil:
		// Something else has written the object since.
	case o.Change.Deposed != "":
		awaited = rest.Deposed && q.Attribute == nil
	case q.Attribute != nil:
		awaited = r.Awaits(o.Address, q.Attribute.Path.Root(), o.Now.Argument(q.Attribute.Path[:1]).Value)
	default:
		awaited = rest.Missing && o.Change.Action == plan.Create
	}
	if !awaited {
		return nil
	}
	return []*claim{{kind: Unfinished, necessary: facts.Yes, by: &rest.Request, sentence: "It finishes what somebody asked for, which the last apply carried out in part."}}
}

func (q Question) cascade() []*claim {
	if output := q.Object.Output(); output != nil {
		return q.output(output)
	}
	if q.Root == nil || !q.Root.Verdict.Requested() {
		return q.handed()
	}
	return []*claim{{kind: Cascade, necessary: facts.Yes, by: q.Root.Request}}
}

// pipeline claims for a difference from the receipt that has an author.
func (q Question) pipeline() []*claim {
	setting := q.reader()
	if setting == nil || q.Object.Receipt() == nil {
		return nil
	}
	if q.Attribute != nil && q.Object.Now.Ignores(q.Attribute.Path) {
		return nil
	}
	c := &claim{kind: Pipeline, setting: setting, was: setting.Applied()}
	c.necessary = setting.Sides(c.was, setting.Alone().Value).Explains()
	neverInGit := q.Object.Base.Head == nil && !q.Object.Base.Diverged
	if !c.takeAuthor() {
		if !neverInGit || c.necessary != facts.Yes {
			return nil
		}
		c.sentence = "It differs from what the receipt says was applied."
	}
	return []*claim{c}
}

// newQuestion claims for a data source that the pipeline asks something else.
func newQuestion(lookup *facts.Lookup) []*claim {
	question := lookup.Question
	c := &claim{kind: Pipeline, setting: question, necessary: facts.Maybe}
	if question.WasApplied(question.Alone().Value) == facts.Yes || !c.takeAuthor() {
		return nil
	}
	if lookup.Answers(question.Applied(lookup.LastAsked()), question.Now().Value) {
		c.necessary = facts.Yes
	}
	c.sentence = fmt.Sprintf("It comes from %s. %s", lookup.Address, c.sentence)
	return []*claim{c}
}

// takeAuthor names the variable or build output that the pipeline changed, or the
// request behind another unit's output, if any.
func (c *claim) takeAuthor() bool {
	asked := c.setting.Sources().First(facts.Asked)
	if asked == nil {
		return false
	}
	c.sentence, c.by = asked.Story, &Request{Kind: ByVariable, Name: asked.Name}
	if asked.Kind == config.ReadsFile {
		c.by.Kind = ByBuildOutput
	} else if handed := c.setting.Object.Scene.Arrivals[asked.Name].Handed; handed != nil {
		c.kind, c.by = Handed, handed.Request
	}
	return true
}
