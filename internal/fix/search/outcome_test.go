package search

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/blame/verdict"
)

func TestNoStepNamesAFlagThatFixLacks(t *testing.T) {
	for step := verdict.Review; step <= verdict.NewerEngine; step++ {
		lacks := strings.Contains(step.String(), "--prove") || strings.Contains(step.String(), "--saved-plan")
		if lacks != needsExplain(step) {
			t.Errorf("%q: sent to explain: %t", step, !lacks)
		}
	}
}
