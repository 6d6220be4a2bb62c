// Package engine runs Terraform, OpenTofu and Terragrunt. It deals in files
// and bytes: reading a plan is for others.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/lockfile"
)

// The engines' names.
const (
	Terraform = "terraform"
	Tofu      = "tofu"
)

// Options say where and how to run an engine.
type Options struct {
	// Dir is the configuration's folder. Without one, only Show works.
	Dir string
	// Engine is the name or path of terraform, tofu or terragrunt, or empty.
	Engine string
	Hint   Hint
	// Env is the engine's environment; nil means this process's.
	Env []string
	// Stderr gets the engine's own error text from Apply, and from a plan
	// whose output is shown. It may be nil.
	Stderr io.Writer
	// Color keeps the colours in output that is shown.
	Color bool
}

// Hint is what a plan says about the engine that wrote it. Either part may be empty.
type Hint struct {
	Name, Version string
}

// Workspace is a configuration's folder and the engine that runs it.
type Workspace struct {
	// Dir is absolute and free of links, or empty.
	Dir string
	// Name is Terraform or Tofu, also under Terragrunt.
	Name    string
	Version string

	binary     string
	terragrunt string
	// workDir is set once Terragrunt has said where it runs the engine.
	workDir string
	env     process.Env
	stderr  io.Writer
	color   bool
}

// Open finds the engine for a folder. It writes nothing there.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	w := &Workspace{env: anchored(process.Inherit(options.Env)), stderr: options.Stderr, color: options.Color}
	if options.Dir != "" {
		dir, err := realDir(options.Dir)
		if err != nil {
			return nil, fmt.Errorf("cannot open the configuration's folder: %w; check --dir", err)
		}
		w.Dir = dir
	}
	if err := w.find(ctx, options.Engine, options.Hint); err != nil {
		return nil, err
	}
	return w, nil
}

func realDir(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a file", path)
	}
	return filepath.EvalSymlinks(path)
}

// anchored makes the paths of the engine's own settings absolute, since the
// engine runs in other folders than this process.
func anchored(env process.Env) process.Env {
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "TF_PLUGIN_CACHE_DIR", "TMPDIR"} {
		if path := env.Get(name); path != "" {
			if absolute, err := filepath.Abs(path); err == nil {
				env = env.With(name, absolute)
			}
		}
	}
	return env
}

// At returns the same engine, run directly in another folder and environment.
func (w *Workspace) At(dir string, env []string) *Workspace {
	return &Workspace{Dir: dir, Name: w.Name, Version: w.Version, binary: w.binary, env: env}
}

// Env returns the engine's environment.
func (w *Workspace) Env() process.Env { return w.env }

// IsTerragrunt reports whether Dir is a Terragrunt unit.
func (w *Workspace) IsTerragrunt() bool { return w.terragrunt != "" }

// WorkDir returns the folder in which the engine runs. Under Terragrunt that
// is in the unit's cache, or Dir while there is none.
func (w *Workspace) WorkDir() string {
	if !w.IsTerragrunt() {
		return w.Dir
	}
	return cmp.Or(w.workDir, CachedWorkDir(w.Dir, w.env), w.Dir)
}

// DataDir returns the folder that init fills, usually .terraform.
func (w *Workspace) DataDir() string {
	dir := cmp.Or(w.env.Get("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(w.WorkDir(), dir)
}

// WorkspaceName returns the value of terraform.workspace.
func (w *Workspace) WorkspaceName() string {
	selected, _ := os.ReadFile(filepath.Join(w.DataDir(), "environment")) // Absent until one is selected.
	return cmp.Or(w.env.Get("TF_WORKSPACE"), string(bytes.TrimSpace(selected)), "default")
}

// Backend returns the type of the backend that init set up: "local" if none,
// and "cloud" for a cloud block.
func (w *Workspace) Backend() string {
	var recorded struct {
		Backend struct {
			Type string `json:"type"`
		} `json:"backend"`
	}
	data, err := os.ReadFile(filepath.Join(w.DataDir(), "terraform.tfstate"))
	if err != nil || json.Unmarshal(data, &recorded) != nil {
		return "local"
	}
	return cmp.Or(recorded.Backend.Type, "local")
}

// HasExclude reports whether the engine's plan takes -exclude.
func (w *Workspace) HasExclude() bool { return w.Name == Tofu && w.AtLeast("1.9") }

// AtLeast reports whether the engine has this version or a later one.
func (w *Workspace) AtLeast(minimum string) bool {
	have, err := version.NewVersion(w.Version)
	return err == nil && have.Core().GreaterThanOrEqual(version.Must(version.NewVersion(minimum)))
}

// ProviderBinaries returns the path of each locked provider that is
// installed, by its full address.
func (w *Workspace) ProviderBinaries() (map[string]string, error) {
	data, err := os.ReadFile(filepath.Join(w.WorkDir(), lockfile.Name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	versions, err := lockfile.Parse(data)
	if err != nil {
		return nil, err
	}
	binaries := map[string]string{}
	for address, version := range versions {
		if path, ok := ProviderBinary(filepath.Join(w.DataDir(), "providers"), address, version); ok {
			binaries[address] = path
		}
	}
	return binaries, nil
}

// ProviderBinary looks for a provider in a folder with the engines' unpacked layout.
func ProviderBinary(root, address, version string) (string, bool) {
	dir := filepath.Join(root, filepath.FromSlash(address), version, runtime.GOOS+"_"+runtime.GOARCH)
	entries, _ := os.ReadDir(dir)
	index := slices.IndexFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.HasPrefix(entry.Name(), "terraform-provider-")
	})
	if index < 0 {
		return "", false
	}
	return filepath.Join(dir, entries[index].Name()), true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Layout is where an engine keeps things for a folder.
type Layout struct{ WorkDir, DataDir, Workspace string }

// LayoutOf reads an absolute folder's Layout off the disk, with no engine installed.
func LayoutOf(dir string, env []string) Layout {
	w := &Workspace{Dir: dir, env: env}
	if IsUnit(dir) {
		w.terragrunt = "terragrunt"
	}
	return Layout{WorkDir: w.WorkDir(), DataDir: w.DataDir(), Workspace: w.WorkspaceName()}
}
