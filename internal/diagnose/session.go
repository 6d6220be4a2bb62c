// Package diagnose gathers the evidence on a plan, has it judged and gated, and
// turns the outcome into a report. It is where reading meets reasoning.
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/planblame/planblame/internal/apilog"
	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

// Options are the shared flags. Paths are as the user gave them.
type Options struct {
	Dir, Base, BaseDir string
	VarFiles, Logs     []string
	Receipt            string
	Policy, FailOn     string
	Approve            []string
	// Enforce names the policies that the repository cannot loosen.
	Enforce []string
	// ReceiptInState asks apply and record to keep the receipt in the state.
	ReceiptInState bool
	// PlanFlags are the engine's flags. Planned means that this run made the plan with them.
	PlanFlags []string
	Planned   bool
	// Recording means that a receipt which cannot be read is about to be replaced.
	Recording bool
	// AuditLogs, AskCloud and Since are for finding who made the drift, and what is new.
	AuditLogs []string
	AskCloud  bool
	Since     string
	Env       process.Env
	Now       time.Time
}

// Session diagnoses plans, in parallel if need be. Close it.
type Session struct {
	Options
	// InquiresLater means that the caller gathers each Case.Inquiry, and calls Inquire.
	InquiresLater bool

	parser    config.Parser
	checkouts baseline.Checkouts
	// bare holds the folders that have no configuration, so that one with
	// hundreds of plans in it is not listed for each.
	bare sync.Map
}

// Close ends the processes that the session started.
func (s *Session) Close() { s.checkouts.Close() }

// Case is one plan with its evidence and judgements.
type Case struct {
	*input.Input
	// Dir is the absolute folder that matches the plan, or empty.
	Dir string
	// Checkout is nil outside git, and Baseline when there is no base.
	Checkout *baseline.Checkout
	Baseline *baseline.Baseline
	// VarFiles holds the variable files in use beyond the automatic ones, as names in Dir.
	VarFiles []string
	// Receipt is that of the plan's state, or nil. It is the base unless a flag names one.
	Receipt *receipt.Receipt
	Gate    gate.Gate
	Secrets *secret.Set
	// Exchanges holds what the debug logs show of each differing attribute.
	Exchanges map[facts.AttributeKey]apilog.Finding

	Evidence   facts.Evidence
	Judgements []*blame.Judgement
	// Notes say what limited the evidence.
	Notes []string
	// ProofAsked means that this run tried the experiments, whatever came of them.
	ProofAsked bool

	// entry is the receipt that the plan's state held, usable or not.
	entry   receipt.Packed
	session *Session
	scene   *facts.Scene
	// policyFile is the repository's policy, or empty. gating is made on first use.
	policyFile string
	gating     *gating
	inquiry    *Inquiry
	situation  *fix.Situation
	// rivalVarFiles holds the files that match the plan as well as one of VarFiles does.
	rivalVarFiles []string
	// gitFailure is why Checkout is nil although there is a repository.
	gitFailure error
}

// Diagnose gathers the evidence on a plan and judges it.
func (s *Session) Diagnose(ctx context.Context, in *input.Input) (*Case, error) {
	c := &Case{Input: in, session: s, Secrets: &secret.Set{}}
	c.Evidence = facts.Evidence{Plan: in.Plan, Worlds: config.WorldsOf(in.Plan)}
	for _, step := range []func(context.Context) error{c.loadConfiguration, c.loadGate, c.findBase} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	c.conceal()
	if err := c.readLogs(); err != nil {
		return nil, err
	}
	c.Judge()
	for _, passed := range c.Evidence.Now.PassedLimits() {
		c.Note("%s. Review the changes that depend on it yourself.", passed)
	}
	return c, c.attribute(ctx)
}

// Judge judges again, after Evidence was added to.
func (c *Case) Judge() {
	c.scene, c.gating = facts.NewScene(c.Evidence), nil
	c.Judgements = blame.Judge(c.scene)
}

// Facts returns what is known of one of the plan's changes.
func (c *Case) Facts(change *plan.Change) *facts.Object { return c.scene.Object(change) }

// JudgementAt returns the judgement of the current object at an address, or nil.
func (c *Case) JudgementAt(address plan.Address) *blame.Judgement {
	for _, j := range c.Judgements {
		if address != "" && j.Change.Key() == address.Canonical() {
			return j
		}
	}
	return nil
}

// NeedFolder returns an error unless a folder holds the planned configuration.
func (c *Case) NeedFolder() error {
	if c.Dir != "" {
		return nil
	}
	return errors.New("the configuration cannot be read. " + cmp.Or(strings.Join(c.Notes, " "), "Run this in the configuration's folder, or give --dir."))
}

// Config returns the planned configuration, or its outline.
func (c *Case) Config() *config.Config { return c.Evidence.Now.Config }

// Note adds a note once.
func (c *Case) Note(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// Variant judges another plan of the same folder, such as an experiment's, with
// files changed as given. Its base is base, which may be c's own or Today.
func (c *Case) Variant(ctx context.Context, in *input.Input, changed map[string][]byte, base *baseline.Baseline) (*Case, error) {
	v := &Case{Input: in, session: c.session, Dir: c.Dir, Checkout: c.Checkout, Baseline: base, VarFiles: c.VarFiles, Gate: c.Gate, Secrets: c.Secrets}
	v.rivalVarFiles, v.Receipt = c.rivalVarFiles, c.Receipt
	v.Evidence = facts.Evidence{Plan: in.Plan, Worlds: config.WorldsOf(in.Plan), OwnsModule: c.Evidence.OwnsModule, IsBuildOutput: c.Evidence.IsBuildOutput}
	files := &config.Overlay{Contents: changed, Below: config.Dir(c.Dir)}
	loaded, err := config.Load(v.withPlannedLock(files), v.loadOptions(c.Dir))
	if err != nil {
		return nil, err
	}
	if err := v.evaluate(loaded); err != nil {
		return nil, err
	}
	v.attachBase(ctx)
	v.conceal()
	v.Judge()
	return v, nil
}

// Today returns the planned configuration as a base, against which a Variant
// shows only what the variation does.
func (c *Case) Today() *baseline.Baseline {
	return &baseline.Baseline{Kind: baseline.FromFolder, Description: "the configuration as it is today", Versions: []baseline.Version{{Files: c.Config().Files}}}
}
