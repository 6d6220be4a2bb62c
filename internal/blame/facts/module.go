package facts

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

// ModuleMove is how a module that is not local differs from the base's.
type ModuleMove struct {
	// Moved is Maybe when nothing pins the module to one version.
	Moved       Answer
	Was, Source config.Source
	// Own means that the policy takes its new versions for requests.
	Own bool
}

func (m ModuleMove) String() string {
	return fmt.Sprintf("The module at %s moved from %s to %s", Place(m.Source.Location), versionOf(m.Was), versionOf(m.Source))
}

// Place names a location in the middle of a sentence, or what stands for it.
func Place(location config.Location) string {
	if location.File == "" {
		return "the configuration"
	}
	return location.String()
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

// asWritten spells a module's source and constraint.
func asWritten(source config.Source) string {
	return secret.WithoutCredentials(source.Address) + " " + source.Constraint
}

// ModuleMove looks at the modules around the object, and those that reads come through.
func (o *Object) ModuleMove(reads config.Reads) (move ModuleMove) {
	loaded := o.Scene.Now.Config
	sources := loaded.SourcesOf(o.Instance.Module.Key())
	for _, read := range reads.Of(config.ReadsModule) {
		sources = append(sources, loaded.SourcesOf(read.Name)...)
	}
	for _, source := range sources {
		was, moved := o.Base.EarlierModule(source)
		if moved {
			return ModuleMove{Moved: Yes, Was: was, Source: source, Own: o.Scene.owns(source)}
		}
		sameVersion := was.Version != "" && was.Version == source.Version
		pinned := sameVersion || exactVersion.MatchString(source.Constraint) || pinnedRef.MatchString(source.Address)
		if o.Base == nil || !pinned {
			move = ModuleMove{Moved: Maybe, Source: source}
		}
	}
	return move
}

func (s *Scene) owns(source config.Source) bool {
	return s.OwnsModule != nil && s.OwnsModule(source.Address)
}

// EarlierModule returns a module that is not local as the base has it, and whether
// that is another than today's. The Base may be nil.
func (b *Base) EarlierModule(now config.Source) (was config.Source, moved bool) {
	differs := func() bool {
		versionsKnown := was.Version != "" && now.Version != ""
		otherVersion := versionsKnown && was.Version != now.Version
		return otherVersion || asWritten(was) != asWritten(now)
	}
	if b != nil && b.Receipt != nil {
		module, known := b.Receipt.Modules[now.Key]
		was = config.Source{Address: module.Source, Constraint: module.Constraint, Version: module.Version}
		return was, known && differs()
	}
	for _, revision := range b.Readable() {
		source, found := sourceIn(cmp.Or(revision.WithItsModules, revision.Config), now.Key)
		if !found {
			continue
		}
		// With today's downloads a revision has today's version, so only the text counts.
		if was = source; revision.WithItsModules == nil {
			was.Version = ""
		}
		if differs() {
			return was, true
		}
	}
	return was, false
}

func sourceIn(version *config.Evaluator, key string) (config.Source, bool) {
	sources := version.Config.SourcesOf(key)
	if at := slices.IndexFunc(sources, func(s config.Source) bool { return s.Key == key }); at >= 0 {
		return sources[at], true
	}
	return config.Source{}, false
}

// ModuleVersion returns the setting that is a module's source and constraint.
func (o *Object) ModuleVersion(source config.Source) *Setting {
	s := o.setting("The module's version", nil)
	s.evaluate = func(version *config.Evaluator) config.Argument {
		written, _ := sourceIn(version, source.Key)
		return config.Argument{Value: plan.String(asWritten(written))}
	}
	s.recall = func(r *receipt.Receipt, _ ...plan.Value) plan.Value {
		return plan.String(r.Modules[source.Key].Source + " " + r.Modules[source.Key].Constraint)
	}
	return s
}

// ModuleMakes tells whether the base's version of a module gave the setting
// something else, so that the new version makes the difference.
func (s *Setting) ModuleMakes() Answer {
	if s.Object.Receipt() != nil {
		return s.Sides(s.Applied(), s.Alone().Value).Explains()
	}
	for _, revision := range s.Object.Base.Readable() {
		if revision.WithItsModules != nil {
			return s.Sides(s.in(revision.WithItsModules).Value, s.Now().Value).Explains()
		}
	}
	return Maybe
}

// MovedIntoDownload reports whether the object's module was the user's own in
// a revision, and is now somebody else's.
func (o *Object) MovedIntoDownload(revision *Revision) bool {
	sources, old := o.Scene.Now.Config.SourcesOf(o.Instance.Module.Key()), o.In(revision.Config)
	if len(sources) == 0 || o.Scene.owns(sources[0]) {
		return false
	}
	return !old.Downloaded() && !old.ModuleAbsent() && !o.Now.ModuleAbsent()
}
