package blame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

func (s *subject) creation() *Finding {
	if drift := s.Plan.Drift[s.address]; drift != nil && drift.Action == plan.Delete {
		if owner := s.ownerThatRemoves(drift.Before); owner != "" {
			f := found(Unrequested, TwoOwners, OnPlan, fmt.Sprintf("The object is gone because %s manages the same thing, and each undoes the other.", owner))
			f.Candidates = append(f.Candidates, Drift)
			return f.involving(owner)
		}
		f := found(Unrequested, Drift, OnPlan, "The refresh did not find the object, so it was deleted outside and is made again.")
		f.Candidates = append(f.Candidates, TwoOwners, RunnerDiffers)
		return f
	}
	return s.settlePresenceByTrial(s.presence(config.Present))
}

func (s *subject) deletion() *Finding {
	if s.change.Reason == plan.NoMoveTarget {
		return found(Unrequested, AddressChanged, OnPlan, "A moved block sends the object to an address that the configuration does not have.")
	}
	f := s.presence(config.Absent)
	if f.Verdict == Requested {
		if follower := s.followsMovedObject(); follower != nil {
			return follower
		}
	}
	return s.settlePresenceByTrial(f)
}

// presence judges an object that the plan makes Present or Absent.
func (s *subject) presence(planned config.Presence) *Finding {
	if s.Base == nil {
		return undecided(OnPlan, "", stepGiveBase, s.presenceCandidates(planned)...)
	}
	if name := s.forgottenVariable(s.now.Repeats); name != "" {
		return undecided(OnBase, fmt.Sprintf(forgottenSentence, name), stepReview, ConfigEdit)
	}
	if s.now.Presence == opposite(planned) {
		if f := s.cascadeOf(s.changingReads(s.now.Repeats, maybe), "Its count or for_each"); f != nil {
			return f
		}
		return undecided(OnBase, "The files do not call for this, so the plan may be a -destroy or come from other files.", stepReview, OperatorRequest, ConfigEdit)
	}
	if f := s.presenceEdit(planned); f != nil {
		return f
	}
	return s.unaskedPresence(planned)
}

func opposite(presence config.Presence) config.Presence {
	if presence == config.Present {
		return config.Absent
	}
	return config.Present
}

func (s *subject) presenceCandidates(planned config.Presence) []Cause {
	candidates := []Cause{ConfigEdit}
	if readsData(s.now.Repeats) != "" {
		candidates = append(candidates, InputChanged)
	}
	if planned == config.Present && s.hidesDrift() {
		candidates = append(candidates, Drift)
	}
	if s.Plan.Text != nil {
		candidates = append(candidates, AddressChanged, InputChanged)
	}
	if s.now.Downloaded() || s.Plan.Text != nil && len(s.instance.Module) > 0 {
		candidates = append(candidates, ModuleChanged)
	}
	return candidates
}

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
			return ok && j.Plan.MovedFrom[address] == "" && len(j.Now.Config.SourcesOf(key)) == 0 && (module == nil || module.Resources[instance.Resource()] == nil)
		})
		j.applied[revision] = applied
	}
	return applied
}

// receiptAgrees reports whether the receipt, if any, has the object the other way round.
func (s *subject) receiptAgrees(planned config.Presence) bool {
	return s.receipt() == nil || (s.receipt().Objects[s.appliedAddress()] == nil) == (planned == config.Present)
}

func (s *subject) locatePresenceEdit(old *config.Instance) config.Location {
	if location, ok := old.Beyond(s.now); ok {
		return location
	}
	if location, ok := s.now.Beyond(old); ok {
		return location
	}
	if now, was := s.now.RepeatOrigins(old), old.RepeatOrigins(s.now); len(now) > 0 && len(was) > 0 && !sameText(now[len(now)-1].Expr, was[len(was)-1].Expr) {
		if len(was) > len(now) && len(now[len(now)-1].Rest) > 0 {
			// The entry is gone, so this is where it was.
			return ownLocation(was, nil)
		}
		return ownLocation(now, was)
	}
	definitions := s.now.RepeatDefinitions()
	if location, ok := firstEdited(definitions, old.RepeatDefinitions()); ok {
		return location
	}
	location, _ := editedFile(s.now, old, s.now.Repeats, definitions)
	return location
}

// unaskedPresence names the cause when no pending edit added or removed the object.
func (s *subject) unaskedPresence(planned config.Presence) *Finding {
	if f := s.editedLookupAmong(s.now.Repeats, plan.Value{}, plan.Value{}); f != nil {
		return f
	}
	if unknown := s.unknownPast(s.now.Repeats, s.now.RepeatDefinitions); unknown.state == unsure {
		return undecided(OnBase, unknown.sentence, unknown.nextStep, ConfigEdit, InputChanged)
	}
	if move := s.moduleMoveOf(s.now.Repeats); move.moved == yes {
		return s.moduleChangedPresence(move, planned)
	}
	data := readsData(s.now.Repeats)
	if data != "" && s.whenStored.Instance(s.instance).Presence == opposite(planned) {
		return found(Unrequested, InputChanged, OnBase, fmt.Sprintf("Its count or for_each reads %s, which returns something new.", data)).involving(data)
	}
	if commit := s.olderPresenceEdit(planned); commit != "" {
		sentence := fmt.Sprintf("No pending edit calls for this, but %s did, and may never have been applied.", commit)
		return undecided(OnBase, sentence, stepNameBase, ConfigEdit, Drift)
	}
	switch {
	case s.receipt() != nil && s.receipt().Partial:
		return undecided(OnBase, "No edit since the last apply calls for this, but that apply left some changes out.", stepNameBase, ConfigEdit, Drift)
	case s.Base.Shallow, len(s.revisions()) == 0:
		return undecided(OnBase, "No pending edit calls for this, but the history is incomplete.", stepFetch, ConfigEdit, Drift)
	case data != "":
		return found(Unrequested, InputChanged, OnBase, fmt.Sprintf("Nothing was edited, and its count or for_each reads %s.", data)).involving(data)
	case s.now.Downloaded() && s.moduleMoveOf(nil).moved == maybe:
		return found(Unrequested, ModuleChanged, OnBase, "Nothing was edited, and the module's version is not pinned, so it may be another one now.")
	case planned == config.Present:
		return found(Unrequested, Drift, OnBase, "The base has the object and the state does not, so it was deleted outside or removed from the state.")
	}
	return found(Unrequested, Drift, OnBase, "The object is in the state and was never in the base, so it was applied from elsewhere, such as a newer branch.")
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

// followsMovedObject spots an instance that goes only because the one it
// belongs to has changed its address.
func (s *subject) followsMovedObject() *Finding {
	for _, revision := range s.revisions() {
		roots := slices.DeleteFunc(s.was(revision.Config).Reads().Of(config.ReadsObject), func(read config.Read) bool {
			root, _ := read.Address.Parse()
			change := s.Worlds.Change(read.Address)
			return change == nil || change.Action != plan.Delete || s.moves.of[change] == nil || root.Key == "" || root.Key != s.instance.Key
		})
		if f := s.cascadeOf(roots, "It"); f != nil {
			return f
		}
	}
	return nil
}
