package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// addAffected lists, for each destroyed object, what refers to it and is not in the plan.
func (j *judge) addAffected(judgements []*Judgement) {
	destroyed := map[plan.Address]*Judgement{}
	blocks := map[plan.Address]bool{}
	for _, judgement := range judgements {
		if change := judgement.Change; change.Action.Destroys() && change.Deposed == "" {
			destroyed[change.Address.Canonical()], blocks[change.Address.Block()] = judgement, true
		}
	}
	if len(destroyed) == 0 || j.scene.Plan.State == nil {
		return
	}
	for address, object := range j.scene.Plan.State.Objects {
		if object.Data || j.scene.Worlds.Change(address) != nil || !slices.ContainsFunc(object.DependsOn, func(block plan.Address) bool { return blocks[block] }) {
			continue
		}
		// The state lists indirect dependencies too, and only by block.
		for _, target := range j.referredToBy(address, object, destroyed) {
			if judgement := destroyed[target]; judgement != nil && !slices.Contains(judgement.Affected, address) {
				judgement.Affected = append(judgement.Affected, address)
			}
		}
	}
	for _, judgement := range destroyed {
		slices.Sort(judgement.Affected)
	}
}

func (j *judge) referredToBy(address plan.Address, object *plan.StateObject, destroyed map[plan.Address]*Judgement) (targets []plan.Address) {
	instance, _ := address.Parse()
	reads := j.scene.Now.Instance(instance).Reads()
	for _, read := range reads.Of(config.ReadsObject) {
		targets = append(targets, read.Address)
	}
	if !j.scene.Now.Config.Outlined || !reads.Has(config.ReadsOpaque) {
		return targets
	}
	// An outline stops at a local value, so look for the name instead.
	for _, block := range object.DependsOn {
		if target := destroyed[block]; target != nil && facts.Carries(object.Source.Values().Reveal(), plan.Value{}, target.Change.Before.Field("name")) {
			targets = append(targets, block)
		}
	}
	return targets
}
