package gather

import (
	"context"
	"slices"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/secret"
)

// RedactFailure takes the secrets out of the message of a plan that failed, where
// a provider may quote a value and there is no plan to learn them from. The state
// may be empty. The error still unwraps to its cause.
func (s *Session) RedactFailure(ctx context.Context, workspace *engine.Workspace, state []byte, planFlags []string, failure error) error {
	secrets, sensitive := &secret.Set{}, secret.Name
	if d, err := s.Survey(ctx, workspace, state, planFlags); err == nil {
		secrets = d.Secrets
		sensitive = func(name string) bool { return secret.Name(name) || d.Evidence.Now.Inputs[name].Sensitive }
	}
	fromEnv, fromFlags := s.assignments(planFlags)
	for _, assignment := range slices.Concat(fromEnv, fromFlags) {
		if sensitive(assignment.name) {
			secrets.Add(assignment.value)
		}
	}
	return redacted{secrets.RedactMessage(failure.Error()), failure}
}

type redacted struct {
	message string
	cause   error
}

func (r redacted) Error() string { return r.message }
func (r redacted) Unwrap() error { return r.cause }
