package scratch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// Experiment is a variation of the untouched copy. The zero value is the control.
type Experiment struct {
	// Label describes the experiment to people.
	Label string
	// Files holds new contents by slash path from the configuration's folder,
	// which may start with "../". A nil content removes the file.
	Files map[string][]byte
	// ModuleFiles is the same for each module's folder, by the module's key.
	ModuleFiles map[string]map[string][]byte
	// Providers holds versions by full address. They overrule every constraint.
	Providers map[string]string
}

// Result is an experiment's plan. Its paths are valid until the lab is closed.
type Result struct {
	// JSON and SavedPlan are the paths of the plan in its two forms.
	JSON, SavedPlan string
	// Diagnostics is not empty when prevent_destroy stopped the plan. It is
	// then partial, and older engines leave out the very change that stopped it.
	Diagnostics []engine.Diagnostic
	// Providers holds the versions that planned, by full address.
	Providers map[string]string
}

// Plan runs an experiment. An error from the engine is a *Failure.
func (l *Lab) Plan(ctx context.Context, experiment Experiment) (*Result, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	swaps := map[string]string{}
	for address, version := range experiment.Providers {
		swaps[strings.ToLower(address)] = version
	}
	experiment.Providers = swaps

	s, err := l.arrange(ctx, experiment)
	if err != nil {
		return nil, l.explain(ctx, nil, err)
	}
	result, err := l.conduct(ctx, s, experiment)
	return result, l.explain(ctx, s, err)
}

// arrange resets the copy and writes the experiment's files.
func (l *Lab) arrange(ctx context.Context, experiment Experiment) (*site, error) {
	if err := l.tree.reset(); err != nil {
		return nil, fmt.Errorf("cannot reset the copy: %w", err)
	}
	if err := l.writeFiles(l.unit(), experiment.Files); err != nil {
		return nil, err
	}
	if l.user.IsTerragrunt() && len(experiment.Files) > 0 {
		return l.restage(ctx, experiment.Files)
	}
	return l.control, nil
}

// restage has Terragrunt prepare the changed unit, and hands it what the
// control installed. Terragrunt leaves files that are no longer generated or
// in the source in its cache, so such changes start from an empty one.
func (l *Lab) restage(ctx context.Context, files map[string][]byte) (*site, error) {
	for name, content := range files {
		if content == nil || strings.Contains(path.Base(name), ".hcl") {
			if err := l.tree.remove(filepath.Join(l.unit(), stagingCache)); err != nil {
				return nil, err
			}
		}
	}
	s, err := l.locate(ctx)
	if err != nil {
		return nil, err
	}
	if _, given := files[lockfile.Name]; !given && l.controlLock != nil {
		if err := l.tree.write(s.lockPath(), l.controlLock); err != nil {
			return nil, err
		}
	}
	return s, errors.Join(l.tree.sync(l.tree.untouched(l.control.DataDir()), s.DataDir()), l.overrideBackend(s))
}

func (l *Lab) writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		var err error
		switch {
		case path.IsAbs(name) || filepath.IsAbs(name) || !paths.Within(l.tree.dir, target):
			err = errors.New("it is outside the copy")
		case content == nil:
			err = l.tree.remove(target)
		default:
			err = l.tree.write(target, content)
		}
		if err != nil {
			return fmt.Errorf("cannot change %s for an experiment: %w", name, err)
		}
	}
	return nil
}

// conduct installs what the experiment lacks, and plans.
func (l *Lab) conduct(ctx context.Context, s *site, experiment Experiment) (*Result, error) {
	if len(experiment.Files) > 0 {
		if err := l.getModules(ctx, s); err != nil {
			return nil, err
		}
	}
	modulesChanged := !bytes.Equal(s.manifest(), l.controlModules)
	if err := l.writeModuleFiles(s, experiment.ModuleFiles); err != nil {
		return nil, err
	}
	fresh, err := l.provide(ctx, s, experiment.Providers, modulesChanged)
	if err != nil {
		return nil, err
	}
	result, err := l.plan(ctx, s)
	// The files may use a provider that the control does not.
	if failure, ok := errors.AsType[*engine.Error](err); ok && failure.NeedsInit() && !fresh {
		if err := l.initialise(ctx, s, experiment.Providers); err != nil {
			return nil, err
		}
		result, err = l.plan(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	l.remote = false
	result.Providers, err = lockfile.Parse(s.lock())
	return result, err
}

// provide runs init unless the control's providers will do, and says whether it did.
func (l *Lab) provide(ctx context.Context, s *site, swaps map[string]string, modulesChanged bool) (bool, error) {
	if len(swaps) > 0 {
		if !s.AtLeast("0.14") {
			return false, fmt.Errorf("trying another provider version needs a lock file, which %s %s lacks; use 0.14 or later", s.Name, s.Version)
		}
		if err := l.forceVersions(s, swaps); err != nil {
			return false, err
		}
	}
	wanted, err := lockfile.Parse(s.lock())
	if err != nil {
		return false, err
	}
	maps.Copy(wanted, swaps)
	installed, err := lockfile.Parse(l.controlLock)
	if err != nil || modulesChanged || !maps.Equal(wanted, installed) {
		return true, l.initialise(ctx, s, swaps)
	}
	if l.controlLock == nil {
		return false, nil
	}
	return false, l.tree.write(s.lockPath(), l.controlLock) // Its checksums fit what is installed.
}

func (l *Lab) plan(ctx context.Context, s *site) (*Result, error) {
	l.plans.Add(1)
	planned, err := s.Plan(ctx, engine.Args(s.flags), nil)
	if err != nil {
		return nil, failed(PlanFailed, err)
	}
	defer planned.Close()
	if planned.Failure != nil && !onlyPreventsDestroy(planned.Failure) {
		return nil, failed(PlanFailed, planned.Failure)
	}
	dir, err := l.newDir("plan")
	if err != nil {
		return nil, err
	}
	result := &Result{JSON: filepath.Join(dir, "plan.json"), SavedPlan: filepath.Join(dir, "tfplan")}
	if planned.Failure != nil {
		result.Diagnostics = l.translate(ctx, s, planned.Failure.Diagnostics)
	}
	return result, errors.Join(os.Rename(planned.JSON, result.JSON), os.Rename(planned.SavedPlan, result.SavedPlan))
}
