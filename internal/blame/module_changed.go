package blame

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

// moduleMove is how a module that is not local differs from the base's.
type moduleMove struct {
	// moved is maybe when nothing pins the module to one version.
	moved    answer
	source   config.Source
	from, to string
}

var (
	exactVersion = regexp.MustCompile(`^\s*=?\s*v?\d[^,\s]*\s*$`)
	pinnedRef    = regexp.MustCompile(`[?&]ref=([^&]*\d[^&]*)`)
)

// versionOf names a module's version without showing its source, which may hold a token.
func versionOf(source config.Source) string {
	if ref := pinnedRef.FindStringSubmatch(source.Address); ref != nil {
		return ref[1]
	}
	return cmp.Or(source.Version, source.Constraint, "another source")
}

func (a *attribute) moduleMove() moduleMove { return a.moduleMoveOf(a.written.Reads) }

// moduleMoveOf looks at the modules around the object, and those that reads come through.
func (s *subject) moduleMoveOf(reads config.Reads) (move moduleMove) {
	sources := s.Now.Config.SourcesOf(s.instance.Module.Key())
	for _, read := range reads.Of(config.ReadsModule) {
		sources = append(sources, s.Now.Config.SourcesOf(read.Name)...)
	}
	for _, source := range sources {
		was, known := s.appliedSource(source)
		// With today's downloads a revision has today's version, so only the text counts.
		if known && (secret.WithoutCredentials(was.Address) != secret.WithoutCredentials(source.Address) || was.Constraint != source.Constraint ||
			was.Version != "" && source.Version != "" && was.Version != source.Version) {
			return moduleMove{moved: yes, source: source, from: versionOf(was), to: versionOf(source)}
		}
		pinned := exactVersion.MatchString(source.Constraint) || pinnedRef.MatchString(source.Address) || was.Version != "" && was.Version == source.Version
		if s.Base == nil || !pinned {
			move = moduleMove{moved: maybe, source: source}
		}
	}
	return move
}

// appliedSource returns the module as the base has it, preferring a base in
// which it differs.
func (j *judge) appliedSource(now config.Source) (was config.Source, known bool) {
	if j.receipt() != nil {
		module, known := j.receipt().Modules[now.Key]
		return config.Source{Address: module.Source, Constraint: module.Constraint, Version: module.Version}, known
	}
	for _, revision := range j.revisions() {
		sources := cmp.Or(revision.WithItsModules, revision.Config).Config.SourcesOf(now.Key)
		if at := slices.IndexFunc(sources, func(s config.Source) bool { return s.Key == now.Key }); at >= 0 {
			if was, known = sources[at], true; revision.WithItsModules == nil {
				was.Version = ""
			}
			if was.Address != now.Address || was.Constraint != now.Constraint {
				break
			}
		}
	}
	return was, known
}

// moduleSends reports whether the old module sent something else for this argument.
func (a *attribute) moduleSends() answer {
	if a.receipt() != nil {
		return a.sidesWith(a.recalled(a.written.Value)).explains()
	}
	for _, revision := range a.revisions() {
		if revision.WithItsModules != nil {
			return a.sidesWith(a.was(revision.WithItsModules).Argument(a.path).Value).explains()
		}
	}
	return maybe
}

func weighModuleChanged(a *attribute) weight {
	if a.refreshMoved == yes || a.shape() == likeness.Pending && a.configured != yes {
		return ruledOut
	}
	if a.now.Block == nil && a.Base == nil {
		// A new block or flag inside a module is what its upgrades look like.
		inModule := a.address == "" || len(a.instance.Module) > 0
		return when(inModule && !a.relation.Alike(), max(remote, when(a.shape() == likeness.Gained && a.after.Kind() == plan.KindList && !a.after.Items()[0].IsScalar(), plausible)))
	}
	if a.edit.swappedModule {
		return shown
	}
	move := a.moduleMove()
	if move.moved != yes {
		return when(move.moved == maybe, max(possible, when(a.Base == nil, likely)))
	}
	return [...]weight{no: ruledOut, maybe: probable, yes: shown}[a.moduleSends()]
}

func explainModuleChanged(a *attribute) string {
	move := a.moduleMove()
	if move.moved != yes {
		return fmt.Sprintf("Nothing was edited, and the module at %s is not pinned to one version.", lowerPlace(move.source.Location))
	}
	return fmt.Sprintf("%s, and for the same inputs it sends another %s.", move, a.Path)
}

func (m moduleMove) String() string {
	return fmt.Sprintf("The module at %s moved from %s to %s", lowerPlace(m.source.Location), m.from, m.to)
}

func (j *judge) owns(move moduleMove) bool {
	return move.moved == yes && j.OwnsModule != nil && j.OwnsModule(move.source.Address)
}

// ownModuleChanged takes a new version of the user's own module for an edit,
// where it is certain that the module is what makes the difference.
func (a *attribute) ownModuleChanged() *Finding {
	if a.edit.state != unedited || !a.owns(a.moduleMove()) || a.refreshMoved == yes {
		return nil
	}
	move := a.moduleMove()
	switch sends := a.moduleSends(); {
	case sends == no:
		return nil
	case sends == yes && !a.maySpellOutDefault() && (a.configured == yes || a.holdRemoval().state == edited), a.goneWithBaseConfig():
		return found(Requested, ModuleChanged, OnBase, explainModuleChanged(a)+" The policy names it as your own.").at(move.source.Location)
	}
	return undecided(OnBase, move.String()+", and it is not certain what the old version sent.", stepProve, ModuleChanged, a.unasked().Cause).at(move.source.Location)
}

func (s *subject) moduleChangedPresence(move moduleMove, planned config.Presence) *Finding {
	verb := map[config.Presence]string{config.Present: "has", config.Absent: "no longer has"}[planned]
	f := found(Unrequested, ModuleChanged, OnBase, fmt.Sprintf("%s, and the new version %s this object.", move, verb)).at(move.source.Location)
	if !s.owns(move) {
		return f
	}
	confirmed := s.receipt() != nil && s.receiptAgrees(planned) || s.Trials != nil && s.Trials.BaseConfig != nil && !s.persistsIn(s.Trials.BaseConfig)
	for _, revision := range s.revisions() {
		confirmed = confirmed || revision.WithItsModules != nil && s.was(revision.WithItsModules).Presence == opposite(planned)
	}
	if f.Verdict = Requested; !confirmed {
		f.Verdict, f.NextStep = Unknown, stepProve
	}
	return f
}

const swappedSentence = "A local module was swapped for a downloaded one, so this may be that module's doing."

// movedIntoDownload reports whether the object's module was the user's own in
// the base, and is now somebody else's.
func (s *subject) movedIntoDownload(old *config.Instance) bool {
	sources := s.Now.Config.SourcesOf(s.instance.Module.Key())
	return len(sources) > 0 && !old.Downloaded() && !old.ModuleAbsent() && !s.now.ModuleAbsent() && (s.OwnsModule == nil || !s.OwnsModule(sources[0].Address))
}

// AppliedSource returns a module that is not local as the base has it.
func (e Evidence) AppliedSource(now config.Source) (was config.Source, known bool) {
	return (&judge{Evidence: e}).appliedSource(now)
}
