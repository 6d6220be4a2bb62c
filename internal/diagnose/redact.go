package diagnose

import (
	"context"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/secret"
)

// RedactFailure takes the secrets out of the message of a plan that failed, where
// a provider may quote a value and there is no plan to learn them from. The state
// may be empty. The error still unwraps to its cause.
func (s *Session) RedactFailure(ctx context.Context, workspace *engine.Workspace, state []byte, planFlags []string, failure error) error {
	secrets, sensitive := &secret.Set{}, secret.Name
	if c, err := s.Survey(ctx, workspace, state); err == nil {
		secrets = c.Secrets
		sensitive = func(name string) bool { return secret.Name(name) || c.Evidence.Now.Inputs[name].Sensitive }
	}
	var assignments []string
	for _, variable := range s.Env {
		if assignment, ok := strings.CutPrefix(variable, "TF_VAR_"); ok {
			assignments = append(assignments, assignment)
		}
	}
	flags, _ := engine.ParseFlags(planFlags)
	for _, flag := range flags {
		if flag.Name == "var" {
			assignments = append(assignments, flag.Value)
		}
	}
	for _, assignment := range assignments {
		if name, value, _ := strings.Cut(assignment, "="); sensitive(name) {
			secrets.Add(value)
		}
	}
	return redacted{secrets.Redact(failure.Error()), failure}
}

type redacted struct {
	message string
	cause   error
}

func (r redacted) Error() string { return r.message }
func (r redacted) Unwrap() error { return r.cause }
