package diagnose

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

// evaluateFolder settles which variable files are in use, then evaluates.
func (c *Case) evaluateFolder(loaded *config.Config) error {
	for _, given := range c.session.VarFiles {
		name, err := c.varFileName(given)
		if err != nil {
			return err
		}
		c.VarFiles = append(c.VarFiles, name)
	}
	if c.VarFiles == nil && len(c.Plan.Variables) > 0 {
		if c.VarFiles = c.matchingVarFiles(loaded); c.VarFiles != nil {
			c.Note("Variables are read from %s, which matches the plan.", strings.Join(c.VarFiles, " and "))
		}
	}
	if err := c.evaluate(loaded); err != nil {
		return err
	}
	c.noteForgottenVarFile(loaded)
	return nil
}

// noteForgottenVarFile warns when a plan that destroys something leaves
// variables at their defaults which a file in the folder sets.
func (c *Case) noteForgottenVarFile(loaded *config.Config) {
	if c.VarFiles != nil || len(c.Plan.Variables) == 0 || !slices.ContainsFunc(c.Plan.Changes, func(change *plan.Change) bool { return change.Action.Destroys() }) {
		return
	}
	for _, name := range c.varFileCandidates(loaded) {
		assigned, _ := loaded.ReadVarFile(name)
		for _, variable := range slices.Sorted(maps.Keys(assigned)) {
			if now := c.Evidence.Now.Inputs[variable]; now.IsDefault && !strings.HasPrefix(name, "../") && !now.Value().Equal(assigned[variable].Value()) {
				c.Note("The plan leaves var.%s at its default, though %s sets it. Was -var-file forgotten?", variable, name)
				return
			}
		}
	}
}

// varFileName accepts a path from the configuration's folder, as the engine
// does, or from the current one.
func (c *Case) varFileName(given string) (string, error) {
	for _, candidate := range []string{config.Dir(c.Dir).Path(given), given} {
		if _, err := os.Stat(candidate); err == nil {
			absolute, err := filepath.Abs(candidate)
			return paths.Name(c.Dir, absolute), err
		}
	}
	return "", fmt.Errorf("--var-file %s is neither in the configuration's folder nor in the current one; check the path", given)
}

// maxVarFiles bounds the files that are tried.
const maxVarFiles = 500

// matchingVarFiles returns the tracked variable files whose every value is the
// plan's. Files that set the same variable leave it open which was used.
func (c *Case) matchingVarFiles(loaded *config.Config) (matching []string) {
	automatic, err := loaded.Inputs(nil)
	if err != nil {
		return nil
	}
	unexplained := loaded.Planned(automatic, c.Plan.Variables)
	sets := map[string]config.Inputs{}
	for _, name := range c.varFileCandidates(loaded) {
		assigned, err := loaded.ReadVarFile(name)
		if err != nil || len(assigned) == 0 {
			continue
		}
		agrees, needed := true, !strings.HasPrefix(name, "../")
		for variable, in := range loaded.Planned(assigned, c.Plan.Variables) {
			agrees, needed = agrees && !in.Outside, needed || unexplained[variable].Outside
		}
		if agrees && needed {
			sets[name] = assigned
		}
	}
	for name, assigned := range sets {
		rivalled := false
		for other, others := range sets {
			rivalled = rivalled || other != name && len(others) >= len(assigned) && overlap(assigned, others)
		}
		if !rivalled {
			matching = append(matching, name)
		}
	}
	slices.Sort(matching)
	return matching
}

func overlap(a, b config.Inputs) bool {
	for name := range a {
		if _, both := b[name]; both {
			return true
		}
	}
	return false
}

// varFileCandidates lists variable files that the engine does not load unasked, nearest first.
func (c *Case) varFileCandidates(loaded *config.Config) []string {
	var names []string
	if c.Checkout != nil {
		names = c.Checkout.VarFiles()
	} else {
		names = slices.DeleteFunc(config.Walk(loaded.Files, "."), func(name string) bool { return !config.IsVarFile(name) })
	}
	// An automatic file elsewhere belongs to the configuration beside it.
	names = slices.DeleteFunc(names, func(name string) bool {
		if !config.IsAutoVarFile(name) {
			return false
		}
		beside, _ := loaded.Files.ReadDir(path.Dir(name))
		return slices.ContainsFunc(beside, config.IsSource)
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "../") - strings.Count(b, "../") })
	return names[:min(len(names), maxVarFiles)]
}
