package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan"
)

// search looks for the fixes of one case.
type search struct {
	bench     *replan.Bench
	control   *diagnose.Case
	notes     []string
	situation *fix.Situation
	files     *originals
	// kept holds the repository's overrides for downloaded modules, by key.
	kept  map[string][]byte
	fixes []*Fix
	// trials remembers each experiment by its files.
	trials map[string]*trial
	// arisen holds the changes that came by themselves after the control, and
	// rechecked the faults for which those have been looked for.
	arisen    map[plan.Address]*blame.Judgement
	rechecked map[string]bool

	neighbours Neighbours
	// takeovers remembers what each candidate came to in another stack.
	takeovers      map[*fix.Candidate]string
	plansElsewhere int
}

func newSearch(b *replan.Bench, c *diagnose.Case, names []plan.Address) (*search, error) {
	if err := c.NeedFolder(); err != nil {
		return nil, err
	}
	s := &search{
		bench: b, control: c, trials: map[string]*trial{}, takeovers: map[*fix.Candidate]string{},
		arisen: map[plan.Address]*blame.Judgement{}, rechecked: map[string]bool{},
	}
	s.files = &originals{config.Overlay{Contents: map[string][]byte{}, Below: c.Config().Files}}
	for _, file := range c.Config().OwnFiles() {
		_, _ = s.files.ReadFile(file.Name)
	}
	_, _ = s.files.ReadFile(lockfile.Name)
	s.situation = c.Situation()
	if c.Baseline != nil && len(c.Baseline.Versions) > 0 && c.Baseline.Oldest().Files != nil {
		s.situation.BaseLock, _ = c.Baseline.Oldest().Files.ReadFile(lockfile.Name)
	}
	var targets []fix.Target
	for _, j := range c.Judgements {
		if t, ok := fix.TargetOf(j); ok && s.unwanted(j) && j.Change.Deposed == "" && s.selected(t, names) {
			targets = append(targets, t)
		}
	}
	for _, name := range names {
		if !s.inPlan(name) && c.Failure == "" {
			return nil, fmt.Errorf("the plan has nothing at %s; give an address as `planblame explain --run` shows it", name)
		}
	}
	for _, problem := range s.situation.Problems(targets) {
		f := &Fix{Targets: problem.Targets, queue: problem.Candidates}
		f.named = !slices.ContainsFunc(f.Targets, func(t fix.Target) bool { return !isNamed(t, names) })
		if f.before = s.stepBeforeEdits(f.Targets); f.before != "" && !f.named {
			f.queue = nil
		}
		s.fixes = append(s.fixes, f)
	}
	return s, nil
}

// stepBeforeEdits returns what may end the targets with no edit, as the lead-in to asking for one, or "".
func (s *search) stepBeforeEdits(targets []fix.Target) string {
	if targets[0].EndsWithApply() {
		return s.situation.ByHand(targets[0]) + " If it comes back, ask for an edit:"
	}
	for _, t := range targets {
		isBehind := t.Step == verdict.CatchUp || t.Step == verdict.MendMerge
		if isBehind && len(t.Unwanted) > 0 {
			return t.Step.String() + " To keep the object's value without that, ask for an edit:"
		}
		if step := s.situation.VariableStep(t); step != "" {
			return step + " If the variables are right, ask for an edit:"
		}
	}
	return ""
}

// dropSolved forgets the open problems that the other fixes have made go away.
func (s *search) dropSolved(t *trial) {
	left := replan.ByKey(t.judged.Judgements)
	s.fixes = slices.DeleteFunc(s.fixes, func(f *Fix) bool {
		solved := f.Found == nil && !slices.ContainsFunc(f.Targets, func(target fix.Target) bool { return left[target.Change.Key()] != nil })
		if solved {
			s.notes = append(s.notes, fmt.Sprintf("The change to %s goes away with the other fixes.", f.Targets[0].Change.Address))
		}
		return solved
	})
}

func editsOf(batch []*Fix) (edits []fix.Edit) {
	for _, f := range batch {
		edits = append(edits, f.current().Edits...)
	}
	return edits
}

// settle plans the current candidates of the chosen problems together, on top of
// those found earlier, and replaces each that fails until one plan proves them all.
func (s *search) settle(ctx context.Context, chosen func(*Fix) bool) (*trial, error) {
	settled := slices.DeleteFunc(slices.Clone(s.fixes), func(f *Fix) bool { return f.Found == nil })
	for {
		open, err := s.compatible(ctx, settled, chosen)
		if err != nil {
			return nil, err
		}
		t, faults, err := s.examine(ctx, settled, open)
		if err != nil {
			return nil, err
		}
		if len(faults) == 0 {
			for _, f := range open {
				f.Found = f.current()
			}
			return t, nil
		}
		for _, f := range open {
			if fault, failed := faults[f]; failed {
				f.reject(fault.why)
				s.widen(f, fault.uncovered)
			}
		}
	}
}

// compatible returns the chosen problems whose candidates can be written together, and work in any other stack.
func (s *search) compatible(ctx context.Context, settled []*Fix, chosen func(*Fix) bool) (open []*Fix, _ error) {
	for _, f := range s.fixes {
		for f.current() != nil && f.Found == nil && chosen(f) {
			if _, err := fix.Apply(s.files, editsOf(slices.Concat(settled, open, []*Fix{f}))); err != nil {
				if errors.Is(err, fix.ErrConflict) {
					err = errors.New("it edits the same place as another fix; write that one, then run fix again")
				}
				f.reject("not tried: " + err.Error())
				continue
			}
			why, err := s.takeoverFault(ctx, f.current())
			if err != nil {
				return nil, err
			}
			if why == "" {
				open = append(open, f)
				break
			}
			f.reject(why)
		}
	}
	return open, nil
}

// widen starts again with the differences that a replacement had hidden.
func (s *search) widen(f *Fix, uncovered map[plan.Address][]blame.Attribute) {
	if len(uncovered) == 0 {
		return
	}
	for i, t := range f.Targets {
		f.Targets[i].Unwanted = slices.Concat(t.Unwanted, uncovered[t.Change.Address.Canonical()])
	}
	f.queue = slices.DeleteFunc(s.situation.Propose(f.Targets), func(c *fix.Candidate) bool {
		return slices.ContainsFunc(f.Rejected, func(r Rejection) bool { return r.Summary == c.Summary })
	})
}

// examine plans a batch and returns the candidates that failed. When the engine
// does not say whose fault a failure is, it plans half of the batch.
func (s *search) examine(ctx context.Context, settled, open []*Fix) (*trial, map[*Fix]fault, error) {
	t, err := s.try(ctx, slices.Concat(settled, open))
	if err != nil || len(open) == 0 {
		return t, nil, err
	}
	faults, stray := s.faultsIn(t, slices.Concat(settled, open))
	mayHaveArisen := stray != "" && t.judged != nil
	if mayHaveArisen && !s.rechecked[stray] {
		s.rechecked[stray] = true
		if err := s.findArisen(ctx); err != nil {
			return nil, nil, err
		}
		faults, stray = s.faultsIn(t, slices.Concat(settled, open))
	}
	for _, f := range settled {
		if spoiled, failed := faults[f]; failed {
			stray = spoiled.why
			delete(faults, f)
		}
	}
	if len(faults) > 0 || stray == "" {
		return t, faults, nil
	}
	// A version reaches many objects, so it is the first suspect.
	for _, f := range open {
		if f.current().GoesBack || len(open) == 1 {
			faults[f] = fault{why: stray}
		}
	}
	if len(faults) > 0 {
		return t, faults, nil
	}
	half := len(open) / 2
	if _, faults, err = s.examine(ctx, settled, open[:half]); err != nil || len(faults) > 0 {
		return t, faults, err
	}
	if _, faults, err = s.examine(ctx, slices.Concat(settled, open[:half]), open[half:]); err == nil && len(faults) == 0 {
		faults = map[*Fix]fault{open[half]: {why: stray}}
	}
	return t, faults, err
}
