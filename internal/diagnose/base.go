package diagnose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/config"
)

func (c *Case) findBase(ctx context.Context) (err error) {
	if c.Dir == "" {
		return nil
	}
	request := baseline.Request{Revision: c.session.Base, Dir: c.session.BaseDir, Getenv: c.session.Env.Getenv, Checkout: c.Checkout, Scope: c.Scope}
	if request.Dir != "" && c.Unit != "" && c.Unit != "." {
		request.Dir = config.Dir(request.Dir).Path(c.Unit)
	}
	if request.Revision == "" && request.Dir == "" {
		if request.Receipt, err = c.matchingReceipt(); err != nil {
			return err
		}
	}
	if c.Baseline, err = baseline.Find(request); err != nil {
		return err
	}
	if c.Baseline == nil {
		if len(c.Plan.Changes) > 0 {
			c.Note("There is no git history here. Give --base-dir with the configuration as last applied, or apply with `planblame apply`.")
		}
		return nil
	}
	c.Notes = append(c.Notes, c.Baseline.Notes...)
	c.attachBase()
	for i, revision := range c.Evidence.Base.Revisions {
		if revision.Config != nil {
			revision.WithItsModules = c.withItsModules(ctx, c.Baseline.Versions[i], revision.Config.Config)
		}
	}
	if c.Baseline.Kind == "folder" && c.Evidence.Base.Revisions[0].Config != nil && len(c.Evidence.Base.Revisions[0].Config.Config.Root.Files) == 0 {
		return fmt.Errorf("--base-dir %s holds no configuration; give the folder as it was last applied", request.Dir)
	}
	c.noteMissingLock()
	return nil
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
	scope.Files = slices.Concat(c.VarFiles, c.Evidence.Now.FilesRead())
	return scope
}

// attachBase turns Baseline into evidence. History is loaded on demand.
func (c *Case) attachBase() {
	b := c.Baseline
	if b == nil {
		return
	}
	base := &blame.Base{Guessed: b.Guessed, Shallow: b.Shallow, Receipt: b.Receipt, Pending: b.Pending}
	if b.Fork != nil {
		base.Fork, _ = c.revision(*b.Fork)
	}
	loaded := map[string]*blame.Revision{}
	for _, version := range b.Versions {
		revision, err := c.revision(version)
		if err != nil {
			c.Note("The base cannot be read (%v). Give another with --base.", err)
		}
		base.Revisions, loaded[version.Commit] = append(base.Revisions, revision), revision
	}
	if b.History != nil {
		base.History = func(n int) *blame.Revision {
			if n >= len(b.History) {
				return nil
			}
			if commit := b.History[n].Commit; loaded[commit] == nil {
				// A commit that does not load was never applied.
				loaded[commit], _ = c.revision(b.History[n])
			}
			return loaded[b.History[n].Commit]
		}
	}
	if c.Checkout != nil && b.Kind != "folder" {
		base.Untracked = c.Checkout.Untracked
	}
	c.Evidence.Base = base
}

// revision is never nil; on an error its Config is.
func (c *Case) revision(version baseline.Version) (*blame.Revision, error) {
	evaluator, err := c.evaluateVersion(version, c.Config().Options())
	return &blame.Revision{Label: version.Label(), Config: evaluator}, err
}

func (c *Case) evaluateVersion(version baseline.Version, options config.Options) (*config.Evaluator, error) {
	loaded, err := config.Load(version.Files, options)
	if errors.Is(err, config.ErrNoConfiguration) {
		loaded, err = config.Empty(), nil
	}
	if err != nil {
		return nil, err
	}
	varFiles := slices.DeleteFunc(slices.Clone(c.VarFiles), func(name string) bool {
		_, err := version.Files.ReadFile(name)
		return err != nil
	})
	inputs, err := loaded.Inputs(varFiles)
	if err != nil {
		return nil, err
	}
	c.noteSecrets(inputs)
	return config.NewEvaluator(loaded, inputs.Holding(c.Evidence.Now.Inputs), c.Evidence.Worlds.BeforeMoves()), nil
}

func (c *Case) noteMissingLock() {
	if c.Baseline.Receipt != nil || len(c.Plan.Changes) == 0 || len(c.Config().Providers) == 0 {
		return
	}
	for _, revision := range c.Evidence.Base.Revisions {
		if old := revision.Config; old != nil && old.Config.Providers == nil && len(old.Config.Root.Files) > 0 {
			c.Note("The base has no .terraform.lock.hcl, so a provider upgrade cannot be seen. Commit the lock file.")
		}
	}
}
