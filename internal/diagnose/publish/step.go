package publish

import (
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
)

// nextStep words the step that would settle a verdict, less what this run has done already.
func nextStep(c *diagnose.Case, step verdict.Step, advice *fix.Advice, blocked bool) string {
	if hasTaken(c, step) {
		step = verdict.Review
	}
	switch {
	case step == verdict.Review && !blocked:
		return "Review it: the gate lets it through."
	case step == verdict.AddMoved && advice != nil && advice.Corrects:
		return "If it is the same object, correct the block that was meant to keep it. If not, approve it."
	case step == verdict.GiveBase && c.Baseline != nil && c.Dir != "":
		return "Run it in the configuration's git checkout."
	case step == verdict.GiveBase && c.Checkout == nil && c.Dir != "":
		return "Run it in the configuration's git checkout, or give --base-dir with the configuration as last applied."
	case step == verdict.GiveSavedPlan && c.Dir != "":
		return "Give the saved plan with --saved-plan."
	case step == verdict.GiveSavedPlan && c.Saved != nil:
		return "Give the configuration with --dir."
	}
	return step.String()
}

func hasTaken(c *diagnose.Case, step verdict.Step) bool {
	switch step { //nolint:exhaustive // the others are no flag of this run
	case verdict.Prove:
		return c.Proof != nil
	case verdict.NameBase:
		return c.Options.NamesBase()
	case verdict.GiveBase:
		return c.Checkout != nil && c.Baseline != nil
	case verdict.GiveSavedPlan:
		return c.Saved != nil && c.Dir != ""
	}
	return false
}
