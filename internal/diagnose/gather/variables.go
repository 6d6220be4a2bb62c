package gather

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
)

// evaluateFolder settles which variable files are in use, then evaluates.
func evaluateFolder(d *Dossier, loaded *config.Config) error {
	for _, given := range d.Options.VarFiles {
		name, err := varFileName(d.Dir, given)
		if err != nil {
			return err
		}
		d.VarFiles = append(d.VarFiles, name)
	}
	if d.VarFiles == nil && len(d.Plan.Variables) > 0 {
		if d.VarFiles, d.rivalVarFiles = inferVarFiles(d, loaded); d.VarFiles != nil {
			d.notes.add("Variables are read from %s, which matches the plan.", strings.Join(d.VarFiles, " and "))
		}
	}
	if err := evaluate(d, loaded); err != nil {
		return err
	}
	noteForgottenVarFile(d, loaded)
	return nil
}

// noteForgottenVarFile warns when a plan that destroys something leaves
// variables at their defaults which a file in the folder sets.
func noteForgottenVarFile(d *Dossier, loaded *config.Config) {
	if d.VarFiles != nil || len(d.Plan.Variables) == 0 || !slices.ContainsFunc(d.Plan.Changes, func(change *plan.Change) bool { return change.Action.Destroys() }) {
		return
	}
	for _, name := range varFileCandidates(d, loaded) {
		assigned, _ := loaded.ReadVarFile(name)
		for _, variable := range slices.Sorted(maps.Keys(assigned)) {
			if now := d.Evidence.Now.Inputs[variable]; now.IsDefault && !strings.HasPrefix(name, "../") && !now.Value().Equal(assigned[variable].Value()) {
				d.notes.add("The plan leaves var.%s at its default, though %s sets it. Was -var-file forgotten?", variable, name)
				return
			}
		}
	}
}

// SpareVarFiles lists the variable files at hand that the plan was not given.
func (d *Dossier) SpareVarFiles() []string {
	if d.Dir == "" {
		return nil
	}
	return slices.DeleteFunc(varFileCandidates(d, d.Config()), func(name string) bool { return slices.Contains(d.VarFiles, name) })
}

// varFileName accepts a path from the configuration's folder, as the engine
// does, or from the current one.
func varFileName(dir, given string) (string, error) {
	for _, candidate := range []string{config.Dir(dir).Path(given), given} {
		if _, err := os.Stat(candidate); err == nil {
			absolute, err := filepath.Abs(candidate)
			return paths.Name(dir, absolute), err
		}
	}
	return "", fmt.Errorf("--var-file %s is neither in the configuration's folder nor in the current one; check the path", given)
}

// inputsOf evaluates an earlier version's variables with today's variable files.
func inputsOf(d *Dossier, version *config.Config) (config.Inputs, error) {
	var names []string
	for _, name := range d.VarFiles {
		if earlier := earlierName(d, version.Files, name); earlier != "" {
			names = append(names, earlier)
		}
	}
	inputs, err := version.Inputs(names)
	if err != nil || len(inputs) == 0 {
		return inputs, err
	}
	// Any of the rivals may have been passed, so only an edit that they all got counts.
	for _, rival := range d.rivalVarFiles {
		others, _ := version.ReadVarFile(rival)
		today, _ := d.Config().ReadVarFile(rival)
		for name := range today {
			if !others[name].Value().Equal(inputs[name].Value()) {
				inputs[name] = d.Evidence.Now.Inputs[name]
			}
		}
	}
	return inputs, nil
}
