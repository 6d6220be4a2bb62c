package publish

import (
	"fmt"
	"maps"
	"slices"

	"github.com/planblame/planblame/internal/diagnose"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/overrides"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// overrideNotes says where the planned modules do not hold what the repository keeps for them.
func overrideNotes(c *diagnose.Case) (notes []string) {
	if c.Dir == "" || len(c.Config().Sources()) == 0 {
		return nil
	}
	kept, err := overrides.Kept(c.Dir)
	if err != nil {
		return []string{fmt.Sprintf("The kept overrides cannot be read: %v.", err)}
	}
	const advice = "Run `planblame patch` after init, and plan again."
	installed := plannedOverrides(c)
	for _, key := range slices.Sorted(maps.Keys(installed)) {
		switch content, wanted := kept[key]; {
		case textfile.Same(content, installed[key]):
		case wanted:
			notes = append(notes, fmt.Sprintf("The kept override %s is not installed in %s. %s", fix.OverrideFile(key), plan.CallAddress(key), advice))
		default:
			notes = append(notes, fmt.Sprintf("%s holds an override that is no longer kept. %s", plan.CallAddress(key), advice))
		}
	}
	return notes
}

// plannedOverrides goes by a saved plan's copy of the modules, and else by the disk.
func plannedOverrides(c *diagnose.Case) map[string][]byte {
	if c.Saved == nil || len(c.Saved.Modules) == 0 {
		return overrides.Installed(c.Dir, c.Options.Env)
	}
	installed := map[string][]byte{}
	for key, module := range c.Saved.Modules {
		if key != "" {
			installed[key] = module.Files[fix.InstalledName(key)]
		}
	}
	return installed
}
