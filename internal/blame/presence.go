package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

const leftBehind = "so the object is made anew there, and the old one stays behind unmanaged"

func (s *subject) creation() *Finding {
	if drift := s.Plan.Drift[s.address]; drift != nil && drift.Action == plan.Delete {
		if f := s.redirected(leftBehind, Drift); f != nil {
			return f
		}
		if owner := s.ownerThatRemoves(drift.Before); owner != "" {
			f := found(Unrequested, TwoOwners, OnPlan, fmt.Sprintf("The object is gone because %s manages the same thing, and each undoes the other.", owner))
			f.Candidates = append(f.Candidates, Drift)
			return f.involving(owner)
		}
		f := found(Unrequested, Drift, OnPlan, "The refresh did not find the object, so it was deleted outside and is made again.")
		if s.hasNoAPI() {
			f.Evidence = []string{"The provider reports the object as expired, changed or missing on this machine, so it is made again."}
		}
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
	case planned == config.Present && s.hidesDrift() && s.redirected(leftBehind, Drift) != nil:
		return s.redirected(leftBehind, Drift)
	case planned == config.Present:
		return found(Unrequested, Drift, OnBase, "The base has the object and the state does not, so it was deleted outside or removed from the state.")
	}
	return found(Unrequested, Drift, OnBase, "The object is in the state and was never in the base, so it was applied from elsewhere, such as a newer branch.")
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
