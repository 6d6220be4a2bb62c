package replan

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/cause"
	evidence "github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
)

// ProbeDefaults asks both versions of a provider for the defaults in question.
// A provider that cannot be probed only leaves them unstated.
func (b *Bench) ProbeDefaults(ctx context.Context, c *diagnose.Case, versions map[string]string) map[evidence.AttributeKey]evidence.ProbedDefaults {
	defaults := map[evidence.AttributeKey]evidence.ProbedDefaults{}
	for _, j := range c.Judgements {
		address := strings.ToLower(j.Change.Provider)
		if versions[address] == "" || j.Verdict.Requested() || !slices.ContainsFunc(j.Candidates, func(c *cause.Cause) bool { return c.ByUpgrade }) {
			continue
		}
		was, okWas := b.probe(ctx, address, versions[address], j.Change.Type)
		now, okNow := b.probe(ctx, address, c.Config().Providers[address], j.Change.Type)
		for _, a := range j.Attributes {
			_, before, _ := was.At(a.Path)
			if _, after, found := now.At(a.Path); okWas && okNow && found && !after.Sensitive && after.DefaultKind != facts.DefaultUndecided && before.DefaultKind != facts.DefaultUndecided {
				defaults[evidence.AttributeKey{Address: j.Change.Address.Canonical(), Path: a.Path.String()}] = evidence.ProbedDefaults{Was: before.Default, Now: after.Default}
			}
		}
	}
	return defaults
}

func (b *Bench) probe(ctx context.Context, address, version, resourceType string) (facts.Resource, bool) {
	key := address + " " + version + " " + resourceType
	if known, asked := b.probed[key]; asked {
		return known, known != nil
	}
	b.probed[key] = nil
	b.Progress("Probing %s in %s %s", resourceType, path.Base(address), version)
	binary, err := b.ProviderBinary(ctx, address, version)
	if err != nil {
		return nil, false
	}
	prober, err := provider.Open(ctx, binary, provider.Options{})
	if err != nil {
		return nil, false
	}
	defer func() { _ = prober.Close() }()
	probed, err := prober.Probe(ctx, resourceType)
	b.probed[key] = probed.Resources[resourceType]
	return b.probed[key], err == nil
}
