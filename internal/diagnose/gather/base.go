package gather

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/gate"
	"github.com/planblame/planblame/internal/receipt"
)

func findBase(ctx context.Context, d *Dossier) (err error) {
	if d.Dir == "" {
		return nil
	}
	request := d.baseRequest()
	if d.Baseline, err = baseline.Find(request); err != nil {
		if d.GitFailure != nil {
			return fmt.Errorf("%w\ngit says: %w", err, d.GitFailure)
		}
		return err
	}
	switch {
	case len(d.Plan.Changes) == 0:
	case d.GitFailure != nil && request.Dir == "":
		d.notes.add("git cannot read this repository, so edits cannot be told from the rest. It says: %v", d.GitFailure)
	case d.Baseline == nil:
		d.notes.add("There is no git history here. Give --base-dir with the configuration as last applied, or apply with `planblame apply`.")
	}
	if d.Baseline == nil {
		return nil
	}
	d.notes = append(d.notes, d.Baseline.Notes...)
	attachBase(ctx, d)
	if first := d.Evidence.Base.Readable(); request.Dir != "" && len(first) > 0 && len(first[0].Config.Config.Root.Files) == 0 {
		return fmt.Errorf("--base-dir %s holds no configuration; give the folder as it was last applied", request.Dir)
	}
	noteMissingLock(d)
	return nil
}

func (d *Dossier) baseRequest() baseline.Request {
	request := baseline.Request{
		Revision: d.Options.Base, Dir: d.Options.BaseDir, Receipt: d.Receipt,
		Getenv: d.Options.Env.Getenv, Checkout: d.Checkout, Scope: sync.OnceValue(d.Scope), ApprovalsDir: gate.ApprovalsDir,
	}
	if request.Dir != "" && d.Unit != "" && d.Unit != "." {
		request.Dir = config.Dir(request.Dir).Path(d.Unit)
	}
	return request
}

// Scope returns what belongs to the configuration, as far as this plan shows.
func (d *Dossier) Scope() baseline.Scope {
	scope := baseline.Scope{Sources: d.Config().OwnFiles(), Dirs: d.Config().OwnDirs()}
	if slices.ContainsFunc(scope.Sources, func(file *config.File) bool { return bytes.Contains(file.Source, []byte("file")) }) {
		for _, change := range d.Plan.Changes {
			instance, _ := change.Address.Parse()
			d.Evidence.Now.Instance(instance).Arguments()
		}
	}
	scope.Files = slices.Concat(d.Config().AutoVarFiles(), d.VarFiles, d.rivalVarFiles, d.Evidence.Now.FilesRead())
	if len(d.Config().Sources()) > 0 {
		scope.Files = append(scope.Files, fix.KeptDir)
	}
	return scope
}

// attachBase turns Baseline into evidence.
func attachBase(ctx context.Context, d *Dossier) {
	if d.Baseline == nil {
		return
	}
	h := &history{d: d, request: d.baseRequest(), revisions: map[string]*facts.Revision{}, unheld: map[string]bool{}}
	base, others := h.base(ctx, d.Baseline), map[*receipt.Receipt]*facts.Base{}
	base.OfApply = func(apply *receipt.Receipt) *facts.Base {
		if _, known := others[apply]; known {
			return others[apply]
		}
		if apply != nil {
			others[apply] = h.base(ctx, h.request.OfReceipt(apply))
		} else {
			others[apply] = h.base(ctx, h.request.Guess())
			noteStaleReceipt(d)
		}
		return others[apply]
	}
	d.Evidence.Base = base
}

// base returns nil for nil. Commits other than the base's own are loaded on demand.
func (h *history) base(ctx context.Context, b *baseline.Baseline) *facts.Base {
	if b == nil {
		return nil
	}
	base := &facts.Base{
		Guessed: b.Guessed, Pending: b.Pending, Shallow: b.Shallow, Truncated: b.Truncated,
		Diverged: b.Diverged, Forked: b.Fork != nil, OtherStack: b.OtherStack, Receipt: b.Receipt,
	}
	for _, version := range b.Versions {
		revision, err := h.load(version)
		if err != nil {
			h.d.notes.add("The base cannot be read (%v). Give another with --base.", err)
		} else {
			revision.WithItsModules = withItsModules(ctx, h.d, version, revision.Config.Config)
		}
		base.Revisions = append(base.Revisions, revision)
	}
	base.Elsewhere = sync.OnceValue(func() []facts.Copy { return elsewhere(h.d, b) })
	if b.History != nil {
		base.History = h.each(b.History)
	}
	if b.Ahead != nil {
		base.Ahead = func() (fork, tip *facts.Revision) { return h.revision(b.Ahead.Fork), h.revision(b.Ahead.Tip) }
	}
	if b.Kind == baseline.FromFolder {
		return base
	}
	base.Unheld = func(string) bool { return false }
	if h.d.Checkout != nil && h.d.Checkout.Repo.Resolve("HEAD") != "" {
		base.Unheld, base.Head, base.Own = h.isUnheld, h.head, h.since(b.Fork)
		base.MergesAfter, base.Successor, base.Ignores = h.mergesAfter, h.d.successorSince, h.d.Checkout.Ignores
	}
	return base
}

func noteMissingLock(d *Dossier) {
	if d.Baseline.Receipt != nil || len(d.Plan.Changes) == 0 || len(d.Config().Providers) == 0 {
		return
	}
	for _, revision := range d.Evidence.Base.Readable() {
		if old := revision.Config.Config; old.Providers == nil && len(old.Root.Files) > 0 {
			d.notes.add("The base has no .terraform.lock.hcl, so a provider upgrade cannot be seen. Commit the lock file.")
		}
	}
}

// BaseOf returns the base that one recorded apply gives.
func (d *Dossier) BaseOf(apply *receipt.Receipt) *baseline.Baseline {
	return d.baseRequest().OfReceipt(apply)
}

// BaseWithoutReceipt returns the base that a flag names, or else a guess, or nil.
func (d *Dossier) BaseWithoutReceipt() *baseline.Baseline {
	if d.Baseline == nil || d.Options.NamesBase() {
		return d.Baseline
	}
	return d.baseRequest().Guess()
}
