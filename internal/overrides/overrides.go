// Package overrides puts the override files that a repository keeps into the
// modules that `init` downloaded.
package overrides

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/atomicfile"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/plan"
)

// Kept returns the overrides that the configuration in dir keeps, by module key.
func Kept(dir string) (map[string][]byte, error) {
	files := config.Dir(dir)
	names, err := files.ReadDir(fix.KeptDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	kept := map[string][]byte{}
	for _, name := range names {
		name = path.Join(fix.KeptDir, name)
		if key, ok := fix.KeptKey(name); ok {
			if kept[key], err = files.ReadFile(name); err != nil {
				return nil, err
			}
		}
	}
	return kept, nil
}

// Install makes the downloaded modules hold the kept overrides and no earlier
// ones, and says what it changed. If one does not fit, it changes nothing.
func Install(dir string, env process.Env) (done []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	kept, err := Kept(dir)
	if err != nil {
		return nil, err
	}
	modules := downloaded(dir, env)
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		if err := fits(key, kept[key], modules[key]); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(modules)) {
		target := filepath.Join(modules[key], fix.InstalledName(key))
		installed, missing := os.ReadFile(target)
		content, wanted := kept[key]
		upToDate := missing == nil && bytes.Equal(installed, content)
		switch {
		case wanted && !upToDate:
			err, done = atomicfile.Write(target, content), append(done, fmt.Sprintf("Installed %s into %s.", fix.OverrideFile(key), plan.CallAddress(key)))
		case !wanted && missing == nil:
			err, done = os.Remove(target), append(done, fmt.Sprintf("Removed from %s an override that is no longer kept.", plan.CallAddress(key)))
		}
		if err != nil {
			return nil, err
		}
	}
	return done, nil
}

// Installed returns the override that each downloaded module holds, by key. It is
// nil for one that holds none. dir is absolute.
func Installed(dir string, env process.Env) map[string][]byte {
	installed := map[string][]byte{}
	for key, folder := range downloaded(dir, env) {
		installed[key], _ = config.Dir(folder).ReadFile(fix.InstalledName(key))
	}
	return installed
}

// downloaded returns the folder of each module that is not the user's, by key.
func downloaded(dir string, env process.Env) map[string]string {
	layout := engine.LayoutOf(dir, env)
	caches := []string{filepath.Join(layout.DataDir, folders.Modules)}
	if engine.IsUnit(dir) && layout.WorkDir != dir {
		caches = append(caches, filepath.Join(dir, folders.TerragruntCache))
	}
	dirs := map[string]string{}
	for key, module := range config.ReadDownloads(config.Dir(dir), filepath.ToSlash(layout.WorkDir), filepath.ToSlash(layout.DataDir)).Modules {
		// A module named by an absolute path is a link to the user's own folder.
		folder, err := filepath.EvalSymlinks(filepath.FromSlash(module.Dir))
		if key != "" && err == nil && slices.ContainsFunc(caches, func(cache string) bool { return holds(cache, folder) }) {
			dirs[key] = folder
		}
	}
	return dirs
}

func holds(dir, inner string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	return err == nil && strings.HasPrefix(inner, dir+string(filepath.Separator))
}

// fits checks that the module in dir has each resource that content overrides.
func fits(key string, content []byte, dir string) error {
	name := fix.OverrideFile(key)
	if dir == "" {
		return fmt.Errorf("%s is for %s, which is not among the downloaded modules; run `init` first, or delete the file if the module is gone or now your own", name, plan.CallAddress(key))
	}
	var parser config.Parser
	kept, err := parser.Parse(name, content)
	if err != nil {
		return err
	}
	var declared []string
	names, _ := config.Dir(dir).ReadDir(".")
	for _, source := range names {
		text, err := config.Dir(dir).ReadFile(source)
		if err != nil || !config.IsSource(source) || config.IsOverride(source) {
			continue
		}
		if file, err := parser.Parse(source, text); err == nil {
			declared = append(declared, resources(file)...)
		}
	}
	for _, resource := range resources(kept) {
		if !slices.Contains(declared, resource) {
			return fmt.Errorf("%s overrides %s, which %s no longer has; delete that block, then run `planblame fix` to see whether the fix is still needed", name, resource, plan.CallAddress(key))
		}
	}
	return nil
}

func resources(file *config.File) (names []string) {
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "resource", LabelNames: []string{"type", "name"}}}})
	for _, block := range content.Blocks {
		names = append(names, strings.Join(block.Labels, "."))
	}
	return names
}
