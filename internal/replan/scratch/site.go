package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// A site is the engine, set to run in the copy. Under Terragrunt it runs
// directly, with the folder, variables and flags that Terragrunt prepared.
type site struct {
	*engine.Workspace
	flags []engine.Flag
	// backendFlags are the -backend-config flags that reach the real state.
	backendFlags []string
}

// stagingCache differs from Terragrunt's default, which a unit's download_dir would overrule.
const stagingCache = ".terragrunt-scratch"

// unit returns the copy of the configuration's folder.
func (l *Lab) unit() string { return l.tree.copyOf(l.user.Dir) }

// locate prepares the copy as it now stands for the engine.
func (l *Lab) locate(ctx context.Context) (*site, error) {
	dir, env := l.unit(), l.confine(l.user.Env())
	flags := slices.Clone(l.flags)
	for i, flag := range flags {
		if namesFile(flag) && filepath.IsAbs(flag.Value) && paths.Exists(l.tree.copyOf(flag.Value)) {
			flags[i].Value = l.tree.copyOf(flag.Value)
		}
	}
	initFlags, err := l.user.EnvFlags("init")
	if err != nil {
		return nil, err
	}
	if l.user.IsTerragrunt() {
		staged, err := l.stage(ctx, env)
		if err != nil {
			return nil, err
		}
		extraPlan, planErr := engine.ParseFlags(staged.PlanArgs)
		extraInit, initErr := engine.ParseFlags(staged.InitArgs)
		extraPlan, useErr := usable(extraPlan)
		if err := errors.Join(planErr, initErr, useErr); err != nil {
			return nil, fmt.Errorf("the unit's extra_arguments: %w", err)
		}
		dir, env = staged.Dir, l.confine(staged.Env)
		flags, initFlags = append(extraPlan, flags...), append(initFlags, extraInit...)
	}
	for name, value := range l.options.Variables {
		if _, set := env.Lookup("TF_VAR_" + name); !set {
			env = env.With("TF_VAR_"+name, value)
		}
	}
	if name := l.user.WorkspaceName(); env.Get("TF_WORKSPACE") == "" && name != "default" {
		env = env.With("TF_WORKSPACE", name)
	}
	s := &site{l.user.At(dir, env), flags, engine.Args(initFlags, "backend-config")}
	if !paths.Within(l.tree.dir, s.Dir) || !paths.Within(l.tree.dir, s.DataDir()) {
		return nil, errors.New("the engine would run outside the private copy; check TF_DATA_DIR and Terragrunt's download_dir")
	}
	return s, nil
}

func (l *Lab) stage(ctx context.Context, env process.Env) (*engine.Staged, error) {
	staged, err := l.user.Stage(ctx, engine.Staging{
		Unit:    l.unit(),
		Cache:   filepath.Join(l.unit(), stagingCache),
		Modules: l.tree.copyOf(filepath.Join(l.user.DataDir(), folders.Modules)),
		Env:     env,
	})
	return staged, failed(Rejected, err)
}

// run runs a subcommand other than plan, with the variables that it may need.
func (s *site) run(ctx context.Context, args ...string) ([]byte, error) {
	return s.Run(ctx, slices.Concat(args, s.variableFlags(args[0]))...)
}

func (s *site) variableFlags(verb string) []string {
	return s.EarlyVariables(verb, engine.Args(s.flags))
}

func (s *site) lockPath() string { return filepath.Join(s.Dir, lockfile.Name) }

// lock returns the lock file, or nil when there is none.
func (s *site) lock() []byte {
	data, _ := os.ReadFile(s.lockPath())
	return data
}

// configurationFiles lists the files of the module in dir.
func configurationFiles(dir string) []string {
	var files []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && config.IsSource(entry.Name()) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
