package scratch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// module is an entry in the engine's list of installed modules.
type module struct {
	Key, Source string
	Version     string `json:",omitempty"`
	Dir         string
}

type manifest struct{ Modules []module }

func manifestPath(w *engine.Workspace) string {
	return filepath.Join(w.DataDir(), folders.Modules, "modules.json")
}

// readManifest returns the modules by key, or none when the file is missing or damaged.
func readManifest(path string) []module {
	var read manifest
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &read) != nil {
		return nil
	}
	return slices.SortedFunc(slices.Values(read.Modules), func(a, b module) int { return strings.Compare(a.Key, b.Key) })
}

// confineManifest points the copy at its own modules. With an absolute
// TF_DATA_DIR, the list holds the paths of the user's.
func (l *Lab) confineManifest() error {
	path := l.tree.copyOf(manifestPath(l.user))
	modules := readManifest(path)
	if modules == nil {
		return nil
	}
	for i, module := range modules {
		if dir := filepath.FromSlash(module.Dir); filepath.IsAbs(dir) {
			modules[i].Dir = filepath.ToSlash(l.tree.copyOf(dir))
		}
	}
	data, err := json.Marshal(manifest{modules})
	if err != nil {
		return err
	}
	return l.tree.write(path, data)
}

// getModules downloads the modules that are missing or whose source changed.
func (l *Lab) getModules(ctx context.Context, s *site) error {
	_, err := s.run(ctx, "get", "-no-color")
	return failed(CannotInstall, err)
}

// moduleDirs returns the folder of each module by key; the root's key is "".
func (s *site) moduleDirs() map[string]string {
	dirs := map[string]string{"": s.Dir}
	for _, module := range readManifest(manifestPath(s.Workspace)) {
		dirs[module.Key] = paths.Resolve(s.Dir, module.Dir)
	}
	return dirs
}

func (l *Lab) writeModuleFiles(s *site, modules map[string]map[string][]byte) error {
	dirs := s.moduleDirs()
	for key, files := range modules {
		dir, ok := dirs[key]
		if !ok {
			return fmt.Errorf("the configuration has no module %q to put files in", key)
		}
		if err := l.writeFiles(dir, files); err != nil {
			return err
		}
	}
	return nil
}

// manifest returns the list of installed modules, or nil when there is none.
func (s *site) manifest() []byte {
	var text []byte
	for _, module := range readManifest(manifestPath(s.Workspace)) {
		text = fmt.Appendln(text, module)
	}
	return text
}
