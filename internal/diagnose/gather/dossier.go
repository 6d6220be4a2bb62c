package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/apilog"
	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/receipt"
	"github.com/planblame/planblame/internal/secret"
)

// Dossier is one plan with the evidence on it. Only this package writes to it.
type Dossier struct {
	*input.Input
	Options Options
	// Dir is the absolute folder that matches the plan, or empty.
	Dir string
	// Checkout is nil outside git, and GitFailure says why if there is a repository.
	Checkout   *baseline.Checkout
	GitFailure error
	// Baseline is nil when there is no base.
	Baseline *baseline.Baseline
	// VarFiles holds the variable files in use beyond the automatic ones, as names in Dir.
	VarFiles []string
	// Receipt is that of the plan's state, or nil. It is the base unless a flag names one.
	Receipt *receipt.Receipt
	// Entry is the receipt that the plan's state held, usable or not.
	Entry receipt.Packed
	Gate  gate.Gate
	// PolicyFile is the repository's policy, or empty.
	PolicyFile string
	Secrets    *secret.Set
	// Exchanges holds what the debug logs show of each differing attribute.
	Exchanges map[facts.AttributeKey]apilog.Finding
	Evidence  facts.Evidence

	session *Session
	notes   notes
	limits  config.Limits
	// rivalVarFiles holds the files that match the plan as well as one of VarFiles does.
	rivalVarFiles []string
}

type notes []string

// add keeps a note once.
func (n *notes) add(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// Notes say what limited the evidence. Earlier commits are read on demand, so ask after judging.
func (d *Dossier) Notes() []string { return slices.Clone(d.notes) }

// PassedLimits says what was too large to be taken as evidence. Ask after judging, as for Notes.
func (d *Dossier) PassedLimits() []string { return d.limits.Passed() }

// NeedFolder returns an error unless a folder holds the planned configuration.
func (d *Dossier) NeedFolder() error {
	if d.Dir != "" {
		return nil
	}
	return errors.New("the configuration cannot be read. " + cmp.Or(strings.Join(d.notes, " "), "Run this in the configuration's folder, or give --dir."))
}

// Config returns the planned configuration, or its outline.
func (d *Dossier) Config() *config.Config { return d.Evidence.Now.Config }

// DefaultWorkspace is the engines' name for the workspace that nobody chose.
const DefaultWorkspace = "default"

// Workspace returns the name of the workspace that was planned.
func (d *Dossier) Workspace() string { return cmp.Or(d.Config().Options().Workspace, DefaultWorkspace) }

// Variant returns the evidence on another plan of the same folder, such as an experiment's,
// with files changed as given. Its base is base, which may be d's own or Today.
func (d *Dossier) Variant(ctx context.Context, in *input.Input, changed map[string][]byte, base *baseline.Baseline) (*Dossier, error) {
	v := d.session.newDossier(in)
	v.Dir, v.Checkout, v.Baseline, v.Receipt = d.Dir, d.Checkout, base, d.Receipt
	v.VarFiles, v.rivalVarFiles, v.Gate, v.Secrets = d.VarFiles, d.rivalVarFiles, d.Gate, d.Secrets
	v.Evidence.OwnsModule, v.Evidence.IsBuildOutput = d.Evidence.OwnsModule, d.Evidence.IsBuildOutput
	files := &config.Overlay{Contents: changed, Below: config.Dir(d.Dir)}
	loaded, err := config.Load(v.loader().withPlannedLock(files), v.loader().options(d.Dir))
	if err != nil {
		return nil, err
	}
	if err := evaluate(v, loaded); err != nil {
		return nil, err
	}
	attachBase(ctx, v)
	conceal(v.Evidence, v.Secrets)
	return v, nil
}

// Today returns the planned configuration as a base, against which a Variant
// shows only what the variation does.
func (d *Dossier) Today() *baseline.Baseline {
	return &baseline.Baseline{Kind: baseline.FromFolder, Description: "the configuration as it is today", Versions: []baseline.Version{{Files: d.Config().Files}}}
}
