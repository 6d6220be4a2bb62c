// Package apply plans, gates, applies that very plan and records it: for one folder
// (Stack), or for each unit of a Terragrunt tree (Tree).
package apply

import (
	"context"
	"io"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/diagnose/actors"
	"github.com/planblame/planblame/internal/diagnose/gather"
	"github.com/planblame/planblame/internal/diagnose/publish"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/report"
)

// Options are the command's flags.
type Options struct {
	gather.Options
	AutoApprove, OnlyRequested, Verify bool
	// EngineOutput gets the engine's own text of the plan and the apply.
	EngineOutput io.Writer
	Progress     func(format string, arguments ...any)
}

// Host supplies the terminal, and the steps that other commands take too.
type Host interface {
	// Open finds the engine for a folder, and installs the folder's kept overrides.
	Open(ctx context.Context, dir string) (*engine.Workspace, error)
	// Read takes what planning returned. It closes the result only on an error.
	Read(ctx context.Context, workspace *engine.Workspace, result *engine.Result, err error) (*input.Input, error)
	// Prove judges the case again by experiment, if that is called for.
	Prove(ctx context.Context, session *gather.Session, c *diagnose.Case) (*diagnose.Case, error)
	// AddCommands makes the commands in a case's report work as typed.
	AddCommands(p *report.Plan, c *diagnose.Case)
	// Respell returns the command line of this apply, with further flags for the engine.
	Respell(c *diagnose.Case, planFlags []engine.Flag) string
	// Show prints a report. enforcing says that the apply stops at what is blocked.
	Show(p report.Plan, enforcing bool) error
	// Confirm asks whether to apply the plan that was shown.
	Confirm(ctx context.Context) bool
}

// Outcome is how the apply of a folder, or of a tree, ended.
type Outcome uint8

// The outcomes.
const (
	// Applied means that nothing was blocked. Some changes may have been held back.
	Applied Outcome = iota + 1
	// Blocked means that the gate blocked a change, even if the rest was applied.
	Blocked
	// Failed goes with an error, unless a report or a line of progress has said why.
	Failed
	// skipped is only ever a unit's.
	skipped
)

func (o Outcome) String() string {
	return [...]string{Applied: "applied", Blocked: "blocked", Failed: "failed", skipped: "skipped"}[o]
}

// Result is what a run came to. It is valid beside an error too.
type Result struct {
	Outcome Outcome
	// Plans holds each report that was shown, and an entry for each unit that has none.
	Plans []report.Plan
}

// Stack applies the folder options.Dir.
func Stack(ctx context.Context, host Host, options Options) (Result, error) {
	r := &run{Options: options, host: host}
	outcome, err := (&stackRun{run: r}).apply(ctx, options.Dir)
	return Result{outcome, r.plans}, err
}

// run is what the folders of one command share.
type run struct {
	Options
	host  Host
	plans []report.Plan
}

func (r *run) newSession() *gather.Session { return &gather.Session{Options: r.Options.Options} }

// planFlags cannot fail once a plan has been made with them.
func (r *run) planFlags() []engine.Flag {
	flags, _ := engine.ParseFlags(r.PlanFlags)
	return flags
}

// publish returns a case's report, with who made its drift.
func (r *run) publish(ctx context.Context, c *diagnose.Case) (report.Plan, error) {
	p, inquiry := publish.For(c).Report(), actors.InquiryOn(c)
	err := actors.Inquire(ctx, c.Options, inquiry)
	inquiry.Annotate(&p)
	r.host.AddCommands(&p, c)
	return p, err
}

func (r *run) show(p report.Plan, enforcing bool) error {
	r.plans = append(r.plans, p)
	return r.host.Show(p, enforcing)
}
