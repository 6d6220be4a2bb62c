// Package blame says for each change in a plan whether anybody asked for it and
// what caused it. It takes evidence and returns judgements, and does no I/O.
package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/moves"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/plan"
)

// Judge returns a judgement for each of the plan's changes, in order. The probes,
// which may be nil, sharpen causes and never reach a verdict.
func Judge(scene *facts.Scene, probes cause.Probes) []*Judgement {
	j := &judge{scene: scene, probes: probes, schemas: map[schemaKey]cause.Schema{}, judged: map[*plan.Change]*Judgement{}, moves: moves.Find(scene)}
	judgements := make([]*Judgement, len(scene.Plan.Changes))
	for i, change := range scene.Plan.Changes {
		judgements[i] = j.judgement(change)
	}
	j.addAffected(judgements)
	j.hideBySchema(judgements)
	return judgements
}

type judge struct {
	scene   *facts.Scene
	probes  cause.Probes
	schemas map[schemaKey]cause.Schema
	moves   map[*plan.Change]*moves.Move
	judged  map[*plan.Change]*Judgement
}

// judgement is memoised, since a cascade asks for its root's.
func (j *judge) judgement(change *plan.Change) *Judgement {
	switch known, begun := j.judged[change]; {
	case known != nil:
		return known
	case begun:
		// Only an outline's guesses can form a cycle.
		return &Judgement{Change: change, Finding: *open(verdict.Ruling{Verdict: verdict.Unknown, Step: verdict.GiveBase}, cause.ConfigEdit)}
	}
	j.judged[change] = nil
	o := j.scene.Object(change)
	f, attributes := j.change(o)
	mentionUpgrade(o, f)
	j.judged[change] = &Judgement{Change: change, Finding: *f.orAt(o.Now.Location), Differences: o.Differences, Attributes: attributes}
	return j.judged[change]
}

func (j *judge) change(o *facts.Object) (*Finding, []Attribute) {
	switch action := o.Change.Action; {
	case o.OperatorFlag() != "":
		ruling := verdict.Decide(verdict.Question{Object: o})
		return found(ruling, cause.OperatorRequest, ""), nil
	case j.moves[o.Change] != nil:
		f := moved(o, j.moves[o.Change])
		return f, attributesSharing(o, f)
	case o.Change.Deposed != "":
		return j.deposed(o), nil
	case o.ComesOrGoes():
		return j.presence(o), nil
	case action == plan.Update, action == plan.Replace, action == plan.Forget:
		return j.modification(o)
	default:
		sentence := fmt.Sprintf("planblame does not know the action %s, so it cannot take it for harmless.", plan.Quote(string(action)))
		return undecided(verdict.OnPlan, sentence, verdict.Review, cause.ConfigEdit), nil
	}
}

// mentionUpgrade names a provider upgrade that the evidence does not, since it may
// have a part in any change that is not known to be asked for. A cascade leaves it to its root.
func mentionUpgrade(o *facts.Object, f *Finding) {
	if f.Verdict.Requested() || f.Root != "" {
		return
	}
	move := o.ProviderMove()
	names := func(sentence string) bool { return strings.Contains(sentence, move.String()) }
	if move.Moved == facts.Yes && !slices.ContainsFunc(f.Evidence, names) {
		f.Evidence = append(slices.Clone(f.Evidence), fmt.Sprintf("Since the base, %s.", move))
	}
}
