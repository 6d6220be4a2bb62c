package diagnose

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

func (c *Case) findBase(ctx context.Context) (err error) {
	if c.Dir == "" {
		return nil
	}
	request := c.baseRequest()
	if c.Baseline, err = baseline.Find(request); err != nil {
		if c.gitFailure != nil {
			return fmt.Errorf("%w\ngit says: %w", err, c.gitFailure)
		}
		return err
	}
	switch {
	case len(c.Plan.Changes) == 0:
	case c.gitFailure != nil && request.Dir == "":
		c.Note("git cannot read this repository, so edits cannot be told from the rest. It says: %v", c.gitFailure)
	case c.Baseline == nil:
		c.Note("There is no git history here. Give --base-dir with the configuration as last applied, or apply with `planblame apply`.")
	}
	if c.Baseline == nil {
		return nil
	}
	c.Notes = append(c.Notes, c.Baseline.Notes...)
	c.attachBase(ctx)
	if first := c.Evidence.Base.Readable(); request.Dir != "" && len(first) > 0 && len(first[0].Config.Config.Root.Files) == 0 {
		return fmt.Errorf("--base-dir %s holds no configuration; give the folder as it was last applied", request.Dir)
	}
	c.noteMissingLock()
	return nil
}

func (c *Case) baseRequest() baseline.Request {
	request := baseline.Request{
		Revision: c.session.Base, Dir: c.session.BaseDir, Receipt: c.Receipt,
		Getenv: c.session.Env.Getenv, Checkout: c.Checkout, Scope: sync.OnceValue(c.Scope), ApprovalsDir: gate.ApprovalsDir,
	}
	if request.Dir != "" && c.Unit != "" && c.Unit != "." {
		request.Dir = config.Dir(request.Dir).Path(c.Unit)
	}
	return request
}

// Scope returns what belongs to the configuration, as far as this plan shows.
func (c *Case) Scope() baseline.Scope {
	scope := baseline.Scope{Sources: c.Config().OwnFiles(), Dirs: c.Config().OwnDirs()}
	if slices.ContainsFunc(scope.Sources, func(file *config.File) bool { return bytes.Contains(file.Source, []byte("file")) }) {
		for _, change := range c.Plan.Changes {
			instance, _ := change.Address.Parse()
			c.Evidence.Now.Instance(instance).Arguments()
		}
	}
	scope.Files = slices.Concat(c.VarFiles, c.rivalVarFiles, c.Evidence.Now.FilesRead())
	if len(c.Config().Sources()) > 0 {
		scope.Files = append(scope.Files, fix.KeptDir)
	}
	return scope
}

// attachBase turns Baseline into evidence.
func (c *Case) attachBase(ctx context.Context) {
	if c.Baseline == nil {
		return
	}
	h := &history{Case: c, request: c.baseRequest(), revisions: map[string]*facts.Revision{}}
	base, others := h.base(ctx, c.Baseline), map[*receipt.Receipt]*facts.Base{}
	base.OfApply = func(apply *receipt.Receipt) *facts.Base {
		if _, known := others[apply]; known {
			return others[apply]
		}
		if apply != nil {
			others[apply] = h.base(ctx, h.request.OfReceipt(apply))
		} else {
			others[apply] = h.base(ctx, h.request.Guess())
			c.noteStaleReceipt()
		}
		return others[apply]
	}
	c.Evidence.Base = base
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
			h.Note("The base cannot be read (%v). Give another with --base.", err)
		} else {
			revision.WithItsModules = h.withItsModules(ctx, version, revision.Config.Config)
		}
		base.Revisions = append(base.Revisions, revision)
	}
	base.Elsewhere = sync.OnceValue(func() []facts.Copy { return h.elsewhere(b) })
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
	if h.Checkout != nil && h.Checkout.Repo.Resolve("HEAD") != "" {
		base.Unheld, base.Head, base.Own = h.Checkout.Unheld, h.head, h.since(b.Fork)
	}
	return base
}

func (c *Case) noteMissingLock() {
	if c.Baseline.Receipt != nil || len(c.Plan.Changes) == 0 || len(c.Config().Providers) == 0 {
		return
	}
	for _, revision := range c.Evidence.Base.Readable() {
		if old := revision.Config.Config; old.Providers == nil && len(old.Root.Files) > 0 {
			c.Note("The base has no .terraform.lock.hcl, so a provider upgrade cannot be seen. Commit the lock file.")
		}
	}
}
