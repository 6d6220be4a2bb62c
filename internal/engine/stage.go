package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/engine/private"
)

// Staging has Terragrunt prepare a unit for a plan, and stops it there. This
// program stands in for the engine: it notes how Terragrunt calls it, and
// ends Terragrunt before any after_hook can announce a plan that is only an
// experiment.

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

const (
	standInName = "planblame-stand-in"
	ordersFile  = "orders.json"
)

// orders tell the stand-in what to do.
type orders struct {
	Engine, Unit, Modules string
}

// call is how the stand-in was called.
type call struct {
	Dir       string
	Env, Args []string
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

func installStandIn(dir string, orders orders) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if err := writeJSON(filepath.Join(dir, ordersFile), orders); err != nil {
		return "", err
	}
	path := filepath.Join(dir, standInName)
	if runtime.GOOS != "windows" {
		return path, os.Symlink(self, path)
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return path + ".exe", os.WriteFile(path+".exe", program, 0o700)
}

// The stand-in is told by its name and not by a variable, which a hook that
// runs planblame would inherit. It starts here so that test binaries have it too.
func init() {
	if len(os.Args) < 2 || strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != standInName {
		return
	}
	err := standIn(filepath.Dir(os.Args[0]), os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func standIn(home string, args []string) error {
	var orders orders
	if err := readJSON(filepath.Join(home, ordersFile), &orders); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	this := call{dir, os.Environ(), args[1:]}
	switch ownUnit := dir == orders.Unit || strings.Contains(dir, cacheKey(orders.Unit)); {
	case args[0] == "plan":
		if err := writeJSON(filepath.Join(home, "plan"), this); err != nil {
			return err
		}
		terragrunt, err := os.FindProcess(os.Getppid())
		if err != nil {
			return err
		}
		return terragrunt.Kill()
	case args[0] == "init" && ownUnit:
		if err := writeJSON(filepath.Join(home, "init"), this); err != nil {
			return err
		}
		return orders.getModules(dir)
	}
	cmd := exec.Command(orders.Engine, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// getModules does the part of init that hooks may rely on, and leaves the
// backend alone. A failure is left for the real init to report.
func (o orders) getModules(dir string) error {
	modules := filepath.Join((&Workspace{Dir: dir, env: os.Environ()}).DataDir(), "modules")
	if !strings.HasPrefix(modules, o.Unit+string(filepath.Separator)) {
		return nil // TF_DATA_DIR may lead to the user's own modules.
	}
	if exists(o.Modules) && !exists(modules) {
		if err := os.CopyFS(modules, os.DirFS(o.Modules)); err != nil {
			return err
		}
	}
	_ = exec.Command(o.Engine, "get").Run()
	return nil
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
