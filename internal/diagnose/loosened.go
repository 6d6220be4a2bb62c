package diagnose

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/textfile"
)

// reviewPolicy holds the repository's policy against the base's. A pending edit
// that lets nothing through gets only a note.
func (c *Case) reviewPolicy() (*report.Loosening, []string) {
	base := c.Baseline
	if base != nil && len(base.Versions) == 0 {
		base = c.baseWithoutReceipt()
	}
	if base == nil || base.Oldest().Files == nil {
		return nil, nil
	}
	names := c.policyNames(base)
	oldName, was := firstFile(base.Oldest().Files, names)
	name, now := firstFile(c.Config().Files, names)
	if textfile.Same(was, now) {
		return nil, nil
	}
	name = cmp.Or(name, oldName)
	// A policy that could not be read passed nothing, so the default stands in for it.
	earlier := c.Gate
	policy, err := gate.ParsePolicy(oldName, textfile.Decode(was))
	if earlier.Policy = policy; err != nil {
		earlier.Policy = gate.Policy{}
	}
	earlier.Policy.FailOn = cmp.Or(c.session.FailOn, earlier.Policy.FailOn)
	notes := []string{fmt.Sprintf("The policy %s differs from the base's. Review that edit too: it decides what is blocked.", name)}
	if passed := c.passedOnlyToday(earlier, paths.Resolve(c.Dir, oldName)); len(passed) > 0 {
		return &report.Loosening{File: name, Addresses: passed}, notes
	}
	return nil, notes
}

// policyNames lists where the policy may be, nearest first, as seen from the configuration's folder.
func (c *Case) policyNames(base *baseline.Baseline) []string {
	if c.session.Policy != "" {
		return []string{paths.Name(c.Dir, c.policyFile)}
	}
	names := []string{gate.PolicyFile}
	if c.Checkout == nil {
		return names
	}
	for dir := c.Checkout.Dir; dir != "."; dir = path.Dir(dir) {
		names = append(names, path.Join("..", names[len(names)-1]))
	}
	if base.Kind == baseline.FromFolder && c.policyFile == "" {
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
func (c *Case) passedOnlyToday(earlier gate.Gate, file string) (addresses []string) {
	then := *c
	if own := c.Gate.Policy; len(own.OwnModules)+len(own.BuildOutputs) > 0 {
		then.Evidence.OwnsModule, then.Evidence.IsBuildOutput = earlier.OwnsModule, c.buildOutputs(earlier, file)
		then.Judge()
	}
	for i, j := range c.Judgements {
		if !c.Gate.Decide(c.gated(j)).Blocked && earlier.Decide(then.gated(then.Judgements[i])).Blocked {
			addresses = append(addresses, string(j.Change.Address))
		}
	}
	return addresses
}
