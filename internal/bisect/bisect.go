// Package bisect finds the provider versions that brought and fixed a change.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/report"
)

// Options hold what the user knows already. Each may be empty.
type Options struct {
	// Good defaults to the base's version, and Bad to today's.
	Good, Bad string
}

// attempt is what one version gave: a plan, or the reason for none.
type attempt struct {
	in     *input.Input
	result *scratch.Result
	failed string
}

// bisection is one search.
type bisection struct {
	*replan.Bench
	control           *diagnose.Case
	target            plan.Address
	provider, current string
	available         []string
	attempts          map[string]attempt
	// budget is the most plans that the search takes, as far as is known.
	budget  int
	symptom *symptom
}

// usualBudget is the budget for a thousand versions, before they are listed.
const usualBudget = 24

// Run finds the provider versions that make the change of one object.
func Run(ctx context.Context, b *replan.Bench, target plan.Address, options Options) (report.Bisection, error) {
	control, result, err := b.Control(ctx, usualBudget)
	if err != nil {
		return report.Bisection{}, err
	}
	s := &bisection{Bench: b, control: control, target: target.Canonical()}
	if s.provider, err = s.findProvider(result); err != nil {
		return report.Bisection{}, err
	}
	if s.available, err = b.Releases(ctx, s.provider); err != nil {
		return report.Bisection{}, err
	}
	s.current = result.Providers[s.provider]
	s.attempts = map[string]attempt{s.current: {in: control.Input, result: result}}
	s.budget = 1 + 2*(1+bits.Len(uint(len(s.available))))

	base := replan.BaseProviders(control)[s.provider]
	bad, err := s.findBad(ctx, options.Bad, base)
	if err != nil {
		return report.Bisection{}, err
	}
	good := cmp.Or(options.Good, base)
	if options.Good == "" && bad != s.current {
		good = s.current
	}
	finding, err := halve(s.available, good, bad, func(version string) (behaviour, error) { return s.try(ctx, version) })
	if err != nil {
		return report.Bisection{}, err
	}
	return s.outcome(finding, options.Good), nil
}

// findProvider returns the address of the target's provider.
func (s *bisection) findProvider(today *scratch.Result) (string, error) {
	address, locked := "", today.Providers
	unchanged := slices.ContainsFunc(s.control.Plan.Unchanged, s.target.Names)
	if unchanged || protected(s.target, today.Diagnostics) != "" {
		address = planjson.StateProviders(s.State())[s.target.Block()]
	}
	for _, change := range s.control.Plan.Changes {
		if s.target.Names(change.Address) {
			address = strings.ToLower(change.Provider)
		}
	}
	if address == "" {
		return "", fmt.Errorf("%s is no resource in the plan or the state; `planblame explain --run` lists the addresses that change", s.target)
	}
	if address = lockfile.Counterpart(address, locked); locked[address] == "" {
		return "", fmt.Errorf("the provider of %s, %s, has no locked version, so no other can be tried; `planblame explain --run` names the cause", s.target, address)
	}
	return address, nil
}

// findBad returns a version that changes the target, and notes that change. If
// today's does not, it tries the few that are likeliest to.
func (s *bisection) findBad(ctx context.Context, given, base string) (string, error) {
	candidates := []string{given}
	if given == "" {
		at, found := slices.BinarySearchFunc(s.available, s.current, compareVersions)
		next, last := at, len(s.available)-1
		if found {
			next++
		}
		candidates = []string{s.current, cmp.Or(base, s.current), s.available[min(next, last)], s.available[max(at-1, 0)], s.available[last]}
	}
	var tried []string
	for _, candidate := range candidates {
		if slices.Contains(tried, candidate) {
			continue
		}
		if tried = append(tried, candidate); candidate != s.current {
			s.budget++
		}
		var err error
		if s.symptom, err = s.symptomWith(ctx, candidate); s.symptom != nil || err != nil {
			return candidate, err
		}
	}
	if failed := s.attempts[given].failed; failed != "" {
		return "", fmt.Errorf("--bad %s cannot be tried: %s\nName another version", given, failed)
	}
	tried = slices.DeleteFunc(tried, func(version string) bool { return s.attempts[version].failed != "" })
	slices.SortFunc(tried, compareVersions)
	return "", fmt.Errorf("%s does not change with %s %s, so there is nothing to bisect.\nName a version that changes it with --bad",
		s.target, path.Base(s.provider), strings.Join(tried, ", "))
}

func (s *bisection) symptomWith(ctx context.Context, version string) (*symptom, error) {
	a, err := s.attempt(ctx, version)
	if err != nil || a.failed != "" {
		return nil, err
	}
	judgements := s.control.Judgements
	if version != s.current {
		other, err := s.control.Variant(ctx, a.in, nil, s.control.Today())
		if err != nil {
			return nil, err
		}
		judgements = other.Judgements
	}
	return findSymptom(s.target, judgements, a.result.Diagnostics), nil
}

// attempt plans with a version, once.
func (s *bisection) attempt(ctx context.Context, version string) (a attempt, err error) {
	if known, tried := s.attempts[version]; tried {
		return known, nil
	}
	a.in, a.result, err = s.RunVersion(ctx, s.provider, version, max(s.budget-len(s.attempts)-1, 0))
	if failure, ok := errors.AsType[*scratch.Failure](err); ok {
		a.failed, err = string(failure.Kind), nil
		if len(failure.Diagnostics) > 0 {
			a.failed += " (" + s.control.Secrets.RedactMessage(failure.Diagnostics[0].Summary) + ")"
		}
		s.Progress("Skipping %s: %s", version, failure.Kind)
		// A skipped version costs itself and a look at each side.
		s.budget += 3
	}
	s.attempts[version] = a
	return a, err
}

func (s *bisection) try(ctx context.Context, version string) (behaviour, error) {
	a, err := s.attempt(ctx, version)
	if err != nil || a.failed != "" {
		return isSkipped, err
	}
	change := a.in.Plan.ChangeOf(s.symptom.address)
	switch {
	case s.symptom.shownBy(change), change == nil && protected(s.symptom.address, a.result.Diagnostics) != "":
		return isBad, nil
	case change == nil && a.in.Failure != "" && !slices.Contains(a.in.Plan.Unchanged, s.symptom.address):
		s.attempts[version] = attempt{failed: "prevent_destroy stopped the plan before it came to this object"}
		return isSkipped, nil
	}
	return isGood, nil
}

// compareVersions orders versions that are known to parse.
func compareVersions(a, b string) int {
	return version.Must(version.NewVersion(a)).Compare(version.Must(version.NewVersion(b)))
}
