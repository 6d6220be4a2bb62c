// Package report holds the report as JSON publishes it, and renders it in
// every format. Its strings come from plans and are hostile, but hold no
// secret: whoever builds a Report has removed them.
package report

import "cmp"

// FormatVersion is the value of a report's format_version.
const FormatVersion = "1"

// Report is the outcome of explain, check, apply or upgrade.
type Report struct {
	FormatVersion string `json:"format_version"`
	Plans         []Plan `json:"plans"`
	// Totals is set for a comparison with an earlier report, and for several reports.
	Totals *Totals `json:"totals,omitzero"`
}

// Plan is the outcome for one plan.
type Plan struct {
	Name string `json:"name"`
	// Error says why the plan could not be read or is not to be trusted. It
	// fails the gate. A plan that prevent_destroy stopped has changes as well.
	Error string `json:"error,omitzero"`
	// Engine is the engine's name and version.
	Engine string `json:"engine,omitzero"`
	// Dir is the configuration's folder as seen from the repository's top, or
	// from the working folder outside a repository. Locations are relative to it.
	Dir  string `json:"dir,omitzero"`
	Base *Base  `json:"base,omitzero"`
	// Partial means that the plan leaves objects out, as -target does.
	Partial bool `json:"partial,omitzero"`
	// Fragment means that the plan was read from text that is not a whole plan.
	Fragment bool `json:"fragment,omitzero"`
	// Notes say what limited the evidence and what would improve it.
	Notes []string `json:"notes,omitzero"`
	// Unread holds lines of plan text that look like changes and were not understood.
	Unread  []string `json:"unread,omitzero"`
	Changes []Change `json:"changes"`
	// Exclude is the command line that applies all but the blocked changes.
	Exclude string `json:"exclude,omitzero"`
	// FixCommand is the command line that finds and proves fixes for this plan.
	FixCommand string   `json:"fix_command,omitzero"`
	Upgrade    *Upgrade `json:"upgrade,omitzero"`
	// Workspace is empty for the default one.
	Workspace string `json:"workspace,omitzero"`
	// Enforced is a digest of the enforced policy that the plan was gated by.
	Enforced string `json:"enforced,omitzero"`
	// Loosened is set when a pending edit of the policy lets changes through.
	Loosened *Loosening `json:"loosened,omitzero"`
	// CloudAsked means that the run had --ask-cloud.
	CloudAsked bool `json:"cloud_asked,omitzero"`
	// Since is set when the plan was compared with an earlier report.
	Since *Since `json:"since,omitzero"`
	// Stack names the configuration and, unless it is the default one, the workspace.
	Stack string `json:"stack,omitzero"`
	// Skipped says why a unit of a tree was not planned.
	Skipped string `json:"skipped,omitzero"`
}

// Base is what the configuration was compared with.
type Base struct {
	// Kind is revision, folder, receipt, ci or git.
	Kind string `json:"kind"`
	// Description completes the sentence "Compared with ...".
	Description string `json:"description"`
	Commit      string `json:"commit,omitzero"`
}

// Upgrade is the rest of an upgrade's outcome; Plan.Changes holds what it adds.
type Upgrade struct {
	Provider string `json:"provider"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Existing changes are in the plan with either version.
	Existing []Change `json:"existing"`
	// Cured changes are in the plan only with the current version.
	Cured []Change `json:"cured"`
	// Rejections are the new version's errors. They block.
	Rejections []Rejection `json:"rejections"`
}

// Rejection is one error that a provider version raises on the configuration.
type Rejection struct {
	Message  string    `json:"message"`
	Location *Location `json:"location,omitzero"`
}

// Change is the judgement of one managed object's change.
type Change struct {
	Address string `json:"address"`
	Deposed string `json:"deposed,omitzero"`
	// Action is create, update, replace, delete, forget, or one that is not
	// known, as the plan spells it.
	Action string `json:"action"`
	// CreateFirst means that a replacement is created before the old object goes.
	CreateFirst bool `json:"create_before_destroy,omitzero"`
	// Verdict is requested, unrequested or unknown.
	Verdict string `json:"verdict"`
	Cause   string `json:"cause"`
	// Candidates are the causes that the evidence leaves open, likeliest first.
	Candidates []string `json:"candidates"`
	// Root is the address of the change that a cascade starts from.
	Root string `json:"root,omitzero"`
	// Basis is plan, base or replan.
	Basis      string      `json:"basis"`
	Attributes []Attribute `json:"attributes"`
	// Evidence gives the reasons, one plain sentence each.
	Evidence []string `json:"evidence,omitzero"`
	// Location is the edit for a requested change, else the argument or block.
	Location *Location `json:"location,omitzero"`
	// Request names who asked for a requested change.
	Request *Request `json:"request,omitzero"`
	// Commit is the edit's commit, when one is known.
	Commit *Commit `json:"commit,omitzero"`
	// Recurring means that the change was applied before and came back.
	Recurring bool `json:"recurring,omitzero"`
	// Fix is the likely fix. It has not been proved.
	Fix *Fix `json:"fix,omitzero"`
	// NextStep is the one step that would settle an unknown verdict.
	NextStep string `json:"next_step,omitzero"`
	// Affected objects refer to a destroyed one and are not in the plan.
	Affected    []string `json:"affected"`
	Fingerprint string   `json:"fingerprint"`
	Blocked     bool     `json:"blocked"`
	// Gate says why the change is blocked, or why it passes although nobody
	// asked for it, when that is not the default rule.
	Gate string `json:"gate,omitzero"`
	// Finding is shared by the changes of one rename or index shift, and by what follows
	// from them. It is the fingerprint by which `approve` passes them all.
	Finding string `json:"finding,omitzero"`
	// Approval is the committed approval that lets the change through.
	Approval *Approval `json:"approval,omitzero"`
	// Unapprovable means that it is blocked, and that the policy refuses approvals for it.
	Unapprovable bool `json:"unapprovable,omitzero"`
	// NewObject means that a new object takes the place of a forgotten one.
	NewObject bool `json:"new_object,omitzero"`

	// Actors are the writes to the object since the last apply, newest first.
	Actors []Actor `json:"actors,omitzero"`
	// CauseWithoutEvents is set when an actor settled Cause. The gate goes by it.
	CauseWithoutEvents string `json:"cause_without_events,omitzero"`
	// CauseWithoutProbes is set when cached probes settled Cause. The gate goes by it.
	CauseWithoutProbes string `json:"cause_without_probes,omitzero"`
	// Query is the command that lists the object's events, when the actor is not known.
	Query string `json:"query,omitzero"`
	// New and FirstSeen, in RFC 3339, are set for the findings of a plan that was compared.
	New       *bool  `json:"new,omitzero"`
	FirstSeen string `json:"first_seen,omitzero"`
	// HeldBack means that apply --only-requested left the change for another run.
	HeldBack bool `json:"held_back,omitzero"`
}

// Attribute is one differing attribute of a change.
type Attribute struct {
	Path              string `json:"path"`
	ForcesReplacement bool   `json:"forces_replacement"`
	Verdict           string `json:"verdict"`
	Cause             string `json:"cause"`
	// Before and After are one-line HCL, "(sensitive value)" or "(known after apply)".
	Before string `json:"before"`
	After  string `json:"after"`
	// BriefBefore and BriefAfter are set for lists of blocks. They leave out the
	// blocks that both sides have, and empty fields.
	BriefBefore string `json:"brief_before,omitempty"`
	BriefAfter  string `json:"brief_after,omitempty"`
	// Parts is set for long values that have any. People are shown these in their place.
	Parts []Part `json:"parts,omitempty"`
	// UndoesDrift means that it is requested, and also takes back what was changed outside.
	UndoesDrift bool `json:"undoes_drift,omitzero"`
}

// sides returns the two values as people are shown them.
func (a Attribute) sides() (before, after string) {
	return cmp.Or(a.BriefBefore, a.Before, "null"), cmp.Or(a.BriefAfter, a.After, "null")
}

// clipped returns the sides, cut to shownValue around their first difference.
func (a Attribute) clipped() (before, after string) {
	before, after = a.sides()
	return clipPair(before, after, shownValue)
}

// Location is a place in the configuration.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Request is somebody's wish for a change. A cascade has its root's.
type Request struct {
	// Kind is commit, uncommitted, folder, flag, variable, build-output or schedule.
	Kind string `json:"kind"`
	// Name is the flag, the variable or the file.
	Name string `json:"name"`
}

// Commit names a commit. Hash is empty for an edit that is not committed.
type Commit struct {
	Hash   string `json:"hash"`
	Author string `json:"author,omitzero"`
}

// Fix is advice for one change.
type Fix struct {
	// Summary is one sentence.
	Summary string `json:"summary"`
	// Lines is HCL to add, if the advice has any.
	Lines []string `json:"lines,omitzero"`
	// ByHand means that the step is for a person, and `fix` does not take it.
	ByHand bool `json:"by_hand,omitzero"`
}
