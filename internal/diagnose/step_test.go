package diagnose

import (
	"testing"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan/planfile"
)

func TestNextStepIsNotWhatTheRunDid(t *testing.T) {
	review := verdict.Review.String()
	for _, test := range []struct {
		step verdict.Step
		did  func(*Case)
		want string
	}{
		{verdict.Prove, func(c *Case) { c.ProofAsked = true }, review},
		{verdict.NameBase, func(c *Case) { c.session.Base = "HEAD" }, review},
		{verdict.NameBase, func(c *Case) { c.session.BaseDir = "base" }, review},
		{verdict.GiveBase, func(c *Case) { c.Dir = "now" }, "Run it in the configuration's git checkout, or give --base-dir with the configuration as last applied."},
		{verdict.GiveBase, func(c *Case) { c.Dir, c.Baseline = "now", &baseline.Baseline{} }, "Run it in the configuration's git checkout."},
		{verdict.GiveBase, func(c *Case) { c.Checkout, c.Baseline = &baseline.Checkout{}, &baseline.Baseline{} }, review},
		{verdict.GiveSavedPlan, func(c *Case) { c.Dir = "now" }, "Give the saved plan with --saved-plan."},
		{verdict.GiveSavedPlan, func(c *Case) { c.Saved = &planfile.Saved{} }, "Give the configuration with --dir."},
		{verdict.GiveSavedPlan, func(c *Case) { c.Dir, c.Saved = "now", &planfile.Saved{} }, review},
	} {
		c := &Case{Input: &input.Input{}, session: &Session{}}
		if got := c.nextStep(test.step, true); got != test.step.String() {
			t.Errorf("a bare run is told %q, want %q", got, test.step)
		}
		if test.did(c); c.nextStep(test.step, true) != test.want {
			t.Errorf("got %q, want %q", c.nextStep(test.step, true), test.want)
		}
	}
	if got := (&Case{}).nextStep(verdict.Review, false); got != "Review it: the gate lets it through." {
		t.Errorf("what passes is told %q", got)
	}
}
