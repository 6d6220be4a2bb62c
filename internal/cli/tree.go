package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/paths"
	"github.com/planblame/planblame/internal/report"
)

// unitDir returns the folder of a unit below --dir, or --dir itself for "".
func (f *flags) unitDir(unit string) string { return filepath.Join(f.Dir, filepath.FromSlash(unit)) }

// forUnit returns the flags as they would be given for that unit alone.
func (f flags) forUnit(unit string) *flags {
	for _, dir := range []*string{&f.Dir, &f.BaseDir, &f.Receipt} {
		if *dir != "" {
			*dir = filepath.Join(*dir, filepath.FromSlash(unit))
		}
	}
	if !paths.IsDir(f.Receipt) {
		f.Receipt = ""
	}
	return &f
}

// anchorVarFiles makes each --var-file mean the same file in every unit.
func (f *flags) anchorVarFiles() {
	for i, name := range f.VarFiles {
		if inDir := paths.Resolve(f.Dir, name); paths.Exists(inDir) {
			name = inDir
		}
		f.VarFiles[i], _ = filepath.Abs(name)
	}
}

func (f *flags) checkReceiptFolder() error {
	if f.Receipt != "" && !paths.IsDir(f.Receipt) {
		return errors.New("each stack has a receipt of its own, so --receipt has to name a folder that exists")
	}
	return nil
}

// tree is the Terragrunt units below --dir.
type tree struct{ f *flags }

// List returns them in the order in which Terragrunt would run that verb.
func (t tree) List(ctx context.Context, verb string) ([]engine.Unit, error) {
	if err := t.f.checkReceiptFolder(); err != nil {
		return nil, err
	}
	return engine.Units(ctx, engine.Options{Dir: t.f.Dir, Engine: t.f.engine, Env: t.f.Env}, verb)
}

func (t tree) Dir(unit string) string { return t.f.unitDir(unit) }

// Unplanned returns the report's entry for a unit that has no plan.
func (t tree) Unplanned(unit string) report.Plan {
	dir, _ := filepath.Abs(t.Dir(unit))
	stack := filepath.ToSlash(t.Dir(unit))
	if top := paths.Repository(dir); top != "" {
		stack = paths.Name(top, dir)
	}
	return report.Plan{Name: unit, Dir: stack}
}
