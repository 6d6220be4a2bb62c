package blame

import (
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// holdAgainstState looks for a sign that an edit of the argument is not what
// makes the difference. old is nil when the earlier value is a receipt's.
func (a *attribute) holdAgainstState(s sides, old *config.Instance) edit {
	whole := a.Plan.Text == nil || s.now.IsScalar()
	follows := whole && a.planFollowsFiles()
	forgotten := a.forgottenVariable(a.written.Reads)
	switch {
	case old != nil && a.movedIntoDownload(old):
		return edit{state: unsure, sentence: swappedSentence, nextStep: stepReview, swappedModule: true}
	case old != nil && a.readsRenamedLookup(old):
		return doubt(stepProve, "%s reads a data source that was renamed and asks the same, so its result may have moved by itself.", a.Path)
	case forgotten != "":
		return doubt(stepReview, forgottenSentence, forgotten)
	case old == nil && s.now.IsEmpty() && !s.was.IsEmpty() && a.readsOutsideVariable(a.written.Reads):
		return doubt(stepReview, "%s had a value at the last apply, and a variable from outside the files now leaves it empty, as when a secret is missing.", a.Path)
	case whole && !follows && (!s.was.IsNull() && likeness.Fits(s.was, s.after) || a.contradictsFiles()):
		return doubt(stepReview, "%s was edited, but the plan does not have the value that the files give. Was the plan made from them?", a.Path)
	case a.relation.Alike() && a.shape() != likeness.Same && (s.was.IsNull() || whole && !likeness.FitsExactly(s.was, s.before)):
		return doubt(stepNameBase, "%s was edited, but the object already has the new value in another spelling or order.", a.Path)
	case (follows || a.Plan.Text != nil) && !a.relation.Alike() && s.now.IsScalar() && !s.was.IsZero() && likeness.Relate(s.was, s.now).Alike() && !a.after.Has(plan.KindSensitive):
		return doubt(stepProve, "Only the spelling of %s was edited, and the plan changes more than that.", a.Path)
	case s.was.IsNull() && a.maySpellOutDefault():
		return doubt(stepProve, "%s was added, but it is new to the provider too, and spelling out a new default asks for nothing.", a.Path)
	case s.now.IsNull() && a.isOwnArgument(old):
		if removal := a.holdRemoval(); removal.state != edited {
			return removal
		}
	}
	if old != nil && (a.isShaky(old) || a.namedVariable() != "" && !a.from.IsZero()) && a.refreshMoved != yes && (follows || a.moduleMove().moved == yes) && !s.startsFromBase() {
		return doubt(stepProve, "%s differs from the base, but the object does not have the base's value either.", a.Path)
	}
	if a.Base.Guessed {
		return a.holdGuess(s, follows)
	}
	return edit{state: edited}
}

// planFollowsFiles reports whether the planned value is the one that the files give.
func (a *attribute) planFollowsFiles() bool {
	return likeness.Fits(a.written.Value, a.to) ||
		len(a.written.Reads.Of(config.ReadsObject)) > 0 && likeness.Fits(a.whenPlanned.Instance(a.instance).Argument(a.path).Value, a.to)
}

// contradictsFiles reports whether the plan has another plain value than the
// files give, as with another workspace's. A provider may store a hash, though.
func (a *attribute) contradictsFiles() bool {
	return a.written.Value.IsScalar() && a.to.IsScalar() && !hashText.MatchString(a.to.Text()) && !a.relation.InDocument && !a.planFollowsFiles()
}

// isOwnArgument tells an argument or block from a key of a map, which has no default.
func (a *attribute) isOwnArgument(old *config.Instance) bool {
	if old == nil {
		return len(a.path) == 1 || a.path[len(a.path)-2].IsIndex
	}
	_, rest, _ := old.Written(a.path)
	return len(rest) <= 1
}

// holdRemoval doubts a removed argument that may only have repeated the default.
func (a *attribute) holdRemoval() edit {
	move := a.providerMove()
	switch {
	case move.moved == maybe && (a.Base.Guessed || a.after.IsScalar()):
		return doubt(stepCommitLock, "%s was removed, but with no lock file the provider may have moved its default too.", a.Path)
	case move.moved == yes && a.after.IsScalar():
		return doubt(stepProve, "%s was removed while %s, so it may only have repeated a default that has now moved.", a.Path, move)
	}
	return edit{state: edited}
}

func (a *attribute) holdGuess(s sides, follows bool) edit {
	if a.refreshMoved == yes {
		return doubt(stepNameBase, "%s was edited, but the refresh moved it too, and the base is only a guess.", a.Path)
	}
	// Where the provider stores a hash or another form, nothing can be held.
	if !follows || s.now.IsNull() || s.startsFromBase() {
		return edit{state: edited}
	}
	for _, old := range a.past {
		if was := old.Argument(a.path).Value; !was.Has(plan.KindUnknown) && likeness.Fits(was, s.before) {
			return edit{state: edited}
		}
	}
	return doubt(stepNameBase, "%s was edited, but the object has neither the old value nor the new one, so the edit may have been applied already.", a.Path)
}

// startsFromBase reports whether the object has the base's value, or what the API
// made of that rather than of the new one, as an image family becomes an image.
func (s sides) startsFromBase() bool {
	if likeness.Fits(s.was, s.before) {
		return true
	}
	was, now, object := words(s.was), words(s.now), words(s.before)
	lacks := func(all []string) func(string) bool {
		return func(word string) bool { return !slices.Contains(all, word) }
	}
	return len(was) > 1 && len(object) > len(was) && !slices.ContainsFunc(was, lacks(object)) && slices.ContainsFunc(now, lacks(object))
}

// isApplied reports whether today's configuration, with the objects and look-ups
// as the last apply left them, gives just what the object has. Whatever was
// edited is then in the object already, and something that it reads has moved.
func (a *attribute) isApplied() bool {
	if a.configured != yes || len(a.written.Reads.Of(config.ReadsObject)) == 0 {
		return false
	}
	return differs(a.whenStored.Instance(a.instance).Argument(a.path).Value, a.from) == no && !a.from.IsEmpty()
}

// holdIndirect is holdGuess for an edit outside the argument.
func (a *attribute) holdIndirect(e edit) edit {
	if e.state != edited {
		return e
	}
	if a.Base.Guessed && (a.refreshMoved == yes || a.readsUnrecorded(a.written.Reads)) {
		return doubt(stepNameBase, "%s But the value may have moved since that was applied, and the base is only a guess.", e.sentence).at(e.location)
	}
	return a.holdAgainstFork(e)
}

const behindSentence = "The base has edits that this branch lacks, and the plan would undo them."

const stepCatchUp = "Merge the base into this branch and plan again, or pass it with --approve if going back is wanted."

// holdAgainstFork doubts what differs from the base only because the base has moved on.
func (a *attribute) holdAgainstFork(e edit) edit {
	fork := a.Base.Fork
	if e.state != edited || fork == nil || a.receipt() != nil && a.changedVariable(a.written.Reads) != "" && a.readsOutsideVariable(a.written.Reads) {
		return e
	}
	if fork.Config != nil {
		old := a.was(fork.Config)
		if old.Presence == config.Absent || a.sidesWith(old.Argument(a.path).Value).explains() != no || a.indirectEdit(old).state == edited {
			return e
		}
	}
	return doubt(stepCatchUp, behindSentence)
}

// isShaky reports whether the base's value may not be what was applied even
// though the base is named: it is evaluated in a module that it did not use,
// reads a look-up whose earlier result is not at hand, or falls back on a default
// where a value may have come from elsewhere.
func (a *attribute) isShaky(old *config.Instance) bool {
	return a.moduleMove().moved == yes || a.readsUnrecorded(a.written.Reads.Of(config.ReadsObject)) || slices.ContainsFunc(old.Argument(a.path).Reads.Of(config.ReadsVariable), func(read config.Read) bool {
		return old.Inputs()[read.Name].IsDefault
	})
}
