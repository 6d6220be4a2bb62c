// Package prove settles verdicts by planning what was last applied: --prove.
package prove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/clearance"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// WouldTellMore reports whether an experiment could tell more about any change.
func WouldTellMore(c *diagnose.Case) bool {
	return slices.ContainsFunc(c.Judgements, func(j *blame.Judgement) bool { return !j.Verdict.Requested() })
}

// WouldUnblock reports whether an experiment could settle a change that is blocked.
func WouldUnblock(c *diagnose.Case) bool {
	cleared := clearance.Of(c)
	return slices.ContainsFunc(c.Judgements, func(j *blame.Judgement) bool { return j.Step == verdict.Prove && cleared.Decide(j).Blocked })
}

// baseToProve returns the base that the first provable change rests on. After a
// partial apply, objects have different ones.
func baseToProve(c *diagnose.Case) *facts.Base {
	for _, j := range c.Judgements {
		if j.Step == verdict.Prove && j.Root == "" {
			return c.Facts(j.Change).Base
		}
	}
	return c.Evidence.Base
}

// Run plans the base configuration and the base's providers, as far as they differ
// from today's. An experiment that fails leaves only a note.
func Run(ctx context.Context, b *replan.Bench, c *diagnose.Case) (proof diagnose.Proof) {
	base := baseToProve(c)
	if base == nil {
		return diagnose.Proof{Notes: []string{"--prove had no base to plan. Give --base or --base-dir."}}
	}
	trial := func(experiment scratch.Experiment, left int) *plan.Plan {
		planned, err := wholePlan(ctx, b, experiment, left)
		if err != nil {
			proof.Notes = append(proof.Notes, fmt.Sprintf("The experiment with %s failed, so it settles nothing: %s", experiment.Label, strings.Join(strings.Fields(err.Error()), " ")))
		}
		return planned
	}
	revision := revisionToPlan(base)
	edits, versions := baseFiles(c, revision), replan.BaseProviders(c)
	control := c.Plan
	if !c.Scratch {
		if control = trial(scratch.Experiment{Label: "the configuration as it is"}, 2); control == nil {
			return proof
		}
		if !samePlan(c, control) {
			return diagnose.Proof{Notes: []string{"--prove was not used: planned again, the configuration gives other changes. Plan again, or pass the plan's flags after --."}}
		}
	}
	proof.Base, proof.Trials = base, facts.Trials{Tried: true, Of: revision}
	if edits != nil && len(edits) == 0 {
		proof.Trials.BaseConfig = control
	} else if edits != nil {
		// Today's versions are named, since the base's constraints may rule them out.
		experiment := scratch.Experiment{Label: "the base configuration", Files: edits, Providers: movedTo(c, versions)}
		proof.Trials.BaseConfig = trial(experiment, min(len(versions), 1))
	}
	if len(versions) > 0 {
		proof.Trials.BaseProviders = trial(scratch.Experiment{Label: "the base's provider versions", Providers: versions}, 0)
		proof.Defaults = b.ProbeDefaults(ctx, c, versions)
	}
	return proof
}

func wholePlan(ctx context.Context, b *replan.Bench, experiment scratch.Experiment, left int) (*plan.Plan, error) {
	in, _, err := b.Run(ctx, experiment, left)
	if err != nil {
		return nil, err
	}
	if in.Failure != "" && !in.Plan.Errored {
		// An older engine leaves out the very change that stopped the plan.
		return nil, errors.New(in.Failure)
	}
	return in.Plan, nil
}

// samePlan reports whether the control has every change that is in question.
func samePlan(c *diagnose.Case, control *plan.Plan) bool {
	actions := map[plan.Address]plan.Action{}
	for _, change := range control.Changes {
		actions[change.Key()] = change.Action
	}
	return !slices.ContainsFunc(c.Judgements, func(j *blame.Judgement) bool {
		return !j.Verdict.Requested() && actions[j.Change.Key()] != j.Change.Action
	})
}

func movedTo(c *diagnose.Case, versions map[string]string) map[string]string {
	today := map[string]string{}
	for address := range versions {
		today[address] = c.Config().Providers[address]
	}
	return today
}

// revisionToPlan returns the oldest revision that has a configuration, or nil.
func revisionToPlan(base *facts.Base) *facts.Revision {
	for _, revision := range slices.Backward(base.Readable()) {
		if len(revision.Config.Config.Root.Files) > 0 {
			return revision
		}
	}
	return nil
}

// baseFiles returns what turns today's files into a revision's, the lock file
// apart. It is nil if the revision is.
func baseFiles(c *diagnose.Case, revision *facts.Revision) map[string][]byte {
	if revision == nil {
		return nil
	}
	old := revision.Config
	was, now := old.Config.Files, c.Config().Files
	names := slices.Concat(c.VarFiles, c.Evidence.Now.FilesRead(), old.FilesRead())
	for _, dir := range slices.Concat(c.Config().OwnDirs(), old.Config.OwnDirs()) {
		for _, name := range slices.Concat(config.Walk(was, dir), config.Walk(now, dir)) {
			names = append(names, path.Join(dir, name))
		}
	}
	edits := map[string][]byte{}
	for _, name := range names {
		if staysAsToday(name) {
			continue
		}
		before, errBefore := was.ReadFile(name)
		after, errAfter := now.ReadFile(name)
		differs := errAfter != nil || !bytes.Equal(before, after)
		loadedUnasked := config.IsSource(name) || config.IsAutoVarFile(name)
		switch {
		case errBefore == nil && differs:
			edits[name] = append([]byte{}, before...)
		case errBefore != nil && errAfter == nil && loadedUnasked:
			edits[name] = nil
		case errBefore != nil && revision.Commit != "" && slices.Contains(c.VarFiles, name):
			// The engine is passed today's name, which must not bring today's values.
			edits[name] = c.EarlierVarFile(was, name)
		}
	}
	return edits
}

// staysAsToday reports whether a file is no part of the configuration that is taken back.
func staysAsToday(name string) bool {
	ofEngine := path.Base(name) == lockfile.Name || strings.Contains(name, ".tfstate")
	ofPlanblame := path.Base(name) == gate.PolicyFile || strings.Contains(name, ".planblame/")
	return path.IsAbs(name) || ofEngine || ofPlanblame
}
