package fix

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/textfile"
)

// rollBack proposes the base's version of the provider, if that has moved. The
// edits are the same whatever the targets, so that several problems can share them.
func (s *Situation) rollBack(targets []Target) []*Candidate {
	change := targets[0].Change
	address := strings.ToLower(change.Provider)
	move := s.Object(change).ProviderMove()
	if move.Moved != facts.Yes || !s.hasSources() {
		return nil
	}
	was := move.From
	raw, _ := s.Now.Config.Files.ReadFile(lockfile.Name)
	lock := textfile.Decode(raw)
	start, end, found := lockfile.Block(lock, address)
	if !found || change.Before.IsNull() || change.After.IsNull() {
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
		Caveat:  "Run init afterwards, without -upgrade, which would undo it. Then look for a version that is mended:",
		Edits: append(s.admit(address, was, why),
			Edit{File: lockfile.Name, Start: start, End: end, Text: commentLine(why) + "\n" + block}),
		Provider: address, Version: was, GoesBack: true,
	}}
}

// earlierModule proposes the base's version of a module that has moved.
func (s *Situation) earlierModule(targets []Target) []*Candidate {
	t := targets[0]
	o := s.Object(t.Change)
	if t.Reason().Owner != cause.Module {
		return nil
	}
	move := o.ModuleMove(o.Now.Reads())
	if move.Moved != facts.Yes || move.Source.Key == "" {
		return nil
	}
	parent, name := "", move.Source.Key
	if at := strings.LastIndex(name, "."); at >= 0 {
		parent, name = name[:at], name[at+1:]
	}
	call := s.Now.Config.Module(parent).Calls[name]
	argument, earlier := "version", cmp.Or(move.Was.Version, move.Was.Constraint)
	if secret.WithoutCredentials(move.Was.Address) != secret.WithoutCredentials(move.Source.Address) {
		argument, earlier = "source", move.Was.Address
	}
	expr, hasCredentials := call.Arguments[argument], secret.WithoutCredentials(move.Source.Address) != move.Source.Address
	if expr == nil || earlier == "" || hasCredentials || !slices.Contains(s.Now.Config.OwnFiles(), expr.File) {
		return nil
	}
	c := &Candidate{
		Summary: fmt.Sprintf("keep %s at its earlier %s", plan.CallAddress(move.Source.Key), argument), GoesBack: true,
		Caveat: "It gives up all that the new version brings. Run init afterwards:",
	}
	return []*Candidate{c.attempt(setLiteral(*expr, plan.String(secret.WithoutCredentials(earlier)), "Held: the next version plans changes that nobody asked for (planblame)"))}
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
