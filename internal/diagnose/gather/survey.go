package gather

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// Survey returns the evidence on a workspace that was not planned: its configuration,
// evaluated over a pulled state, which may be empty. It has no changes and no base.
func (s *Session) Survey(ctx context.Context, workspace *engine.Workspace, state []byte, planFlags []string) (d *Dossier, err error) {
	unplanned := &plan.Plan{Engine: workspace.Name, EngineVersion: workspace.Version, State: &plan.State{}}
	if len(state) > 0 {
		if unplanned.State, err = planjson.ReadState(state); err != nil {
			return nil, err
		}
	}
	d = s.newDossier(&input.Input{Plan: unplanned})
	d.Dir = workspace.Dir
	loaded, err := config.Load(config.Dir(d.Dir), d.loader().options(d.Dir))
	if err != nil {
		return nil, fmt.Errorf("%w; run this in the configuration's folder, or give --dir", err)
	}
	d.Checkout, d.GitFailure = s.checkouts.Open(ctx, d.Dir)
	if err := evaluateFolder(d, loaded); err != nil {
		return nil, err
	}
	unplanned.Variables = s.outsideVariables(d.Evidence.Now.Inputs, planFlags)
	if err := evaluate(d, loaded); err != nil {
		return nil, err
	}
	d.Secrets.Conceal(unplanned)
	return d, nil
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
