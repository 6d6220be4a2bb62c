package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/planblame/planblame/internal/engine/private"
)

// Staged is how Terragrunt would run the engine.
type Staged struct {
	Dir string
	Env []string
	// InitArgs and PlanArgs follow the subcommand. InitArgs is nil when
	// Terragrunt saw no need for init.
	InitArgs, PlanArgs []string
}

// Staging says where to stage a unit.
type Staging struct {
	// Unit is a copy of the workspace's folder: Terragrunt writes there.
	Unit string
	// Cache takes the place of every unit's .terragrunt-cache.
	Cache string
	// Modules, if it exists, holds downloaded modules to start from.
	Modules string
	Env     []string
}

// Stage fetches the source of a copy of the unit, generates its files,
// resolves its inputs and runs the hooks that come before a plan.
func (w *Workspace) Stage(ctx context.Context, staging Staging) (*Staged, error) {
	dir, err := private.New(w.env)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	standIn, err := installStandIn(dir.Path, orders{w.binary, staging.Unit, staging.Modules})
	if err != nil {
		return nil, fmt.Errorf("cannot prepare to run Terragrunt: %w", err)
	}
	staged := *w
	staged.Dir, staged.binary, staged.env = staging.Unit, standIn, staging.Env
	// Nothing may create or update a bucket, and the provider cache server would not outlive Terragrunt.
	env := staged.quiet().
		Without("TG_BACKEND_BOOTSTRAP=", "TG_NO_AUTO_INIT=", "TG_PROVIDER_CACHE", "TERRAGRUNT_PROVIDER_CACHE", "TERRAGRUNT_DOWNLOAD=").
		With("TG_BACKEND_REQUIRE_BOOTSTRAP", "true").
		With("TG_DISABLE_BUCKET_UPDATE", "true").
		With("TG_DOWNLOAD_DIR", staging.Cache)
	runErr := staged.run(ctx, "plan", staged.command(env, "plan", "-lock=false"))

	var initCall, planCall call
	if err := readJSON(filepath.Join(dir.Path, "plan"), &planCall); err != nil || ctx.Err() != nil {
		if runErr == nil {
			runErr = errors.New("terragrunt did not get as far as planning; check that the unit is not skipped or excluded")
		}
		return nil, runErr
	}
	_ = readJSON(filepath.Join(dir.Path, "init"), &initCall) // Absent when no init was needed.
	return &Staged{planCall.Dir, planCall.Env, initCall.Args, planCall.Args}, nil
}
