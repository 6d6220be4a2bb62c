// Package verdict says whether anybody asked for a change. Decide is the only
// function that can answer yes: no other package can spell that Verdict.
package verdict

import (
	"cmp"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/receipt"
)

// Verdict says whether anybody asked for a change. The zero Verdict is invalid,
// so one that was never set cannot pass for requested.
type Verdict struct{ rank uint8 }

// The ranks, from best to worst.
const (
	requested = iota + 1
	unknown
	unrequested
)

// The verdicts that anybody may give.
var (
	Unknown     = Verdict{unknown}
	Unrequested = Verdict{unrequested}
)

// Requested reports whether somebody asked.
func (v Verdict) Requested() bool { return v.rank == requested }

// Compare orders verdicts from best to worst.
func (v Verdict) Compare(other Verdict) int { return cmp.Compare(v.rank, other.rank) }

func (v Verdict) String() string {
	return [...]string{"unknown", "requested", "unknown", "unrequested"}[v.rank]
}

// Basis is the strongest evidence that a verdict rests on.
type Basis uint8

// The bases, weakest first.
const (
	OnPlan Basis = iota
	OnBase
	OnReplan
)

func (b Basis) String() string { return [...]string{"plan", "base", "replan"}[b] }

// Request names who asked. A commit's hash is empty if the history does not tell it.
type Request = receipt.Request

// The kinds of Request.
const (
	ByCommit      = "commit"
	ByUncommitted = "uncommitted"
	ByFolder      = "folder"
	ByFlag        = "flag"
	ByVariable    = "variable"
	ByBuildOutput = "build-output"
	BySchedule    = "schedule"
)

// Ruling is a verdict with its grounds.
type Ruling struct {
	Verdict Verdict
	Basis   Basis
	// Claim is the kind of claim that held or was doubted, or zero.
	Claim Kind
	// Request is set when the verdict is requested.
	Request *Request
	// Evidence holds plain sentences, with no secret in them.
	Evidence []string
	// Step would settle an unknown verdict.
	Step Step
	// Location is the edit if there is one, and else the argument or its block.
	Location config.Location
	// Recurring means that the change was applied and came back.
	Recurring bool
}

// Step is the one thing to do that settles an unknown verdict.
type Step uint8

// The steps. The zero Step is none.
const (
	Review Step = iota + 1
	Prove
	GiveBase
	NameBase
	KeepReceipt
	NameVarFile
	PassAsBefore
	Fetch
	CatchUp
	MendMerge
	OwnBackend
	CommitLock
	GiveSavedPlan
	AddMoved
	ApplyFirst
	NewerEngine
)

func (s Step) String() string {
	return [...]string{
		Review:        "Review it, and approve it if it is wanted.",
		Prove:         "Run again with --prove, which plans the base configuration too.",
		GiveBase:      "Run it in the configuration's git checkout, or give --dir and --base (the revision last applied).",
		NameBase:      "Give --base with the revision that was last applied. From the next `planblame apply` on, a receipt names it.",
		KeepReceipt:   "Run `planblame record` on the commit and with the flags that were last applied. From then on, `planblame apply` keeps the receipt.",
		NameVarFile:   "Name the variable file with --var-file, or keep a receipt with `planblame apply` or `planblame record`.",
		PassAsBefore:  "Plan with the variables and files that the last apply had, or approve it if the switch is wanted.",
		Fetch:         "Fetch the whole history (`git fetch --unshallow`, or fetch-depth: 0), or give --base.",
		CatchUp:       "Bring in what was last applied (`git pull`, or merge the base) and plan again, or approve it if going back is wanted.",
		MendMerge:     "Put back what the merge lost (`git log --merges --remerge-diff` shows it), or approve it if going back is wanted.",
		OwnBackend:    "Give this folder a backend of its own, or delete the other one if the stack has moved.",
		CommitLock:    "Commit .terraform.lock.hcl, or keep a receipt with `planblame apply`.",
		GiveSavedPlan: "Give the saved plan with --saved-plan, and the configuration with --dir.",
		AddMoved:      "If it is the same object, add a moved block, or removed and import blocks. If not, approve it.",
		ApplyFirst:    "Apply what the data source waits for first (with -target), then plan again.",
		NewerEngine:   "Plan with Terraform 0.15.3 or later, or run again with --prove.",
	}[s]
}
