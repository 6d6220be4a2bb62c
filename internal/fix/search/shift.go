package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/replan/scratch"
)

// stateMoves returns the arguments of each `state mv` that a batch needs.
func stateMoves(batch []*Fix) (moves [][2]string) {
	for _, f := range batch {
		if shift := f.current().Shift; shift != nil {
			for _, m := range shift.Moves {
				moves = append(moves, [2]string{m.From, m.To})
			}
		}
	}
	return moves
}

// run plans a batch, with its moves made in the copy of the state.
func (s *search) run(ctx context.Context, batch []*Fix, files map[string][]byte) (_ *input.Input, _ *scratch.Result, err error) {
	if moves := stateMoves(batch); moves != nil {
		restore, failure := s.bench.MoveInState(ctx, moves)
		defer func() { err = errors.Join(err, restore()) }()
		if failure != nil {
			return nil, nil, failure
		}
	}
	return s.bench.Run(ctx, s.experiment(batch, files), s.roundsLeft())
}

// shifter returns the problem whose moves in the state reach a change, or nil.
// Such a change has no counterpart at its address in the other plan.
func (p *proof) shifter(j *blame.Judgement) *Fix {
	for _, f := range p.batch {
		if f.current().Shift.Reaches(j.Change.Address) {
			return f
		}
	}
	return nil
}

// checkShifted requires that an object which kept its item is left standing, and
// that no instance still gets another one's values.
func (p *proof) checkShifted(f *Fix, j *blame.Judgement) {
	kept := slices.ContainsFunc(f.current().Shift.Kept, func(address plan.Address) bool { return address.Covers(j.Change.Address) })
	switch action := j.Change.Action; {
	case action == plan.Replace, action == plan.Update && j.Likeliest().Remedy == cause.Move, action == plan.Delete && kept && !j.Verdict.Requested():
		p.fail([]*Fix{f}, fmt.Sprintf("%s is still %s", j.Change.Address, action.Participle()))
	}
}
