package gather

import (
	"path"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

// upwardPath matches the fixed start of a path that leaves a folder.
var upwardPath = regexp.MustCompile(`"(\$\{path\.(module|root|cwd)\}/)?((?:\.\./)+[^"$*]*)`)

// Surroundings lists what the configuration in dir may read outside it: the
// folders of its modules, and the paths that its text spells.
func (s *Session) Surroundings(dir string) []string {
	unplanned := loader{Input: &input.Input{Plan: &plan.Plan{}}, session: s}
	loaded, err := config.Load(config.Dir(dir), unplanned.options(dir))
	if err != nil {
		// The engine words this better.
		return nil
	}
	names := loaded.OwnDirs()[1:]
	for _, file := range loaded.OwnFiles() {
		for _, match := range upwardPath.FindAllSubmatch(file.Source, -1) {
			from := "."
			if string(match[2]) == "module" {
				from = path.Dir(file.Name)
			}
			name := path.Join(from, string(match[3]))
			if !paths.Exists(config.Dir(dir).Path(name)) {
				name = path.Dir(name)
			}
			if path.Base(name) != ".." && paths.Exists(config.Dir(dir).Path(name)) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
