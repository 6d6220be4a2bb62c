package publish

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan/planfile"
)

func TestNextStepIsNotWhatTheRunDid(t *testing.T) {
	review := verdict.Review.String()
	for _, test := range []struct {
		step verdict.Step
		did  func(*diagnose.Case)
		want string
	}{
		{verdict.Prove, func(c *diagnose.Case) { c.Proof = &diagnose.Proof{} }, review},
		{verdict.NameBase, func(c *diagnose.Case) { c.Options.Base = "HEAD" }, review},
		{verdict.NameBase, func(c *diagnose.Case) { c.Options.BaseDir = "base" }, review},
		{verdict.GiveBase, func(c *diagnose.Case) { c.Dir = "now" }, "Run it in the configuration's git checkout, or give --base-dir with the configuration as last applied."},
		{verdict.GiveBase, func(c *diagnose.Case) { c.Dir, c.Baseline = "now", &baseline.Baseline{} }, "Run it in the configuration's git checkout."},
		{verdict.GiveBase, func(c *diagnose.Case) { c.Checkout, c.Baseline = &baseline.Checkout{}, &baseline.Baseline{} }, review},
		{verdict.GiveSavedPlan, func(c *diagnose.Case) { c.Dir = "now" }, "Give the saved plan with --saved-plan."},
		{verdict.GiveSavedPlan, func(c *diagnose.Case) { c.Saved = &planfile.Saved{} }, "Give the configuration with --dir."},
		{verdict.GiveSavedPlan, func(c *diagnose.Case) { c.Dir, c.Saved = "now", &planfile.Saved{} }, review},
	} {
		c := &diagnose.Case{Dossier: &gather.Dossier{Input: &input.Input{}}}
		if got := nextStep(c, test.step, nil, true); got != test.step.String() {
			t.Errorf("a bare run is told %q, want %q", got, test.step)
		}
		if test.did(c); nextStep(c, test.step, nil, true) != test.want {
			t.Errorf("got %q, want %q", nextStep(c, test.step, nil, true), test.want)
		}
	}
	if got := nextStep(&diagnose.Case{}, verdict.Review, nil, false); got != "Review it: the gate lets it through." {
		t.Errorf("what passes is told %q", got)
	}
}

func TestASlipInAMovedBlockIsCorrectedAndNotAddedTo(t *testing.T) {
	for advice, want := range map[*fix.Advice]string{nil: "add a moved block", {}: "add a moved block", {Corrects: true}: "correct the block"} {
		if got := nextStep(&diagnose.Case{}, verdict.AddMoved, advice, true); !strings.Contains(got, want) {
			t.Errorf("with %+v: got %q, want %q", advice, got, want)
		}
	}
}
