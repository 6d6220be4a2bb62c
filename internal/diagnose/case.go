// Package diagnose has the evidence on a plan judged. It is where reading meets
// reasoning: gather comes before it, and clearance, publish and actors after.
package diagnose

import (
	"context"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

// Case is one plan with its evidence and judgements. More evidence gives another Case.
type Case struct {
	*gather.Dossier
	// Scene is what the judgements rest on: the dossier's evidence, and what came since.
	Scene      *facts.Scene
	Judgements []*blame.Judgement
	// Proof is nil unless this run tried the experiments.
	Proof *Proof

	evidence  facts.Evidence
	byKey     map[plan.Address]*blame.Judgement
	situation *fix.Situation
}

// Plan gathers the evidence on a plan and judges it.
func Plan(ctx context.Context, session *gather.Session, in *input.Input) (*Case, error) {
	d, err := session.Gather(ctx, in)
	if err != nil {
		return nil, err
	}
	return judge(d, d.Evidence, nil), ctx.Err()
}

func judge(d *gather.Dossier, evidence facts.Evidence, proof *Proof) *Case {
	c := &Case{Dossier: d, Scene: facts.NewScene(evidence), Proof: proof, evidence: evidence}
	c.Judgements = blame.Judge(c.Scene, d.CachedProbe)
	c.byKey = make(map[plan.Address]*blame.Judgement, len(c.Judgements))
	for _, j := range slices.Backward(c.Judgements) {
		c.byKey[j.Change.Key()] = j
		for _, text := range j.SchemaSecrets {
			d.Secrets.AddForRedaction(text)
		}
	}
	c.situation = &fix.Situation{Scene: c.Scene, Judgements: c.Judgements, IsSecret: d.Secrets.Holds, SpareVarFiles: d.SpareVarFiles}
	if d.Dir != "" {
		c.situation.RealName = func(name string) string { return paths.RealName(d.Dir, name) }
	}
	c.situation.Unrefreshed = !d.Scratch && engine.SkipsRefresh(d.Options.Env, d.Options.PlanFlags)
	return c
}

// Variant judges another plan of the same folder; see gather.Dossier.Variant.
func (c *Case) Variant(ctx context.Context, in *input.Input, changed map[string][]byte, base *baseline.Baseline) (*Case, error) {
	v, err := c.Dossier.Variant(ctx, in, changed, base)
	if err != nil {
		return nil, err
	}
	return judge(v, v.Evidence, nil), nil
}

// Proof is what came of the experiments on a case.
type Proof struct {
	// Base is the one that Trials were made for. It is nil if they settle nothing.
	Base     *facts.Base
	Trials   facts.Trials
	Defaults map[facts.AttributeKey]facts.ProbedDefaults
	// Notes say why an experiment was not made, or failed.
	Notes []string
}

// WithProof judges the plan again with the experiments, and takes c's place.
func (c *Case) WithProof(proof Proof) *Case {
	evidence := c.evidence
	if proof.Base != nil {
		proof.Base.Trials, evidence.Defaults = proof.Trials, proof.Defaults
	}
	return judge(c.Dossier, evidence, &proof)
}

// WithArrivals judges the plan again, knowing more of how its variables got their values.
func (c *Case) WithArrivals(arrivals map[string]facts.Arrival) *Case {
	evidence := c.evidence
	evidence.Arrivals = arrivals
	return judge(c.Dossier, evidence, c.Proof)
}

// UnderPolicy judges the plan again with the requests that another policy file grants.
func (c *Case) UnderPolicy(g gate.Gate, file string) *Case {
	evidence, granted := c.evidence, c.Under(g, file)
	evidence.OwnsModule, evidence.IsBuildOutput = granted.OwnsModule, granted.IsBuildOutput
	return judge(c.Dossier, evidence, c.Proof)
}

// Facts returns what is known of one of the plan's changes.
func (c *Case) Facts(change *plan.Change) *facts.Object { return c.Scene.Object(change) }

// JudgementAt returns the judgement of the current object at an address, or nil.
func (c *Case) JudgementAt(address plan.Address) *blame.Judgement {
	if address == "" {
		return nil
	}
	return c.byKey[address.Canonical()]
}

// Situation returns what advice and fixes are made from.
func (c *Case) Situation() *fix.Situation { return c.situation }

// Notes say what limited the evidence.
func (c *Case) Notes() []string {
	notes := c.Dossier.Notes()
	if c.Proof != nil {
		notes = append(notes, c.Proof.Notes...)
	}
	return notes
}
