package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/secret"
)

// Survey returns the case of a workspace that was not planned: its configuration,
// evaluated over a pulled state, which may be empty. It has no changes and no base.
func (s *Session) Survey(ctx context.Context, workspace *engine.Workspace, state []byte, planFlags []string) (c *Case, err error) {
	unplanned := &plan.Plan{Engine: workspace.Name, EngineVersion: workspace.Version, State: &plan.State{}}
	if len(state) > 0 {
		if unplanned.State, err = planjson.ReadState(state); err != nil {
			return nil, err
		}
	}
	c = &Case{Input: &input.Input{Plan: unplanned}, session: s, Secrets: &secret.Set{}, Dir: workspace.Dir}
	c.Evidence = facts.Evidence{Plan: unplanned, Worlds: config.WorldsOf(unplanned)}
	loaded, err := config.Load(config.Dir(c.Dir), c.loadOptions(c.Dir))
	if err != nil {
		return nil, fmt.Errorf("%w; run this in the configuration's folder, or give --dir", err)
	}
	c.Checkout, c.gitFailure = s.checkouts.Open(ctx, c.Dir)
	if err := c.evaluateFolder(loaded); err != nil {
		return nil, err
	}
	unplanned.Variables = s.outsideVariables(c.Evidence.Now.Inputs, planFlags)
	if err := c.evaluate(loaded); err != nil {
		return nil, err
	}
	c.Secrets.Conceal(unplanned)
	return c, nil
}

// outsideVariables returns what a plan would take from outside the files: TF_VAR_
// gives way to them, and -var does not.
func (s *Session) outsideVariables(fromFiles config.Inputs, planFlags []string) map[string]plan.Variable {
	fromEnv, fromFlags := s.assignments(planFlags)
	variables := map[string]plan.Variable{}
	for _, a := range append(slices.DeleteFunc(fromEnv, func(a assignment) bool { return !fromFiles[a.name].IsDefault }), fromFlags...) {
		variables[a.name] = plan.Variable{Value: plan.String(a.value), Sensitive: fromFiles[a.name].Sensitive}
	}
	return variables
}

type assignment struct{ name, value string }

// assignments returns the values that TF_VAR_ and -var give, in order.
func (s *Session) assignments(planFlags []string) (fromEnv, fromFlags []assignment) {
	parse := func(text string) assignment {
		name, value, _ := strings.Cut(text, "=")
		return assignment{name, value}
	}
	for _, variable := range s.Env {
		if text, ok := strings.CutPrefix(variable, "TF_VAR_"); ok {
			fromEnv = append(fromEnv, parse(text))
		}
	}
	flags, _ := engine.ParseFlags(planFlags)
	for _, flag := range flags {
		if flag.Name == "var" {
			fromFlags = append(fromFlags, parse(flag.Value))
		}
	}
	return fromEnv, fromFlags
}
