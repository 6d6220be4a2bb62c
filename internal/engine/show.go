package engine

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
)

// Show turns a saved plan into JSON. It needs the very engine version that
// wrote the plan. When the folder cannot show it, the plan's own copy of the
// configuration is initialised in a private folder. Of planFlags only the
// variables are used, which OpenTofu may need to decrypt the plan.
func (w *Workspace) Show(ctx context.Context, savedPlan string, planFlags ...string) (*Result, error) {
	savedPlan, err := filepath.Abs(savedPlan)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(savedPlan); err != nil {
		return nil, fmt.Errorf("cannot read the saved plan: %w", err)
	}
	dir, err := private.New(w.env)
	if err != nil {
		return nil, err
	}
	result := &Result{SavedPlan: savedPlan, JSON: filepath.Join(dir.Path, "plan.json"), dir: dir, flags: planFlags}
	if err := w.show(ctx, result); err != nil {
		result.Close()
		return nil, w.explainShow(err)
	}
	return result, nil
}

var otherVersion = regexp.MustCompile(`(?i)plan file was created by|cannot be transferred between|unsupported plan file format`)

func (w *Workspace) show(ctx context.Context, result *Result) error {
	isZip := string(head(result.SavedPlan, 2)) == "PK"
	if w.Dir == "" && !isZip {
		return errors.New("only its own configuration can open an encrypted or remote plan; name the folder with --dir")
	}
	if w.Dir != "" {
		here := w
		if isZip {
			here = w.At(w.WorkDir(), w.env) // Terragrunt would initialise the unit.
		}
		err := here.showHere(ctx, result)
		if failure, ok := errors.AsType[*Error](err); !ok || !isZip || failure.Mentions(otherVersion) {
			return err
		}
	}
	return w.showUnpacked(ctx, result)
}

func (w *Workspace) explainShow(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && failure.Mentions(otherVersion) {
		return fmt.Errorf("only the exact engine version that wrote a saved plan can read it, and this is %s %s; "+
			"give that version with --engine, or give the output of its `show -json`: %w", w.Name, w.Version, err)
	}
	return err
}

// showHere keeps Terragrunt and its hooks out of it unless the engine cannot
// do without the unit's settings.
func (w *Workspace) showHere(ctx context.Context, result *Result) error {
	args := slices.Concat([]string{"show", "-json", "-no-color"}, w.EarlyVariables("show", result.flags), []string{result.SavedPlan})
	output, err := w.At(w.WorkDir(), w.env).Run(ctx, args...)
	if err != nil && w.IsTerragrunt() {
		output, err = w.Run(ctx, args...)
	}
	if err != nil {
		return err
	}
	for line := range bytes.Lines(output) {
		if bytes.HasPrefix(line, []byte(`{"format_version"`)) {
			return os.WriteFile(result.JSON, line, 0o600)
		}
	}
	return fmt.Errorf("%s show -json printed no plan; run it yourself to see why", w.Name)
}

// showUnpacked needs only the providers, so it declares those of the plan's
// lock file and leaves out the modules, whose sources may be out of reach.
// Plans from before lock files get their root module instead.
func (w *Workspace) showUnpacked(ctx context.Context, result *Result) error {
	dir := filepath.Join(result.dir.Path, "configuration")
	if err := unpack(result.SavedPlan, dir); err != nil {
		return fmt.Errorf("the saved plan is damaged (%w); copy or make it again", err)
	}
	unpacked := w.At(dir, w.env.Without(folders.DataVariable+"=", "TF_WORKSPACE=", "TF_CLI_ARGS"))
	_, err := unpacked.Run(ctx, "init", "-backend=false", "-input=false", "-no-color")
	if err != nil {
		return fmt.Errorf("cannot install the providers that the saved plan needs; name an initialised folder with --dir, "+
			"or give the output of `%s show -json`: %w", w.Name, err)
	}
	return unpacked.showHere(ctx, &Result{SavedPlan: result.SavedPlan, JSON: result.JSON})
}

func unpack(savedPlan, dir string) error {
	archive, err := zip.OpenReader(savedPlan)
	if err != nil {
		return err
	}
	defer archive.Close()
	lock, err := fs.ReadFile(archive, lockfile.Name)
	if errors.Is(err, fs.ErrNotExist) {
		root, err := fs.Sub(archive, path.Join("tfconfig", "m-"))
		if err != nil {
			return err
		}
		return os.CopyFS(dir, root)
	}
	if err != nil {
		return err
	}
	return DeclareProviders(dir, lock)
}
