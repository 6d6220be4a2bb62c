// Package upgrade tells what another version of a provider would do to a state.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/report"
)

// Latest stands for a provider's newest release.
const Latest = "latest"

// ErrProviderUnused matches the error of an upgrade of a provider that the configuration does not use.
var ErrProviderUnused = errors.New("the provider is not used")

type unusedError struct{ error }

func (unusedError) Is(target error) bool { return target == ErrProviderUnused }

// Run plans with today's version of a provider and with another, which may
// be Latest. The plan's changes are those that the other version adds.
func Run(ctx context.Context, b *replan.Bench, name, to string) (report.Plan, error) {
	control, result, err := b.Control(ctx, 1)
	if err != nil {
		return report.Plan{}, err
	}
	used := slices.Sorted(maps.Keys(result.Providers))
	address, err := lockfile.Resolve(name, used)
	if err != nil {
		if !slices.ContainsFunc(used, func(address string) bool { return strings.EqualFold(path.Base(address), path.Base(name)) }) {
			err = unusedError{err}
		}
		return report.Plan{}, err
	}
	if to == Latest {
		releases, err := b.Releases(ctx, address)
		if err != nil {
			return report.Plan{}, err
		}
		to = releases[len(releases)-1]
	}
	upgrade := &report.Upgrade{Provider: path.Base(address), From: result.Providers[address], To: to}
	upgraded := control
	if to != upgrade.From {
		in, _, err := b.RunVersion(ctx, address, to, 0)
		if failure, ok := errors.AsType[*scratch.Failure](err); ok && failure.Kind == scratch.Rejected {
			return rejected(control, upgrade, failure), nil
		}
		if err != nil {
			return report.Plan{}, fmt.Errorf("%s %s gave no plan: %s\n%s", upgrade.Provider, to, control.Secrets.RedactMessage(err.Error()), stepAfter(err))
		}
		if upgraded, err = judgeUpgraded(ctx, b, control, in, address, upgrade); err != nil {
			return report.Plan{}, err
		}
	}
	return compare(control, upgraded, upgrade), ctx.Err()
}

func stepAfter(err error) string {
	if failure, ok := errors.AsType[*scratch.Failure](err); ok && failure.Kind == scratch.CannotInstall {
		return "Check that your registry or mirror offers this version, or ask for latest."
	}
	return "Today's version plans, so try another version, or again if the error is a passing one."
}

// judgeUpgraded judges the other version's plan against today's files and plan.
func judgeUpgraded(ctx context.Context, b *replan.Bench, control *diagnose.Case, in *input.Input, address string, upgrade *report.Upgrade) (*diagnose.Case, error) {
	lock, _ := control.Config().Files.ReadFile(lockfile.Name) // There need not be one.
	upgraded, err := control.Variant(ctx, in, map[string][]byte{lockfile.Name: lockfile.Pin(lock, address, upgrade.To)}, control.Today())
	if err != nil {
		return nil, err
	}
	return upgraded.WithProof(diagnose.Proof{
		Base: upgraded.Evidence.Base, Trials: facts.Trials{Tried: true, BaseProviders: control.Plan},
		Defaults: b.ProbeDefaults(ctx, upgraded, map[string]string{address: upgrade.From}),
	}), nil
}

func rejected(control *diagnose.Case, upgrade *report.Upgrade, failure *scratch.Failure) report.Plan {
	for _, d := range failure.Diagnostics {
		rejection := report.Rejection{Message: control.Secrets.RedactMessage(strings.TrimSuffix(d.Summary+": "+strings.Join(strings.Fields(d.Detail), " "), ": "))}
		if d.File != "" {
			rejection.Location = &report.Location{File: d.File, Line: d.Line}
		}
		// Each instance of a block raises the same error.
		if !slices.ContainsFunc(upgrade.Rejections, func(r report.Rejection) bool {
			return r.Message == rejection.Message && r.Location.String() == rejection.Location.String()
		}) {
			upgrade.Rejections = append(upgrade.Rejections, rejection)
		}
	}
	today := publish.For(control).Report()
	return report.Plan{
		Name: upgrade.Provider + " " + upgrade.To, Engine: today.Engine, Dir: today.Dir, Upgrade: upgrade,
		Notes: []string{"That version made no plan, so what it would change is not known. Mend the errors and run this again."},
	}
}
