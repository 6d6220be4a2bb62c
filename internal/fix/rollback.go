package fix

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// rollBack proposes the base's version of the provider, if that has moved. The
// edits are the same whatever the targets, so that several problems can share them.
func (s *Situation) rollBack(targets []Target) []*Candidate {
	change := targets[0].Change
	address := strings.ToLower(change.Provider)
	was := s.BaseProviders[address]
	raw, _ := s.Now.Config.Files.ReadFile(lockfile.Name)
	lock := textfile.Decode(raw)
	start, end, found := lockfile.Block(lock, address)
	if was == "" || !found || change.Before.IsNull() || change.After.IsNull() {
		return nil
	}
	now := s.Now.Config.Providers[address]
	block := fmt.Sprintf("provider %q {\n  version = %q\n}", address, was)
	baseLock := textfile.Decode(s.BaseLock)
	if versions, _ := lockfile.Parse(baseLock); versions[address] == was {
		from, to, _ := lockfile.Block(baseLock, address)
		block = string(baseLock[from:to])
	}
	why := fmt.Sprintf("Held at %s: %s plans changes that nobody asked for (planblame)", was, now)
	return []*Candidate{{
		Summary: fmt.Sprintf("go back to %s %s", path.Base(address), was),
		Caveat:  "Run `init` afterwards. `init -upgrade` undoes it; `planblame bisect` finds a version that is mended.",
		Edits: append(s.admit(address, was, why),
			Edit{File: lockfile.Name, Start: start, End: end, Text: commentLine(why) + "\n" + block}),
		Provider: address, Version: was,
	}}
}

// admit replaces each constraint of the user's that rules the version out.
func (s *Situation) admit(address, wanted, why string) (edits []Edit) {
	parsed, err := version.NewVersion(wanted)
	if err != nil {
		return nil
	}
	own := s.Now.Config.OwnFiles()
	s.eachModule("", func(module *config.Module) {
		for _, name := range slices.Sorted(maps.Keys(module.Constraints)) {
			entry := module.Constraints[name]
			source, constraint := "hashicorp/"+name, entry.Expression
			if given := field(entry.Expression, "source"); given != nil {
				source = strings.ToLower(config.Literal(given))
			}
			if given := field(entry.Expression, "version"); given != nil {
				constraint = given
			}
			allowed, err := version.NewConstraint(config.Literal(constraint))
			if err == nil && !allowed.Check(parsed) && strings.HasSuffix("/"+address, "/"+source) && slices.Contains(own, entry.File) {
				more, _ := setLiteral(config.Expr{Expression: constraint, File: entry.File}, plan.String(wanted), why)
				edits = append(edits, more...)
			}
		}
	})
	return edits
}

func (s *Situation) eachModule(key string, visit func(*config.Module)) {
	if module := s.Now.Config.Module(key); module != nil {
		visit(module)
		for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
			s.eachModule(strings.TrimPrefix(key+"."+name, "."), visit)
		}
	}
}
