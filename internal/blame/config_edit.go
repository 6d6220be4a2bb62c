package blame

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

func weighConfigEdit(a *attribute) weight {
	switch {
	case a.edit.state == unedited:
		return ruledOut
	case a.Plan.Text == nil || a.Base != nil:
		return max(plausible, when(a.configured != no && a.shape() != likeness.Pending || a.edit.state == unsure, probable))
	}
	// People paste the plans that surprised them.
	return max(possible, when(a.shape() == likeness.Swapped, likely))
}

// findEdit looks for a pending edit that explains the difference, and failing
// that for a reason to doubt that there is none.
func (a *attribute) findEdit() edit {
	if a.Base == nil {
		return edit{}
	}
	if a.isApplied() || a.now.Ignores(a.Path) {
		return edit{state: unedited}
	}
	direct, exact := a.editSinceReceipt()
	if !exact {
		direct = a.editSinceRevisions()
	}
	if direct.state == edited || direct.lineEndings {
		return a.holdAgainstFork(direct)
	}
	for _, revision := range a.revisions() {
		if indirect := a.holdIndirect(a.indirectEdit(a.was(revision.Config))); indirect.state > direct.state {
			return indirect
		}
	}
	if direct.state != unedited {
		return direct
	}
	if a.Plan.Variables == nil && len(a.written.Reads.Of(config.ReadsVariable)) > 0 && a.contradictsFiles() {
		return doubt(stepVarFile, "The plan was made with other variables than the files give.")
	}
	if a.wasLeftUnapplied() {
		return doubt(stepNameBase, "The last apply left this object out, so what was last applied to it is not known.")
	}
	if !exact {
		if name := a.forgottenVariable(a.written.Reads); name != "" {
			return doubt(stepReview, forgottenSentence, name)
		}
		if unknown := a.unknownPast(a.written.Reads, func() []config.Definition { return a.now.Definitions(a.path) }); unknown.state == unsure {
			return unknown
		}
		if older := a.olderEdit(); older.state == unsure {
			return older
		}
	}
	return a.sideEffectOfSibling()
}

func (a *attribute) editSinceRevisions() edit {
	if len(a.revisions()) == 0 {
		return doubt(stepNameBase, "The configuration that was last applied cannot be read.")
	}
	best := edit{state: unedited}
	for _, revision := range a.revisions() {
		if e := a.editSince(a.was(revision.Config)); e.state > best.state || e.lineEndings && best.state == unedited {
			best = e
		}
	}
	return best
}

func (a *attribute) sidesWith(was plan.Value) sides {
	return a.sidesOf(was, a.written.Value)
}

// sidesOf leaves out what ignore_changes covers, since an edit there plans nothing.
func (a *attribute) sidesOf(was, now plan.Value) sides {
	return sides{was: a.now.WithoutIgnored(a.path, was), now: a.now.WithoutIgnored(a.path, now), before: a.from, after: a.to}
}

// editSince compares the argument with one earlier version of the instance.
func (a *attribute) editSince(old *config.Instance) edit {
	if old.Presence == config.Absent {
		return a.editOfUnlisted()
	}
	was := old.Argument(a.path)
	s := a.sidesWith(was.Value)
	if s.was.IsScalar() && differs(s.was, s.now) == yes && onlyLineEndings(old, a.now, a.path, s) {
		return edit{state: unedited, lineEndings: true}
	}
	switch s.explains() {
	case no:
		return edit{state: unedited}
	case maybe:
		if differs(s.was, s.now) == maybe && old.Fingerprint(a.path) == a.now.Fingerprint(a.path) {
			return edit{state: unedited}
		}
		location, _ := a.locateEdit(old)
		anew := a.newlyRead(was.Reads)
		if at := slices.IndexFunc(anew, func(c *plan.Change) bool { return c.Action == plan.Create }); at >= 0 && a.to.Has(plan.KindUnknown) {
			return edit{state: edited, throughNewObject: true, location: location, sentence: fmt.Sprintf("%s now refers to %s.", a.Path, anew[at].Address)}
		}
		e := doubt(stepProve, "What %s is computed from was edited (%s), and its value cannot be compared without planning.", a.Path, lowerPlace(location)).at(location)
		e.readsAnew = len(anew) > 0
		return e
	}
	location, removed := a.locateEdit(old)
	if held := a.holdAgainstState(s, old); held.state != edited {
		return held.at(location)
	}
	return edit{state: edited, location: location, removed: removed, sentence: fmt.Sprintf("%s was edited.", a.Path)}
}

// editOfUnlisted is for an object that is in the state and not in the base.
func (a *attribute) editOfUnlisted() edit {
	if a.Base.Guessed {
		// It was first written in a pending commit, and later ones may edit it.
		for n := a.Base.Pending - 1; n > 0; n-- {
			if first := a.Base.History(n); first != nil && first.Config != nil && a.was(first.Config).Presence != config.Absent {
				return a.editSince(a.was(first.Config))
			}
		}
	}
	if a.Base.Guessed || a.relation.Alike() {
		// The guess is too old here; the history tells the rest.
		return edit{state: unedited}
	}
	return doubt(stepNameBase, "The object is in the state and not in the base: it was imported or moved by hand, or the base is not what was last applied.")
}

// newlyRead returns the changes of the objects that the base did not read.
func (a *attribute) newlyRead(earlier config.Reads) (changes []*plan.Change) {
	for _, read := range a.written.Reads.Of(config.ReadsObject) {
		if change := a.Worlds.Change(read.Address); change != nil && !slices.ContainsFunc(earlier, func(old config.Read) bool { return old.Address == read.Address }) {
			changes = append(changes, change)
		}
	}
	return changes
}

// unknownPast doubts an unedited value that reads something with no history.
func (j *judge) unknownPast(reads config.Reads, definitions func() []config.Definition) edit {
	for _, read := range reads.Of(config.ReadsVariable) {
		if input := j.Now.Inputs[read.Name]; (input.Outside || input.Value().Has(plan.KindUnknown)) && !j.variableIsAsApplied(read.Name) {
			return doubt(stepVarFile, "It depends on var.%s, which is set outside the files (-var, TF_VAR_ or a file that was not named), so its earlier value is not known.", read.Name)
		}
	}
	if j.Base.Untracked == nil {
		return edit{state: unedited}
	}
	var files []string
	for _, read := range reads.Of(config.ReadsFile) {
		files = append(files, read.Name)
	}
	for _, definition := range definitions() {
		files = append(files, definition.Expr.Location().File)
	}
	if at := slices.IndexFunc(files, j.Base.Untracked); at >= 0 {
		return doubt(stepReceipt, "It depends on %s, which git does not track, so its earlier content is not known.", files[at])
	}
	return edit{state: unedited}
}

// olderEdit doubts a guessed base if an edit before it would explain the difference.
func (a *attribute) olderEdit() edit {
	if a.Base.History == nil {
		return edit{state: unedited}
	}
	newer := "an uncommitted edit"
	for revision := range a.Base.history {
		if revision.Config == nil {
			continue
		}
		old := a.was(revision.Config)
		if old.Presence == config.Absent {
			return edit{state: unedited}
		}
		s := a.sidesWith(old.Argument(a.path).Value)
		explains := s.explains()
		if explains == yes && likeness.Fits(s.was, s.before) || a.indirectEdit(old).state == edited ||
			explains == maybe && differs(s.was, s.now) == maybe && old.Fingerprint(a.path) != a.now.Fingerprint(a.path) {
			return doubt(stepNameBase, "No pending edit changes %s, but %s did, and may never have been applied.", a.Path, newer)
		}
		newer = revision.Label
	}
	if a.Base.Shallow {
		return doubt(stepFetch, "No pending edit changes %s, but the clone is shallow, so an older one cannot be ruled out.", a.Path)
	}
	return edit{state: unedited}
}
