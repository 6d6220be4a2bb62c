package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/diagnose/actors"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/record"
)

// carryOut applies the plan and records what was applied, also after a failure.
func (s *stackRun) carryOut(ctx context.Context, j *judged) error {
	recorder, recordErr := record.Prepare(j.Case, s.workspace)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.workspace.AppendUserAgent(actors.AgentTag(j.Case))
	completions, applyErr := s.workspace.Apply(ctx, j.result, s.EngineOutput)
	appliedAnything := applyErr == nil || len(completions) > 0
	if recordErr == nil && appliedAnything {
		recordErr = recorder.Keep(context.WithoutCancel(ctx), func(_ *plan.State, change *plan.Change) record.Outcome {
			if applyErr == nil || completed(completions, change) {
				return record.Applied
			}
			return record.NotApplied
		}, s.Progress)
	}
	if recordErr != nil {
		s.Progress("No receipt was written: %v", recordErr)
	}
	switch {
	case applyErr != nil:
		return errors.New(j.Secrets.Redact(fmt.Sprintf("the apply failed; mend the cause and run it again: %v", applyErr)))
	case recordErr != nil:
		return errors.New("the plan was applied; write its receipt with `planblame record`")
	}
	return nil
}

// completed reports whether the engine said that it finished a change's last step.
func completed(completions []engine.Completion, change *plan.Change) bool {
	step := string(change.Action)
	if change.Action == plan.Replace {
		step = string(plan.Create)
	}
	return slices.ContainsFunc(completions, func(done engine.Completion) bool {
		return !done.Deposed && done.Step == step && plan.Address(done.Address).Canonical() == change.Address.Canonical()
	})
}
