package apply

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// judged is a plan on disk with its case. A nil one is closed.
type judged struct {
	*diagnose.Case
	result  *engine.Result
	outputs map[string]*plan.Change
}

func (s *stackRun) planAndJudge(ctx context.Context, flags []string, output io.Writer) (*judged, error) {
	result, err := s.workspace.PlanToApply(ctx, flags, output)
	in, err := s.host.Read(ctx, s.workspace, result, err)
	if err != nil {
		return nil, err
	}
	j := &judged{result: result}
	in.Name, in.Unit = cmp.Or(s.unit, in.Name), s.unit
	shown, err := os.ReadFile(result.JSON)
	if err == nil {
		j.outputs, err = planjson.ReadOutputs(shown)
	}
	if err == nil {
		j.Case, err = diagnose.Plan(ctx, s.session, in)
	}
	if err == nil && s.tree != nil {
		j.Case, err = s.tree.follow(j.Case)
	}
	if err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *judged) close() {
	if j != nil {
		_ = j.result.Close()
	}
}

// failure says why the plan cannot pass the gate whatever its changes are, or is nil.
func (j *judged) failure() error {
	if why := publish.For(j.Case).Report().Error; why != "" {
		return errors.New(why)
	}
	return nil
}

// touchesObjects reports whether the plan changes, moves or imports an object, or invokes an action.
func (j *judged) touchesObjects() bool {
	p := j.Plan
	return len(p.Changes)+len(p.MovedFrom)+len(p.Imported)+p.Invocations > 0
}

// unlessIdle closes a plan that touches no object, and returns nil for it.
func (j *judged) unlessIdle() *judged {
	if j != nil && j.touchesObjects() {
		return j
	}
	j.close()
	return nil
}
