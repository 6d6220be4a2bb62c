package replan

import (
	"context"
	"path"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/replan/scratch"
	"github.com/planblame/planblame/internal/replan/versions"
)

// BaseProviders returns the base's version of each provider that has moved since.
func BaseProviders(c *diagnose.Case) map[string]string {
	locks := c.Evidence.Base.Locks()
	moved := map[string]string{}
	for address, version := range c.Config().Providers {
		for _, lock := range locks {
			if was := lock[address]; was != "" && was != version {
				moved[address] = was
			}
		}
	}
	return moved
}

// Releases lists the versions of a provider that the engine could install, oldest first.
func (b *Bench) Releases(ctx context.Context, address string) ([]string, error) {
	return versions.List(ctx, address, versions.Options{Engine: b.Workspace.Name, Dir: b.Workspace.WorkDir(), Env: b.Workspace.Env()})
}

// RunVersion is Run with another version of one provider.
func (b *Bench) RunVersion(ctx context.Context, address, version string, left int) (*input.Input, *scratch.Result, error) {
	return b.Run(ctx, scratch.Experiment{Label: path.Base(address) + " " + version, Providers: map[string]string{address: version}}, left)
}
