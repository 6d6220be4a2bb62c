// Package gather collects the evidence on a plan: its configuration and variables,
// the policy, what was last applied, and the debug logs. It judges nothing.
package gather

import (
	"context"
	"sync"
	"time"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/input"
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

// NamesBase reports whether a flag says what was last applied.
func (o Options) NamesBase() bool { return o.Base != "" || o.BaseDir != "" }

// WantsActors reports whether audit events are to be read.
func (o Options) WantsActors() bool { return len(o.AuditLogs) > 0 || o.AskCloud }

// Session gathers the evidence on plans, in parallel if need be. Close it.
type Session struct {
	Options

	parser    config.Parser
	checkouts baseline.Checkouts
	// bare holds the folders that have no configuration, so that one with
	// hundreds of plans in it is not listed for each.
	bare sync.Map
	// probes holds what the cache has of each probeKey.
	probes sync.Map
}

// Close ends the processes that the session started.
func (s *Session) Close() { s.checkouts.Close() }

// Gather returns the evidence on a plan, whose secrets it hides.
func (s *Session) Gather(ctx context.Context, in *input.Input) (*Dossier, error) {
	d := s.newDossier(in)
	for _, step := range []func(context.Context, *Dossier) error{loadConfiguration, loadGate, findBase} {
		if err := step(ctx, d); err != nil {
			return nil, err
		}
	}
	conceal(d.Evidence, d.Secrets)
	return d, readLogs(d)
}

func (s *Session) newDossier(in *input.Input) *Dossier {
	return &Dossier{
		Input: in, Options: s.Options, Secrets: &secret.Set{}, session: s, limits: config.Limits{},
		Evidence: facts.Evidence{Plan: in.Plan, Worlds: config.WorldsOf(in.Plan)},
	}
}
