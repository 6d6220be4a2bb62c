package replan

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	evidence "github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
)

// ProbeDefaults asks today's version of each provider, and the one in earlier, for the
// defaults of the arguments that differ. One that cannot be probed only leaves them unstated.
func (b *Bench) ProbeDefaults(ctx context.Context, c *diagnose.Case, earlier map[string]string) map[evidence.AttributeKey]evidence.ProbedDefaults {
	defaults := map[evidence.AttributeKey]evidence.ProbedDefaults{}
	for _, address := range slices.Sorted(maps.Keys(earlier)) {
		suspects := upgradeSuspects(c.Judgements, address)
		questions := differingPaths(suspects)
		if len(questions) == 0 {
			continue
		}
		today := c.Config().Providers[address]
		b.Progress("Asking %s %s and %s for their defaults", path.Base(address), earlier[address], today)
		var was, now map[string]facts.Resource
		var probes sync.WaitGroup
		probes.Go(func() { was = b.probe(ctx, address, earlier[address], questions) })
		probes.Go(func() { now = b.probe(ctx, address, today, questions) })
		probes.Wait()
		for _, j := range suspects {
			for _, a := range j.Attributes {
				if probed, ok := defaultsAt(was[j.Change.Type], now[j.Change.Type], a.Path); ok {
					defaults[evidence.AttributeKey{Address: j.Change.Address.Canonical(), Path: a.Path.String()}] = probed
				}
			}
		}
	}
	return defaults
}

// upgradeSuspects returns the changes that an upgrade of that provider may have caused.
func upgradeSuspects(judgements []*blame.Judgement, address string) (suspects []*blame.Judgement) {
	for _, j := range judgements {
		mayBeUpgrade := slices.ContainsFunc(j.Candidates, func(c *cause.Cause) bool { return c.ByUpgrade })
		if mayBeUpgrade && !j.Verdict.Requested() && strings.EqualFold(j.Change.Provider, address) {
			suspects = append(suspects, j)
		}
	}
	return suspects
}

// differingPaths returns the paths of the judged attributes, by resource type.
func differingPaths(judgements []*blame.Judgement) map[string][]plan.Path {
	paths := map[string][]plan.Path{}
	for _, j := range judgements {
		for _, a := range j.Attributes {
			paths[j.Change.Type] = append(paths[j.Change.Type], a.Path)
		}
	}
	return paths
}

// probe leaves out the types that it gets no answer for.
func (b *Bench) probe(ctx context.Context, address, version string, questions map[string][]plan.Path) map[string]facts.Resource {
	binary, err := b.ProviderBinary(ctx, address, version)
	if err != nil {
		return nil
	}
	prober, err := provider.Open(ctx, binary, provider.Options{})
	if err != nil {
		return nil
	}
	defer func() { _ = prober.Close() }()
	answers := map[string]facts.Resource{}
	for name, paths := range questions {
		if resource, err := prober.Defaults(ctx, name, paths); err == nil {
			answers[name] = resource
		}
	}
	return answers
}

// defaultsAt returns both defaults of an argument, if both versions gave an answer
// that may be shown. An argument that the earlier version lacks had none.
func defaultsAt(was, now facts.Resource, at plan.Path) (evidence.ProbedDefaults, bool) {
	_, before, _ := was.At(at)
	_, after, found := now.At(at)
	answered := was != nil && found
	undecided := before.DefaultKind == facts.DefaultUndecided || after.DefaultKind == facts.DefaultUndecided
	if !answered || undecided || after.Sensitive {
		return evidence.ProbedDefaults{}, false
	}
	return evidence.ProbedDefaults{Was: before.Default, Now: after.Default}, true
}
