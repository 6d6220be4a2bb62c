package blame

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// indirectEdit looks for an edit outside the argument that makes its
// difference: in lifecycle, or in the provider's block.
func (a *attribute) indirectEdit(old *config.Instance) edit {
	if old.Presence == config.Absent || old.Block == nil || a.now.Block == nil {
		return edit{}
	}
	if old.Ignores(a.Path) && !a.now.Ignores(a.Path) {
		e := edit{state: edited, sentence: fmt.Sprintf("%s was taken out of ignore_changes.", a.Path), location: a.now.Location, removed: true}
		if list := a.now.Block.IgnoreChanges(); list != nil {
			e.location, e.removed = list.Location(), false
		}
		return e
	}
	if a.configured != no {
		return edit{}
	}
	return a.providerEdit(old)
}

// providerEdit matches an unset attribute with a provider setting of the same
// name, such as region or one of the default tags.
func (a *attribute) providerEdit(old *config.Instance) edit {
	was, _ := old.Provider()
	now, block := a.now.Provider()
	location := a.now.Location
	if block != nil {
		location = block.Location
	}
	name := a.Path.LastName()
	from, to := settingNamed(was.Value, name), settingNamed(now.Value, name)
	switch s := (sides{from, to, a.before, a.after}); {
	case differs(from, to) == no:
		if !to.IsNull() && likeness.Fits(to, a.after) {
			if unknown := a.unknownPast(now.Reads, func() []config.Definition { return nil }); unknown.state == unsure {
				return unknown
			}
		}
		return edit{}
	case s.explains() == yes && likeness.Fits(from, a.before) && likeness.Fits(to, a.after) && (!to.IsNull() || a.after.IsNull()):
		return edit{state: edited, location: location, sentence: fmt.Sprintf("%s was edited in the provider's block, and %s follows it.", name, a.Path)}
	case from.Has(plan.KindUnknown) && to.Has(plan.KindUnknown):
		return edit{}
	}
	return doubt(stepProve, "The provider's %s was edited, and %s may follow it.", name, a.Path).at(location)
}

// settingNamed finds a setting at any depth of a provider's block.
func settingNamed(settings plan.Value, name string) plan.Value {
	if slices.Contains(settings.Keys(), name) {
		return settings.Field(name)
	}
	for _, item := range settings.Items() {
		if value := settingNamed(item, name); !value.IsNull() {
			return value
		}
	}
	return plan.Value{}
}

// sideEffectOfSibling doubts an unset attribute that the provider may derive
// from another argument that was edited, or from a file that one names.
func (a *attribute) sideEffectOfSibling() edit {
	derived := a.configured == no && !a.after.IsZero() && a.refreshMoved != yes && !a.isNewToState() && a.providerMove().moved != yes
	if !derived {
		return edit{state: unedited}
	}
	for _, revision := range a.revisions() {
		old := a.was(revision.Config)
		if old.Presence == config.Absent {
			continue
		}
		if file, _ := a.editedFileAmong(a.now.Arguments().Value, revision); file != "" {
			return doubt(stepProve, "%s was edited, and the provider may compute %s from it.", file, a.Path).at(config.Location{File: file, Line: 1})
		}
		// A plain value does not come from a sibling unless the provider computes it.
		if a.shape() == likeness.Pending && differs(old.Arguments().Value, a.now.Arguments().Value) == yes {
			return doubt(stepProve, "Other arguments of the block were edited, and the provider may compute %s from them.", a.Path)
		}
	}
	return edit{state: unedited}
}

// editedFileAmong returns a file or folder that one of the values names, and
// whose content differs from the revision's.
func (j *judge) editedFileAmong(values plan.Value, revision *Revision) (file string, certain bool) {
	for value := range values.Scalars() {
		if edited, sure := j.Now.EditedFile(revision.Config, value.Text()); edited != "" && (j.Base.Untracked == nil || !j.Base.Untracked(edited)) {
			if file, certain = edited, sure; certain {
				break
			}
		}
	}
	return file, certain
}

// destination matches the settings of a provider that say where its objects are.
var destination = regexp.MustCompile(`region|zone|location|project|subscription|tenant|account|profile|assume_role|host|endpoint|address|namespace|organization|owner`)

// redirected doubts what a read shows when an edit has pointed the provider elsewhere.
func (s *subject) redirected(consequence string, otherwise Cause) *Finding {
	now, block := s.now.Provider()
	for _, revision := range s.revisions() {
		old := s.was(revision.Config)
		was, _ := old.Provider()
		for _, name := range plan.UnionKeys(was.Value, now.Value) {
			if old.Presence != config.Absent && block != nil && destination.MatchString(name) && differs(was.Value.Field(name), now.Value.Field(name)) == yes {
				sentence := fmt.Sprintf("The provider of %s has another %s than in the base, %s.", s.address, name, consequence)
				return undecided(OnBase, sentence, stepReview, ConfigEdit, otherwise).at(block.Location)
			}
		}
	}
	return nil
}
