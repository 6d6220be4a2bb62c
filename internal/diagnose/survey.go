package diagnose

import (
	"context"
	"fmt"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/secret"
)

// Survey returns the case of a workspace that was not planned: its configuration,
// evaluated over a pulled state, which may be empty. It has no changes and no base.
func (s *Session) Survey(ctx context.Context, workspace *engine.Workspace, state []byte) (c *Case, err error) {
	unplanned := &plan.Plan{Engine: workspace.Name, EngineVersion: workspace.Version, State: &plan.State{}}
	if len(state) > 0 {
		if unplanned.State, err = planjson.ReadState(state); err != nil {
			return nil, err
		}
	}
	c = &Case{Input: &input.Input{Plan: unplanned}, session: s, Secrets: &secret.Set{}, Dir: workspace.Dir}
	c.Evidence = blame.Evidence{Plan: unplanned, Worlds: config.WorldsOf(unplanned)}
	loaded, err := config.Load(config.Dir(c.Dir), c.loadOptions(c.Dir))
	if err != nil {
		return nil, fmt.Errorf("%w; run this in the configuration's folder, or give --dir", err)
	}
	c.Checkout = s.checkouts.Open(ctx, c.Dir)
	if err := c.evaluateFolder(loaded); err != nil {
		return nil, err
	}
	c.Secrets.Conceal(unplanned)
	return c, nil
}
