package gather

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/plan"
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
func loadConfiguration(ctx context.Context, d *Dossier) error {
	if dir := d.Options.Dir; dir != "" && !paths.IsDir(dir) {
		return fmt.Errorf("--dir %s is not a folder; give the folder in which the plan was made", dir)
	}
	var why string
	for _, folder := range d.Options.Folders(d.Path, d.Unit) {
		dir, err := filepath.Abs(folder)
		if err != nil {
			return err
		}
		loaded, mismatch := d.loader().loadFolder(dir)
		if loaded != nil {
			d.Dir = dir
			d.Checkout, d.GitFailure = d.session.checkouts.Open(ctx, dir)
			if err := readReceipt(d, loaded.Options().Workspace); err != nil {
				return err
			}
			return evaluateFolder(d, loaded)
		}
		// That a guessed folder holds no configuration is no news.
		worthTelling := mismatch != "" || d.Options.Dir != ""
		if why == "" && worthTelling {
			why = fmt.Sprintf("The folder %s was not used: %s.", folder, cmp.Or(mismatch, "it holds no configuration"))
		}
	}
	if len(d.Plan.Changes) > 0 {
		d.notes.add("%s Give --dir with the folder that was planned, so that edits can be told from the rest.", cmp.Or(why, "No configuration was found."))
	}
	if d.Saved != nil && d.Saved.Modules[""] != nil {
		files := d.loader().withPlannedSources(&config.Overlay{}, nil)
		if loaded, err := config.Load(d.loader().withPlannedLock(files), d.loader().options("")); err == nil {
			return evaluate(d, loaded)
		}
	}
	outline := config.FromOutline(d.Plan.Outline)
	inputs, _ := outline.Inputs(nil)
	d.Evidence.Now = config.NewEvaluator(outline, outline.Planned(inputs, d.Plan.Variables), d.Evidence.Worlds.At(config.Refreshed))
	return nil
}

// evaluate sets up Evidence.Now, with the plan's own variables.
func evaluate(d *Dossier, loaded *config.Config) error {
	inputs, err := loaded.Inputs(d.VarFiles)
	if err != nil {
		return err
	}
	inputs = loaded.Planned(inputs, d.Plan.Variables)
	noteSecrets(d.Secrets, inputs)
	if loaded, err = loaded.Resolve(inputs); err != nil {
		return err
	}
	d.Evidence.Now = config.NewEvaluator(loaded, inputs, d.Evidence.Worlds.At(config.Refreshed))
	d.Evidence.Arrivals, d.Evidence.VarFiles, d.Evidence.WorkspaceAssumed = arrivals(d), d.VarFiles, !namesWorkspace(d)
	return nil
}

// namesWorkspace reports whether anything tells which workspace was planned.
func namesWorkspace(d *Dossier) bool {
	if d.Saved != nil || d.Receipt != nil || d.Options.Planned || d.Options.Env.Get("TF_WORKSPACE") != "" {
		return true
	}
	return d.Dir != "" && paths.Exists(filepath.Join(engine.LayoutOf(d.Dir, d.Options.Env).DataDir, "environment"))
}

// Inputs returns the variables of another plan of the same folder, and what its files give them.
func (d *Dossier) Inputs(other *plan.Plan) (planned, written config.Inputs, err error) {
	if written, err = d.Config().Inputs(d.VarFiles); err != nil {
		return nil, nil, err
	}
	planned = d.Config().Planned(written, other.Variables)
	noteSecrets(d.Secrets, planned)
	return planned, written, nil
}
