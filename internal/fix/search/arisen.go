package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/replan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// findArisen plans the untouched copy again, and notes the changes that it has
// gained since the control. The world moves while fix runs, and that is no candidate's fault.
func (s *search) findArisen(ctx context.Context) error {
	again := scratch.Experiment{Label: "the configuration as it is, again", ModuleFiles: moduleFiles(s.kept)}
	in, _, err := s.bench.Run(ctx, again, s.roundsLeft())
	if err != nil {
		return err
	}
	later, err := s.control.Variant(ctx, in, nil, s.control.Baseline)
	if err != nil {
		return err
	}
	first := replan.ByKey(s.control.Judgements)
	for _, j := range later.Judgements {
		key := j.Change.Key()
		if foresees(first[key], j) || targeting(s.fixes, first[key]) != nil {
			continue
		}
		if s.arisen[key] == nil {
			s.notes = append(s.notes, fmt.Sprintf("The plan for %s changed by itself during this run. Run fix again to look at it.", j.Change.Address))
		}
		s.arisen[key] = j
	}
	return nil
}

// foresees reports whether was, which may be nil, has the action and every attribute of now.
func foresees(was, now *blame.Judgement) bool {
	if was == nil || was.Change.Action != now.Change.Action {
		return false
	}
	return !slices.ContainsFunc(now.Attributes, func(a blame.Attribute) bool { return !overlaps(was.Attributes, a.Path) })
}
