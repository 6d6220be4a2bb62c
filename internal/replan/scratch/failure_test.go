package scratch

import (
	"testing"

	"github.com/planblame/planblame/internal/engine"
)

func TestAValidatorRejectsAndAnAPIDoesNot(t *testing.T) {
	for summary, want := range map[string]bool{
		`"name" ("Apps") doesn't match regexp "^[a-z]+$"`:         true,
		`Error when reading or editing Network "apps": Error 503`: false,
	} {
		if got := rejects(engine.Diagnostic{Summary: summary, File: "main.tf", Line: 1}); got != want {
			t.Errorf("%s: got %t", summary, got)
		}
	}
}
