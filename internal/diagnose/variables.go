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
		if c.inferVarFiles(loaded); c.VarFiles != nil {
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

// inputsOf evaluates an earlier version's variables with today's variable files.
func (c *Case) inputsOf(version *config.Config) (config.Inputs, error) {
	var names []string
	for _, name := range c.VarFiles {
		if earlier := c.earlierName(version.Files, name); earlier != "" {
			names = append(names, earlier)
		}
	}
	inputs, err := version.Inputs(names)
	if err != nil || len(inputs) == 0 {
		return inputs, err
	}
	// Any of the rivals may have been passed, so only an edit that they all got counts.
	for _, rival := range c.rivalVarFiles {
		others, _ := version.ReadVarFile(rival)
		today, _ := c.Config().ReadVarFile(rival)
		for name := range today {
			if !others[name].Value().Equal(inputs[name].Value()) {
				inputs[name] = c.Evidence.Now.Inputs[name]
			}
		}
	}
	return inputs, nil
}

// earlierName returns the name that a version has a variable file under, or "". One
// that is new there is the only file of that name which has left another folder.
func (c *Case) earlierName(version config.Files, name string) string {
	if _, err := version.ReadFile(name); err == nil {
		return name
	}
	moved := slices.DeleteFunc(config.Walk(version, "."), func(other string) bool {
		if path.Base(other) != path.Base(name) {
			return true
		}
		_, err := c.Config().Files.ReadFile(other)
		return err == nil
	})
	if len(moved) != 1 {
		return ""
	}
	return moved[0]
}
