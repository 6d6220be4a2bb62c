package blame

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

func (a *attribute) editedLookup() *Finding {
	if a.edit.state == noBase {
		return nil
	}
	// With the previous result at hand, a look-up that returns the same explains nothing.
	if input := readsData(a.written.Reads); input == "" || weighInputChanged(a) == ruledOut {
		return nil
	}
	return a.editedLookupAmong(a.written.Reads, a.before, a.after)
}

// editedLookupAmong looks for a data source among reads that was asked something
// else than at the last apply. before and after are what follows from it.
func (j *judge) editedLookupAmong(reads config.Reads, before, after plan.Value) *Finding {
	var worst *Finding
	for _, read := range reads.Of(config.ReadsObject) {
		if !isData(read.Address) || j.lookups[read.Address] {
			continue
		}
		j.lookups[read.Address] = true
		f := j.subject(&plan.Change{Address: read.Address, Action: plan.Read}).editedQuestion(before, after)
		delete(j.lookups, read.Address)
		if f != nil && (worst == nil || f.Verdict > worst.Verdict) {
			worst = f
		}
	}
	return worst
}

// editedQuestion judges the arguments of a data source.
func (s *subject) editedQuestion(before, after plan.Value) *Finding {
	now := s.now.Arguments()
	for _, revision := range s.revisions() {
		old := s.was(revision.Config)
		if old.Presence == config.Absent {
			continue
		}
		file, certain := s.editedFileAmong(question(now.Value), revision)
		if file != "" && !certain {
			return undecided(OnBase, fmt.Sprintf("%s reads %s, which the base lacks.", s.address, file), stepReview, ConfigEdit, InputChanged, RunnerDiffers)
		}
		if file != "" {
			return found(Requested, ConfigEdit, OnBase, fmt.Sprintf("%s was edited, and %s reads it.", file, s.address)).at(config.Location{File: file, Line: 1})
		}
		was := old.Arguments().Value
		edit := differs(was, now.Value)
		if edit == no || edit == maybe && old.Fingerprint(nil) == s.now.Fingerprint(nil) {
			continue
		}
		location, _ := firstEdited(s.now.Definitions(nil), old.Definitions(nil))
		sentence := fmt.Sprintf("It comes from %s, whose arguments were edited.", s.address)
		if edit == yes && (asksOtherwise(question(was), question(now.Value)) || showsEdit(was, now.Value, before, after)) {
			return found(Requested, ConfigEdit, OnBase, sentence).at(location)
		}
		f := undecided(OnBase, sentence+" The edit may not be why its result changed.", stepProve, ConfigEdit, InputChanged).at(location)
		f.provable = true
		return f
	}
	if f := s.redirected("which may be why its result changed", InputChanged); f != nil {
		return f
	}
	if f := s.cascadeOf(s.changingReads(now.Reads, no), string(s.address)); f != nil {
		return f
	}
	if f := s.editedLookupAmong(now.Reads, before, after); f != nil {
		return f
	}
	if unknown := s.unknownPast(now.Reads, func() []config.Definition { return s.now.Definitions(nil) }); unknown.state == unsure {
		if s.receipt() != nil && s.changedVariable(now.Reads) != "" && s.forgottenVariable(now.Reads) == "" && showsEdit(plan.Value{}, now.Value, before, after) {
			return found(Requested, ConfigEdit, OnBase, fmt.Sprintf("It comes from %s, and var.%s has another value than at the last apply.", s.address, s.changedVariable(now.Reads)))
		}
		return undecided(OnBase, unknown.sentence, unknown.nextStep, ConfigEdit, InputChanged)
	}
	return nil
}

// asksNothing matches the arguments of a data source that say how to ask, where
// to put the answer, or what to take if there is none.
var asksNothing = regexp.MustCompile(`^(defaults?|retry|retries|output_path)$|(^|_)timeouts?(_|$)`)

// question returns the arguments that say what a data source is asked.
func question(arguments plan.Value) plan.Value {
	return arguments.Map(func(step plan.Step, value plan.Value) plan.Value {
		if asksNothing.MatchString(step.Name) {
			return plan.Value{}
		}
		return value
	})
}

// asksOtherwise reports whether an argument went from one value to another.
// One that is only added or removed may just spell out a default.
func asksOtherwise(was, now plan.Value) bool {
	was, now = likeness.Single(was), likeness.Single(now)
	if was.Kind() == plan.KindObject && now.Kind() == plan.KindObject {
		return slices.ContainsFunc(was.Keys(), func(key string) bool { return asksOtherwise(was.Field(key), now.Field(key)) })
	}
	return !was.IsEmpty() && !now.IsEmpty() && likeness.Relate(was, now).Shape == likeness.Swapped
}

// showsEdit reports whether a text that the edit added or removed is added or
// removed in the result too.
func showsEdit(was, now, before, after plan.Value) bool {
	removed, added := likeness.Unmatched(slices.Collect(was.Scalars()), slices.Collect(now.Scalars()))
	return carries(after, before, plan.List(added...)) || carries(before, after, plan.List(removed...))
}

// readsRenamedLookup reports whether the argument read a data source that is gone,
// and now reads another of that type with the same arguments. The base then has
// the earlier result and today's configuration the new one, with no edit of either.
func (a *attribute) readsRenamedLookup(old *config.Instance) bool {
	for _, was := range old.Argument(a.path).Reads.Of(config.ReadsObject) {
		gone, _ := was.Address.Parse()
		if !gone.Data || a.Plan.State.Object(was.Address) != nil {
			continue
		}
		asked := question(old.Sibling(gone).Arguments().Value)
		for _, now := range a.written.Reads.Of(config.ReadsObject) {
			if fresh, _ := now.Address.Parse(); fresh.Data && fresh.Type == gone.Type && differs(asked, question(a.Now.Instance(fresh).Arguments().Value)) != yes {
				return true
			}
		}
	}
	return false
}
