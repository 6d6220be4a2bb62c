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

// units lists the tree at --dir in the order in which Terragrunt would run that verb.
func (a *app) units(ctx context.Context, f *flags, verb string) ([]engine.Unit, error) {
	if err := f.checkReceiptFolder(); err != nil {
		return nil, err
	}
	return engine.Units(ctx, engine.Options{Dir: f.Dir, Engine: f.engine, Env: a.env}, verb)
}

func (f *flags) checkReceiptFolder() error {
	if f.Receipt != "" && !paths.IsDir(f.Receipt) {
		return errors.New("each stack has a receipt of its own, so --receipt has to name a folder that exists")
	}
	return nil
}

// unitWithoutPlan is the entry of a unit that was not planned.
func (f *flags) unitWithoutPlan(unit string) report.Plan {
	dir, _ := filepath.Abs(f.unitDir(unit))
	stack := filepath.ToSlash(f.unitDir(unit))
	if top := paths.Repository(dir); top != "" {
		stack = paths.Name(top, dir)
	}
	return report.Plan{Name: unit, Dir: stack}
}
