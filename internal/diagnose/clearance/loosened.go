package clearance

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// PolicyEdit is a pending edit of the repository's policy.
type PolicyEdit struct {
	File string
	// Passes holds the changes that only this edit lets through.
	Passes []plan.Address
}

// PolicyEdit holds the repository's policy against the base's, and returns nil if they agree.
func (g *Clearance) PolicyEdit() *PolicyEdit {
	c := g.c
	base := c.Baseline
	if base != nil && len(base.Versions) == 0 {
		base = c.BaseWithoutReceipt()
	}
	if base == nil || base.Oldest().Files == nil {
		return nil
	}
	names := policyNames(c, base)
	oldName, was := firstFile(base.Oldest().Files, names)
	name, now := firstFile(c.Config().Files, names)
	if textfile.Same(was, now) {
		return nil
	}
	// A policy that could not be read passed nothing, so the default stands in for it.
	earlier := c.Gate
	policy, err := gate.ParsePolicy(oldName, textfile.Decode(was))
	if earlier.Policy = policy; err != nil {
		earlier.Policy = gate.Policy{}
	}
	earlier.Policy.FailOn = cmp.Or(c.Options.FailOn, earlier.Policy.FailOn)
	return &PolicyEdit{File: cmp.Or(name, oldName), Passes: g.passedOnlyToday(earlier, paths.Resolve(c.Dir, oldName))}
}

// policyNames lists where the policy may be, nearest first, as seen from the configuration's folder.
func policyNames(c *diagnose.Case, base *baseline.Baseline) []string {
	if c.Options.Policy != "" {
		return []string{paths.Name(c.Dir, c.PolicyFile)}
	}
	names := []string{gate.PolicyFile}
	if c.Checkout == nil {
		return names
	}
	for dir := c.Checkout.Dir; dir != "."; dir = path.Dir(dir) {
		names = append(names, path.Join("..", names[len(names)-1]))
	}
	if base.Kind == baseline.FromFolder && c.PolicyFile == "" {
		// What lies around --base-dir need not be the repository.
		return slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) })
	}
	return names
}

func firstFile(files config.Files, names []string) (name string, content []byte) {
	for _, name := range names {
		if content, err := files.ReadFile(name); err == nil {
			return name, content
		}
	}
	return "", nil
}

// passedOnlyToday lists the changes that pass, and that the gate of an earlier policy file blocks.
func (g *Clearance) passedOnlyToday(earlier gate.Gate, file string) (addresses []plan.Address) {
	then := g
	if own := g.c.Gate.Policy; len(own.OwnModules)+len(own.BuildOutputs) > 0 {
		then = Of(g.c.UnderPolicy(earlier, file))
	}
	for i, j := range g.c.Judgements {
		if !g.Decide(j).Blocked && earlier.Decide(then.Change(then.c.Judgements[i])).Blocked {
			addresses = append(addresses, j.Change.Address)
		}
	}
	return addresses
}
