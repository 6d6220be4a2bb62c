package gather

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// loader reads a configuration as it was when a plan was made.
type loader struct {
	*input.Input
	session *Session
	notes   *notes
	limits  config.Limits
}

func (d *Dossier) loader() loader { return loader{d.Input, d.session, &d.notes, d.limits} }

// loadFolder returns the folder's configuration if it is the plan's, and else
// why not. The reason is empty when the folder holds none.
func (l loader) loadFolder(dir string) (loaded *config.Config, mismatch string) {
	if l.Plan.Engine != "" {
		return l.loadFolderAs(dir, l.Plan.Engine)
	}
	lock, _ := config.Dir(dir).ReadFile(lockfile.Name)
	locked := lockfile.Engine(lock)
	// The lock file may have been written by the other engine.
	engines := []string{engine.Tofu, engine.Terraform}
	if locked == engine.Terraform {
		slices.Reverse(engines)
	}
	for _, name := range engines {
		found, why := l.loadFolderAs(dir, name)
		if found != nil && name == locked {
			l.Plan.Engine = locked
		}
		if mismatch = cmp.Or(mismatch, why); found != nil {
			return found, ""
		}
	}
	return nil, mismatch
}

func (l loader) loadFolderAs(dir, engineName string) (loaded *config.Config, mismatch string) {
	// The engine decides which files count.
	key := [2]string{dir, engineName}
	if _, bare := l.session.bare.Load(key); bare {
		return nil, ""
	}
	files, options := l.withPlannedLock(config.Dir(dir)), l.options(dir)
	options.Tofu = engineName != engine.Terraform
	loaded, err := config.Load(files, options)
	if errors.Is(err, config.ErrNoConfiguration) {
		// A unit's configuration may come with the next saved plan.
		if !engine.IsUnit(dir) {
			l.session.bare.Store(key, true)
		}
		return nil, ""
	}
	if err != nil {
		return nil, err.Error()
	}
	if mismatch := cmp.Or(loaded.Disagreement(l.Plan.Outline), l.missingBlock(loaded)); mismatch != "" {
		return nil, "it does not match the plan (" + mismatch + ")"
	}
	if l.Saved == nil || loaded.Unit != nil || l.Scratch {
		return loaded, ""
	}
	if planned := l.withPlannedSources(files, loaded); len(planned.Contents) > 0 {
		l.notes.add("%s changed after the plan was made, so the saved plan's copy is used.", slices.Min(slices.Collect(maps.Keys(planned.Contents))))
		if loaded, err = config.Load(planned, options); err != nil {
			return nil, err.Error()
		}
	}
	return loaded, ""
}

// missingBlock checks a plan that has no outline by its addresses.
func (l loader) missingBlock(loaded *config.Config) string {
	if l.Plan.Outline != nil {
		return ""
	}
	for _, change := range l.Plan.Changes {
		instance, ok := change.Address.Parse()
		if !ok || change.After.IsNull() {
			continue
		}
		if !hasBlock(loaded, instance) {
			return string(instance.Block()) + " is not in the folder"
		}
	}
	return ""
}

// hasBlock allows for any block in a downloaded module that could not be read.
func hasBlock(loaded *config.Config, instance plan.Instance) bool {
	key := instance.Module.Key()
	if module := loaded.Module(key); module != nil {
		return module.Resources[instance.Resource()] != nil
	}
	return len(loaded.SourcesOf(key)) > 0
}

func (l loader) withPlannedLock(files config.Files) config.Files {
	if l.Saved == nil || len(l.Saved.Lock) == 0 {
		return files
	}
	if versions, err := lockfile.Parse(l.Saved.Lock); err != nil || len(versions) == 0 {
		return files
	}
	return &config.Overlay{Contents: map[string][]byte{lockfile.Name: l.Saved.Lock}, Below: files}
}

// withPlannedSources lays the saved plan's sources over the folder's, where they
// differ. With no folder, loaded is nil.
func (l loader) withPlannedSources(files config.Files, loaded *config.Config) *config.Overlay {
	planned := &config.Overlay{Contents: map[string][]byte{}, Below: files}
	for key, module := range l.Saved.Modules {
		dir := filepath.ToSlash(module.Dir)
		if loaded != nil {
			downloaded := len(loaded.SourcesOf(key)) > 0
			if downloaded || loaded.Module(key) == nil {
				continue
			}
			dir = loaded.Module(key).Dir
		}
		for name, content := range module.Files {
			name = path.Join(dir, name)
			if have, err := files.ReadFile(name); err != nil || !textfile.Same(have, content) {
				planned.Contents[name] = content
			}
		}
	}
	return planned
}

// options finds the downloaded modules: the saved plan's, over those in dir.
func (l loader) options(dir string) config.Options {
	options := config.Options{Parser: &l.session.parser, Tofu: l.Plan.Engine != engine.Terraform, AbsDir: dir, Getenv: l.session.Env.Getenv, Limits: l.limits}
	options.Downloads = config.Downloads{Modules: map[string]config.Download{}}
	workDir := "."
	if dir != "" {
		layout := engine.LayoutOf(dir, l.session.Env)
		workDir, options.Workspace = paths.Name(dir, layout.WorkDir), layout.Workspace
		options.Downloads = config.ReadDownloads(config.Dir(dir), workDir, paths.Name(dir, layout.DataDir))
		if delete(options.Downloads.Modules, ""); workDir != "." {
			options.Downloads.Modules[""] = config.Download{Dir: workDir}
		} else if engine.IsUnit(dir) {
			workDir = folders.TerragruntCache
		}
	}
	if l.Saved == nil {
		return options
	}
	options.Workspace = cmp.Or(l.Saved.Workspace, options.Workspace)
	planned := &config.Overlay{Contents: map[string][]byte{}, Below: options.Downloads.Files}
	for key, module := range l.Saved.Modules {
		moduleDir := path.Join(workDir, filepath.ToSlash(module.Dir))
		if key == "" && workDir == "." {
			continue
		}
		options.Downloads.Modules[key] = config.Download{Key: key, Source: module.Source, Version: module.Version, Dir: moduleDir}
		for name, content := range module.Files {
			planned.Contents[path.Join(moduleDir, name)] = content
		}
	}
	options.Downloads.Files = planned
	return options
}
