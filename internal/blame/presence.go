package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// presence judges an object that the plan creates, deletes or forgets.
func (j *judge) presence(o *facts.Object) *Finding {
	if o.Change.Reason == plan.NoMoveTarget {
		return found(byTheWay(o, facts.Yes), cause.AddressChanged, "A moved block sends the object to an address that the configuration does not have.")
	}
	upstream := o.Upstream()
	root := j.worstRoot(upstream.Roots)
	ruling := verdict.Decide(root.question(o, nil, upstream.Unsure))
	switch {
	case ruling.Claim == verdict.Cascade:
		return root.followedBy("Its count or for_each", ruling)
	case ruling.Verdict == verdict.Unknown:
		return open(ruling, presenceCandidates(o)...)
	case ruling.Verdict == verdict.Unrequested && o.Vanished() != nil:
		return j.vanished(o, ruling)
	case ruling.Verdict == verdict.Unrequested:
		return unaskedPresence(o, ruling)
	}
	if owner := j.worstRoot(j.movedOwners(o)); owner != nil {
		return owner.followedBy("It", byTheWay(o, j.moves[owner.whole.Change].Sure))
	}
	return granted(ruling)
}

// movedOwners returns the objects that a deleted instance belongs to by its key,
// and that only change their address.
func (j *judge) movedOwners(o *facts.Object) (owners config.Reads) {
	if o.Change.Action == plan.Create || o.Instance.Key == "" || len(j.moves) == 0 {
		return nil
	}
	for _, revision := range o.Base.Readable() {
		for _, read := range o.In(revision.Config).Reads().Of(config.ReadsObject) {
			owner, _ := read.Address.Parse()
			change := j.scene.Worlds.Change(read.Address)
			if j.moves[change] != nil && change.Action == plan.Delete && owner.Key == o.Instance.Key {
				owners = append(owners, read)
			}
		}
	}
	return owners
}

func presenceCandidates(o *facts.Object) []*cause.Cause {
	presence, text := o.Presence(), !o.Scene.Shows.Unchanged
	mayBeLost := o.Change.Action == plan.Create && !o.Scene.Shows.Drift && !o.IsOnlyInState()
	inUnseenModule := text && len(o.Instance.Module) > 0
	candidates := []*cause.Cause{cause.ConfigEdit}
	add := func(candidate *cause.Cause, condition bool) {
		if condition && !slices.Contains(candidates, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	add(cause.OperatorRequest, o.Change.Action == plan.Delete && o.Now.Presence == config.Present)
	add(cause.InputChanged, facts.FirstData(o.Now.Repeats) != "" || presence.OtherUnit() != nil)
	add(cause.Drift, mayBeLost || o.Vanished() != nil)
	add(cause.AddressChanged, text)
	add(cause.InputChanged, text)
	add(cause.ModuleChanged, o.Now.Downloaded() || inUnseenModule)
	add(cause.RunnerDiffers, o.Now.Repeats.Has(config.ReadsFile))
	return candidates
}

// vanished names the cause of an object that the refresh did not find.
func (j *judge) vanished(o *facts.Object, ruling verdict.Ruling) *Finding {
	if ruling.Basis == verdict.OnBase {
		ruling.Basis = verdict.OnPlan
	}
	if f := unreachable(o, ruling); f != nil {
		return f
	}
	unaided := takenAway(o, ruling, cause.RemoverOf(o, nil))
	if j.probes == nil {
		return unaided
	}
	f := takenAway(o, ruling, cause.RemoverOf(o, j.probes))
	f.unaided = unaided
	return f
}

func takenAway(o *facts.Object, ruling verdict.Ruling, remover cause.Remover) *Finding {
	if remover.Sure == facts.Yes {
		sentence := fmt.Sprintf("The object is gone because %s manages the same thing, and each undoes the other.", remover.Address)
		return found(ruling, cause.TwoOwners, sentence, cause.Drift).involving(remover.Address)
	}
	sentence := "The refresh did not find the object, so it was deleted outside and is made again."
	switch {
	case remover.Sure == facts.Maybe:
		sentence = fmt.Sprintf("The refresh did not find the object, so it is made again. Either it was deleted outside, or an apply of %s took it away by emptying %s, which is unset there.", remover.Address, remover.Unset)
	case o.HasNoAPI():
		sentence = "The provider reports the object as expired, changed or missing on this machine, so it is made again."
	case !o.HasSources():
		// Only the sources show whether the provider was asked in the right place.
		sentence = "The refresh did not find the object, so it was probably deleted outside and is made again."
	}
	return found(ruling, cause.Drift, sentence, cause.TwoOwners, cause.RunnerDiffers)
}

// unreachable explains an object that seems gone because its provider's settings are unknown, or is nil.
func unreachable(o *facts.Object, ruling verdict.Ruling) *Finding {
	settings, block := o.Now.Provider()
	awaited := o.Scene.Awaited(settings.Reads)
	if block == nil || awaited == "" {
		return nil
	}
	sentence := fmt.Sprintf("Its provider's settings wait for %s, so the refresh asked without them and found nothing. The object probably still exists.", awaited)
	return found(ruling, cause.DeferredRead, sentence, cause.Drift).at(block.Location)
}

// unaskedPresence names the cause when nobody added or removed the object.
func unaskedPresence(o *facts.Object, ruling verdict.Ruling) *Finding {
	presence, created := o.Presence(), o.Change.Action == plan.Create
	move, data := o.ModuleMove(o.Now.Repeats), facts.FirstData(o.Now.Repeats)
	switch file, unit := presence.MovedFile(), presence.OtherUnit(); {
	case file != nil:
		return found(ruling, cause.RunnerDiffers, file.Story)
	case unit != nil:
		return found(ruling, cause.InputChanged, unit.Story)
	case move.Moved == facts.Yes && created:
		return found(ruling, cause.ModuleChanged, fmt.Sprintf("%s, and the new version has this object.", move)).at(move.Source.Location)
	case move.Moved == facts.Yes:
		return found(ruling, cause.ModuleChanged, fmt.Sprintf("%s, and the new version no longer has this object.", move)).at(move.Source.Location)
	case data != "" && facts.Differs(presence.Alone().Value, presence.Before) == facts.No:
		return found(ruling, cause.InputChanged, fmt.Sprintf("Its count or for_each reads %s, which returns something new.", data)).involving(data)
	case data != "":
		return found(ruling, cause.InputChanged, fmt.Sprintf("Nothing was edited, and its count or for_each reads %s.", data)).involving(data)
	case o.Now.Downloaded() && move.Moved == facts.Maybe:
		return found(ruling, cause.ModuleChanged, "Nothing was edited, and the module's version is not pinned, so it may be another one now.")
	case o.Now.Repeats.Has(config.ReadsFile):
		return found(ruling, cause.RunnerDiffers, "Nothing was edited, and its count or for_each reads files, which this checkout may have otherwise.", cause.Drift)
	case created && !o.Scene.Shows.Drift && unreachable(o, ruling) != nil:
		return unreachable(o, ruling)
	case created && o.Scene.Shows.Drift && o.UnconfirmedBase() != nil:
		sentence := fmt.Sprintf("The base, %s, has the object and the state does not. That commit may await its apply, or the object left the state earlier.", o.UnconfirmedBase())
		if o.IsOnlyInState() {
			return undecided(ruling.Basis, sentence, verdict.NameBase, cause.ConfigEdit)
		}
		return undecided(ruling.Basis, sentence, verdict.NameBase, cause.Drift, cause.ConfigEdit)
	case created && o.IsOnlyInState():
		return found(ruling, cause.Unknown, "The base has the object and the state does not. It exists nowhere else, so it was removed from the state or never applied.")
	case created && o.HasNoAPI():
		return found(ruling, cause.Drift, "The base has the object and the state does not. No API holds it, so it expired, is missing on this machine, or was removed from the state.")
	case created:
		return found(ruling, cause.Drift, "The base has the object and the state does not, so it was deleted outside or removed from the state.")
	}
	base := "the base"
	if revision := o.UnconfirmedBase(); revision != nil {
		base = fmt.Sprintf("the base, %s", revision)
	}
	sentence := fmt.Sprintf("The object is in the state and was never in %s, so it was applied from elsewhere, such as a newer branch.", base)
	return undecided(ruling.Basis, sentence, verdict.CatchUp, cause.ConfigEdit)
}
