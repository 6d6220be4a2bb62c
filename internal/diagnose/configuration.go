package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
	"github.com/planblame/planblame/internal/textfile"
)

// Folders lists where the configuration of a plan from that file may be.
func (o Options) Folders(file, unit string) []string {
	root := cmp.Or(o.Dir, ".")
	var folders []string
	if unit != "" && unit != "." {
		folders = append(folders, filepath.Join(root, unit))
	}
	if o.Dir == "" && file != "" && filepath.Dir(file) != "." {
		folders = append(folders, filepath.Dir(file))
	}
	return append(folders, root)
}

// loadConfiguration takes the folder that matches the plan, else the saved
// plan's sources, else the plan's outline.
func (c *Case) loadConfiguration(ctx context.Context) error {
	if dir := c.session.Dir; dir != "" && !paths.IsDir(dir) {
		return fmt.Errorf("--dir %s is not a folder; give the folder in which the plan was made", dir)
	}
	var why string
	for _, folder := range c.session.Folders(c.Path, c.Unit) {
		dir, err := filepath.Abs(folder)
		if err != nil {
			return err
		}
		loaded, mismatch := c.loadFolder(dir)
		if loaded != nil {
			c.Dir = dir
			c.Checkout, c.gitFailure = c.session.checkouts.Open(ctx, dir)
			if err := c.readReceipt(loaded.Options().Workspace); err != nil {
				return err
			}
			return c.evaluateFolder(loaded)
		}
		if why == "" && (mismatch != "" || c.session.Dir != "") {
			why = fmt.Sprintf("The folder %s was not used: %s.", folder, cmp.Or(mismatch, "it holds no configuration"))
		}
	}
	if len(c.Plan.Changes) > 0 {
		c.Note("%s Give --dir with the folder that was planned, so that edits can be told from the rest.", cmp.Or(why, "No configuration was found."))
	}
	if c.Saved != nil && c.Saved.Modules[""] != nil {
		files := c.withPlannedSources(&config.Overlay{}, nil)
		if loaded, err := config.Load(c.withPlannedLock(files), c.loadOptions("")); err == nil {
			return c.evaluate(loaded)
		}
	}
	outline := config.FromOutline(c.Plan.Outline)
	inputs, _ := outline.Inputs(nil)
	c.Evidence.Now = config.NewEvaluator(outline, outline.Planned(inputs, c.Plan.Variables), c.Evidence.Worlds.At(config.Refreshed))
	return nil
}

// loadFolder returns the folder's configuration if it is the plan's, and else
// why not. The reason is empty when the folder holds none.
func (c *Case) loadFolder(dir string) (loaded *config.Config, mismatch string) {
	if c.Plan.Engine != "" {
		return c.loadFolderAs(dir, c.Plan.Engine)
	}
	lock, _ := config.Dir(dir).ReadFile(lockfile.Name)
	locked := lockfile.Engine(lock)
	// The lock file may have been written by the other engine.
	engines := []string{engine.Tofu, engine.Terraform}
	if locked == engine.Terraform {
		slices.Reverse(engines)
	}
	for _, name := range engines {
		found, why := c.loadFolderAs(dir, name)
		if found != nil && name == locked {
			c.Plan.Engine = locked
		}
		if mismatch = cmp.Or(mismatch, why); found != nil {
			return found, ""
		}
	}
	return nil, mismatch
}

func (c *Case) loadFolderAs(dir, engineName string) (loaded *config.Config, mismatch string) {
	// The engine decides which files count.
	key := [2]string{dir, engineName}
	if _, bare := c.session.bare.Load(key); bare {
		return nil, ""
	}
	files, options := c.withPlannedLock(config.Dir(dir)), c.loadOptions(dir)
	options.Tofu = engineName != engine.Terraform
	loaded, err := config.Load(files, options)
	if errors.Is(err, config.ErrNoConfiguration) {
		// A unit's configuration may come with the next saved plan.
		if !engine.IsUnit(dir) {
			c.session.bare.Store(key, true)
		}
		return nil, ""
	}
	if err != nil {
		return nil, err.Error()
	}
	if mismatch := cmp.Or(loaded.Disagreement(c.Plan.Outline), c.missingBlock(loaded)); mismatch != "" {
		return nil, "it does not match the plan (" + mismatch + ")"
	}
	if c.Saved == nil || loaded.Unit != nil || c.Scratch {
		return loaded, ""
	}
	if planned := c.withPlannedSources(files, loaded); len(planned.Contents) > 0 {
		c.Note("%s changed after the plan was made, so the saved plan's copy is used.", slices.Min(slices.Collect(maps.Keys(planned.Contents))))
		if loaded, err = config.Load(planned, options); err != nil {
			return nil, err.Error()
		}
	}
	return loaded, ""
}

// missingBlock checks a plan that has no outline by its addresses.
func (c *Case) missingBlock(loaded *config.Config) string {
	if c.Plan.Outline != nil {
		return ""
	}
	for _, change := range c.Plan.Changes {
		instance, ok := change.Address.Parse()
		if !ok || change.After.IsNull() {
			continue
		}
		key := instance.Module.Key()
		if module := loaded.Module(key); module == nil && len(loaded.SourcesOf(key)) == 0 || module != nil && module.Resources[instance.Resource()] == nil {
			return string(instance.Block()) + " is not in the folder"
		}
	}
	return ""
}

func (c *Case) withPlannedLock(files config.Files) config.Files {
	if c.Saved == nil || len(c.Saved.Lock) == 0 {
		return files
	}
	if versions, err := lockfile.Parse(c.Saved.Lock); err != nil || len(versions) == 0 {
		return files
	}
	return &config.Overlay{Contents: map[string][]byte{lockfile.Name: c.Saved.Lock}, Below: files}
}

// withPlannedSources lays the saved plan's sources over the folder's, where they
// differ. With no folder, loaded is nil.
func (c *Case) withPlannedSources(files config.Files, loaded *config.Config) *config.Overlay {
	planned := &config.Overlay{Contents: map[string][]byte{}, Below: files}
	for key, module := range c.Saved.Modules {
		if loaded != nil && (len(loaded.SourcesOf(key)) > 0 || loaded.Module(key) == nil) {
			continue
		}
		dir := filepath.ToSlash(module.Dir)
		if loaded != nil {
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

// loadOptions finds the downloaded modules: the saved plan's, over those in dir.
func (c *Case) loadOptions(dir string) config.Options {
	options := config.Options{Parser: &c.session.parser, Tofu: c.Plan.Engine != engine.Terraform, AbsDir: dir, Getenv: c.session.Env.Getenv}
	options.Downloads = config.Downloads{Modules: map[string]config.Download{}}
	workDir := "."
	if dir != "" {
		layout := engine.LayoutOf(dir, c.session.Env)
		workDir, options.Workspace = paths.Name(dir, layout.WorkDir), layout.Workspace
		options.Downloads = config.ReadDownloads(config.Dir(dir), workDir, paths.Name(dir, layout.DataDir))
		if delete(options.Downloads.Modules, ""); workDir != "." {
			options.Downloads.Modules[""] = config.Download{Dir: workDir}
		} else if engine.IsUnit(dir) {
			workDir = engine.TerragruntCache
		}
	}
	if c.Saved == nil {
		return options
	}
	options.Workspace = cmp.Or(c.Saved.Workspace, options.Workspace)
	planned := &config.Overlay{Contents: map[string][]byte{}, Below: options.Downloads.Files}
	for key, module := range c.Saved.Modules {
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

// evaluate sets up Evidence.Now, with the plan's own variables.
func (c *Case) evaluate(loaded *config.Config) error {
	inputs, err := loaded.Inputs(c.VarFiles)
	if err != nil {
		return err
	}
	inputs = loaded.Planned(inputs, c.Plan.Variables)
	c.noteSecrets(inputs)
	if loaded, err = loaded.Resolve(inputs); err != nil {
		return err
	}
	c.Evidence.Now = config.NewEvaluator(loaded, inputs, c.Evidence.Worlds.At(config.Refreshed))
	c.Evidence.Arrivals, c.Evidence.VarFiles, c.Evidence.WorkspaceAssumed = c.arrivals(), c.VarFiles, !c.namesWorkspace()
	return nil
}

// namesWorkspace reports whether anything tells which workspace was planned.
func (c *Case) namesWorkspace() bool {
	if c.Saved != nil || c.Receipt != nil || c.session.Planned || c.session.Env.Get("TF_WORKSPACE") != "" {
		return true
	}
	return c.Dir != "" && paths.Exists(filepath.Join(engine.LayoutOf(c.Dir, c.session.Env).DataDir, "environment"))
}

func (c *Case) noteSecrets(inputs config.Inputs) {
	for name, in := range inputs {
		if value := in.Value(); (in.Sensitive || secret.SureName(name)) && value.Kind() != plan.KindUnknown {
			c.Secrets.AddValue(value)
		}
	}
}
