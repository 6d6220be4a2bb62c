package config

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// Downloads says where the modules that are not local can be read.
type Downloads struct {
	Files Files
	// Modules is keyed as the engine's manifest is. The key "" is a Terragrunt
	// unit's remote source.
	Modules map[string]Download
}

// Download is one entry of the engine's module manifest.
type Download struct{ Key, Source, Version, Dir string }

// ReadDownloads reads the manifest that `init` left in dataDir, for an engine
// that runs in workDir. Both are names in files.
func ReadDownloads(files Files, workDir, dataDir string) Downloads {
	downloads := Downloads{Files: files, Modules: map[string]Download{}}
	content, _ := files.ReadFile(path.Join(dataDir, "modules/modules.json"))
	var manifest struct{ Modules []Download }
	if json.Unmarshal(textfile.Decode(content), &manifest) != nil {
		return downloads
	}
	for _, module := range manifest.Modules {
		if !filepath.IsAbs(module.Dir) {
			module.Dir = path.Join(workDir, strings.ReplaceAll(module.Dir, `\`, "/"))
		}
		downloads.Modules[module.Key] = module
	}
	return downloads
}

// Source is where a module that is not local comes from.
type Source struct {
	// Key is the call's key in the manifest.
	Key string
	// Address and Constraint are as written; Version is what was installed.
	Address, Constraint, Version string
	// Dir is where it was installed, if it was.
	Dir      string
	Location Location
}

// Sources returns the modules that are not local, in key order.
func (c *Config) Sources() []Source {
	return slices.SortedFunc(maps.Values(c.sources), func(a, b Source) int { return strings.Compare(a.Key, b.Key) })
}

// SourcesOf returns the modules that are not local on the way from the root to
// the module with that key, outermost first.
func (c *Config) SourcesOf(key string) (found []Source) {
	for end := range len(key) + 1 {
		if end == 0 || end == len(key) || key[end] == '.' {
			if source, ok := c.sources[key[:end]]; ok {
				found = append(found, source)
			}
		}
	}
	return found
}

// staticArgument returns the source or version of the call with that key, which
// newer engines let read locals and variables. The variables' values may come
// from outside the files, so until they are given, the manifest says what `init` made of it.
func (c *Config) staticArgument(key string, call *Block, name string) string {
	expr := call.Arguments[name]
	if text := expr.constant(); text != "" || expr == nil {
		return text
	}
	inputs := c.sourceInputs
	if inputs == nil {
		inputs, _ = c.Inputs(nil)
	}
	s := NewEvaluator(c, inputs, WorldsOf(&plan.Plan{}).At(Refreshed)).root
	steps := strings.Split(key, ".")
	for _, step := range steps[:len(steps)-1] {
		s = s.child(plan.Call{Name: step})
	}
	value := s.eval(expr.Expression, nil)
	installed, ok := c.options.Downloads.Modules[key]
	varies := readsOf(value).Has(ReadsVariable)
	c.sourcesVary = c.sourcesVary || varies
	provisional := varies && c.sourceInputs == nil
	switch {
	case !ok, value.IsKnown() && !provisional:
		return fromCty(value).Text()
	case name == "version":
		return installed.Version
	}
	return installed.Source
}
