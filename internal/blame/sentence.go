package blame

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// place names a location in a sentence, or what stands for it.
func place(location config.Location) string {
	if location.File == "" {
		return "The configuration"
	}
	return location.String()
}

// lowerPlace is place in the middle of a sentence.
func lowerPlace(location config.Location) string {
	if location.File == "" {
		return "the configuration"
	}
	return location.String()
}

// maxQuoted bounds a value inside a sentence; the report shows it whole above.
const maxQuoted = 60

// quote shows one side of a Difference, whose secrets are marked.
func quote(value plan.Value) string {
	text := []rune(value.String())
	if len(text) > maxQuoted {
		return string(text[:maxQuoted-3]) + "..."
	}
	return string(text)
}

// The steps that settle an unknown verdict.
const (
	stepGiveBase   = "Run it in the configuration's git checkout, or give --dir and --base (the revision last applied)."
	stepNameBase   = "Give --base with the revision that was last applied, or apply with `planblame apply`, which keeps a receipt."
	stepProve      = "Run again with --prove, which plans the base configuration too."
	stepReceipt    = "Apply with `planblame apply`, or run `planblame record` after an apply: the receipt knows what was applied."
	stepVarFile    = "Name the variable file with --var-file, or keep a receipt with `planblame apply` or `planblame record`."
	stepFetch      = "Fetch the whole history (`git fetch --unshallow`, or fetch-depth: 0), or give --base."
	stepCommitLock = "Commit .terraform.lock.hcl, or keep a receipt with `planblame apply`."
	stepReview     = "Review it, and pass it with --approve if it is wanted."
)
