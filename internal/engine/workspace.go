// Package engine runs Terraform, OpenTofu and Terragrunt. It deals in files
// and bytes: reading a plan is for others.
package engine

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/engine/process"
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

// HasExclude reports whether the engine's plan takes -exclude.
func (w *Workspace) HasExclude() bool { return w.Name == Tofu && w.AtLeast("1.9") }

// AtLeast reports whether the engine has this version or a later one.
func (w *Workspace) AtLeast(minimum string) bool {
	have, err := version.NewVersion(w.Version)
	return err == nil && have.Core().GreaterThanOrEqual(version.Must(version.NewVersion(minimum)))
}

// is reports whether the engine has that name, and that version or a later one.
func (w *Workspace) is(name, since string) bool { return w.Name == name && w.AtLeast(since) }
