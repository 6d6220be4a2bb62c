package blame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// presenceEdit looks for the edit that added or removed the object.
func (s *subject) presenceEdit(planned config.Presence) *Finding {
	verb := map[config.Presence]string{config.Present: "added to", config.Absent: "removed from"}[planned]
	requested := found(Requested, ConfigEdit, OnBase, "It was "+verb+" the configuration.")
	requested.Removed = planned == config.Absent
	var unsure *Finding
	for _, revision := range s.revisions() {
		old := s.was(revision.Config)
		certain := old.Presence == opposite(planned) && (s.now.Presence == planned || old.Block == nil || s.now.Block == nil) ||
			planned == config.Absent && old.ModuleUnread() && s.now.ModuleAbsent()
		if certain && s.receiptAgrees(planned) {
			if unsure = s.holdPresence(planned, revision); unsure == nil {
				return requested.at(s.locatePresenceEdit(old))
			}
		}
		if old.Presence == config.Undecided || s.now.Presence == config.Undecided {
			if location, touched := firstEdited(s.now.RepeatDefinitions(), old.RepeatDefinitions()); touched {
				unsure = undecided(OnBase, "Its count or for_each was edited, and cannot be evaluated without planning.", stepProve, ConfigEdit, InputChanged).at(location)
				unsure.provable = true
			}
		}
	}
	if s.receipt() != nil && s.now.Presence == planned && s.receiptAgrees(planned) && s.moduleMoveOf(s.now.Repeats).moved == no && !s.readsUnrecorded(s.now.Repeats) &&
		s.whenStored.Instance(s.instance).Presence == planned {
		if name := s.changedVariable(s.now.Repeats); name != "" && (unsure == nil || s.readsOutsideVariable(s.now.Repeats)) {
			requested.Evidence = []string{fmt.Sprintf("var.%s has another value than at the last apply.", name)}
			return requested
		}
		if unsure == nil && s.Base.Fork == nil && !s.hidesDrift() && !s.receipt().Partial || slices.Contains(s.receipt().Outstanding, s.address) {
			return requested
		}
	}
	return unsure
}

// holdPresence looks for a sign that adding or removing the object since the
// revision is not why the plan does so.
func (s *subject) holdPresence(planned config.Presence, revision *Revision) *Finding {
	switch fork := s.Base.Fork; {
	case s.movedIntoDownload(s.was(revision.Config)):
		return undecided(OnBase, swappedSentence, stepReview, ModuleChanged, ConfigEdit)
	case fork != nil && (fork.Config == nil || s.was(fork.Config).Presence == planned):
		return undecided(OnBase, behindSentence, stepCatchUp, ConfigEdit, Drift)
	case s.whenStored.Instance(s.instance).Presence == opposite(planned), s.Base.Guessed && s.readsUnrecorded(s.now.Repeats.Of(config.ReadsObject)) && s.now.Block != nil && s.was(revision.Config).Block != nil:
		return undecided(OnBase, "Its count or for_each was edited, but it also reads a look-up that may have moved since.", stepNameBase, InputChanged, ConfigEdit)
	case planned == config.Absent && s.receipt() == nil && s.instance.Key != "" && s.strays()[s.instance.Block()]:
		return undecided(OnBase, "Its count or for_each was edited, but the state has other instances than the base gives, so it was applied with other variables.", stepVarFile, ConfigEdit, Drift)
	case planned == config.Present && s.Base.Guessed && s.receipt() == nil && s.hasBeenApplied(revision):
		return undecided(OnBase, "It was added together with objects that exist already, so it may have been applied and then lost.", stepNameBase, ConfigEdit, Drift)
	}
	return nil
}

// hasBeenApplied reports whether the state holds an unchanged object whose block
// was added after the revision.
func (j *judge) hasBeenApplied(revision *Revision) bool {
	applied, known := j.applied[revision]
	if !known {
		applied = slices.ContainsFunc(j.Plan.Unchanged, func(address plan.Address) bool {
			instance, ok := address.Parse()
			key := instance.Module.Key()
			module := revision.Config.Config.Module(key)
			return ok && j.Plan.MovedFrom[address] == "" && !j.Plan.Imported[address] && len(j.Now.Config.SourcesOf(key)) == 0 && (module == nil || module.Resources[instance.Resource()] == nil)
		})
		j.applied[revision] = applied
	}
	return applied
}

// strays returns the blocks that read a variable for their instances, and have an
// instance in the state that neither the base nor any commit accounts for.
func (j *judge) strays() map[plan.Address]bool {
	if j.strayBlocks == nil {
		j.strayBlocks = map[plan.Address]bool{}
		for _, change := range j.Plan.Changes {
			if s := j.subject(change); change.Action == plan.Delete && change.Deposed == "" && len(s.now.Repeats.Of(config.ReadsVariable)) > 0 &&
				!slices.ContainsFunc(j.revisions(), func(r *Revision) bool { return s.was(r.Config).Presence != config.Absent }) && s.olderPresenceEdit(config.Absent) == "" {
				j.strayBlocks[s.instance.Block()] = true
			}
		}
	}
	return j.strayBlocks
}

// receiptAgrees reports whether the receipt, if any, has the object the other way round.
func (s *subject) receiptAgrees(planned config.Presence) bool {
	return s.receipt() == nil || (s.receipt().Objects[s.appliedAddress()] == nil) == (planned == config.Present)
}

// olderPresenceEdit names the commit before the base that added or removed the object.
func (s *subject) olderPresenceEdit(planned config.Presence) string {
	newer := ""
	for revision := range s.Base.history {
		if revision.Config != nil && s.was(revision.Config).Presence == opposite(planned) {
			return cmp.Or(newer, "an uncommitted edit")
		}
		newer = revision.Label
	}
	if planned == config.Present && !s.Base.Shallow {
		return newer
	}
	return ""
}
