package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/lockfile"
)

const terragruntName = "terragrunt"

var installAdvice = map[string]string{
	Terraform:      "Terraform (https://developer.hashicorp.com/terraform/install)",
	Tofu:           "OpenTofu (https://opentofu.org/docs/intro/install/)",
	terragruntName: "Terragrunt (https://docs.terragrunt.com/getting-started/install/)",
}

func notInstalled(program, reason string) error {
	advice := cmp.Or(installAdvice[program], "it")
	return fmt.Errorf("cannot find %s, which %s; install %s, or give its path with --engine", program, reason, advice)
}

// find sets the binaries, name and version.
func (w *Workspace) find(ctx context.Context, flag string, hint Hint) error {
	if err := w.findTerragrunt(flag); err != nil {
		return err
	}
	if namesTerragrunt(flag) {
		flag = ""
	}
	programs, reason := []string{flag}, "--engine names"
	if flag == "" && w.IsTerragrunt() {
		chosen, err := w.terragruntsEngine(ctx)
		if err != nil {
			return err
		}
		programs, reason = []string{chosen}, "Terragrunt is set to run"
	}
	if programs[0] == "" {
		programs, reason = w.candidates(hint)
	}
	return w.choose(ctx, programs, reason, hint)
}

// choose takes the first program that is installed, or the one with the hinted version.
func (w *Workspace) choose(ctx context.Context, programs []string, reason string, hint Hint) error {
	var found []Workspace
	for _, program := range programs {
		path, ok := w.env.LookPath(program)
		if !ok {
			continue
		}
		candidate := *w
		if err := candidate.identify(ctx, unwrap(path, w.env)); err != nil {
			return err
		}
		if hint.Version == "" || candidate.Version == hint.Version {
			*w = candidate
			return nil
		}
		found = append(found, candidate)
	}
	switch {
	case len(found) > 0:
		*w = found[0]
		return nil
	case len(programs) == 1:
		return notInstalled(programs[0], reason)
	}
	return fmt.Errorf("neither terraform nor tofu is on PATH; install %s or %s, or give a path with --engine",
		installAdvice[Terraform], installAdvice[Tofu])
}

func namesTerragrunt(program string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(program)), terragruntName)
}

func (w *Workspace) findTerragrunt(flag string) error {
	program, reason := terragruntName, "this folder's terragrunt.hcl needs"
	if namesTerragrunt(flag) {
		program, reason = flag, "--engine names"
	}
	if !IsUnit(w.Dir) {
		return nil
	}
	path, ok := w.env.LookPath(program)
	if !ok {
		return notInstalled(program, reason)
	}
	w.terragrunt = path
	return nil
}

// candidates returns the programs to try, best first, and what asks for them.
// An engine that the evidence names has no stand-in: the other one would
// discard the lock file's pins.
func (w *Workspace) candidates(hint Hint) (programs []string, reason string) {
	if hint.Name != "" {
		return []string{hint.Name}, "wrote this plan"
	}
	if w.Dir != "" {
		lock, _ := os.ReadFile(filepath.Join(w.Dir, lockfile.Name))
		if name := lockedEngine(lock); name != "" {
			return []string{name}, "wrote " + lockfile.Name
		}
		if hasTofuFiles(w.Dir) {
			return []string{Tofu}, "this folder's .tofu files need"
		}
	}
	if w.IsTerragrunt() {
		return []string{Tofu, Terraform}, ""
	}
	return []string{Terraform, Tofu}, ""
}

// lockedEngine tells the engine from a lock file's hosts. OpenTofu can be told
// to use Terraform's registry, so its own header and host count first.
func lockedEngine(lock []byte) string {
	switch {
	case bytes.Contains(lock, []byte(`"tofu init"`)), bytes.Contains(lock, []byte(`"registry.opentofu.org/`)):
		return Tofu
	case bytes.Contains(lock, []byte(`"registry.terraform.io/`)):
		return Terraform
	}
	return ""
}

func hasTofuFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tofu")
	})
}

// unwrap gets behind the wrappers of setup-terraform and setup-opentofu, which
// hide exit codes and copy all output, secrets included, into step outputs.
func unwrap(path string, env process.Env) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	variable := map[string]string{Terraform: "TERRAFORM_CLI_PATH", Tofu: "TOFU_CLI_PATH"}[name]
	if variable == "" {
		return path
	}
	dirs := []string{filepath.Dir(path)}
	if dir := env.Get(variable); dir != "" && isScript(path) {
		dirs = append(dirs, dir)
	}
	for _, dir := range dirs {
		if binary, ok := env.LookPath(filepath.Join(dir, name+"-bin")); ok {
			return binary
		}
	}
	return path
}

func isScript(path string) bool {
	return string(head(path, 2)) == "#!"
}

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\d+\.\d+\.\d+\S*)`)

// identify asks a binary what it is. It runs in Dir, where version managers
// look for the version to use.
func (w *Workspace) identify(ctx context.Context, binary string) error {
	w.binary = binary
	output, err := w.At(w.Dir, w.env.With("CHECKPOINT_DISABLE", "1")).Run(ctx, "version")
	if ctx.Err() != nil {
		return ctx.Err()
	}
	match := versionLine.FindSubmatch(output)
	switch {
	case match == nil && err != nil:
		return fmt.Errorf("cannot run %s: %w; give a working terraform or tofu with --engine", binary, err)
	case match == nil:
		return fmt.Errorf("%s is neither Terraform nor OpenTofu; give one of them with --engine", binary)
	}
	w.Name, w.Version = Terraform, string(match[2])
	if string(match[1]) == "OpenTofu" {
		w.Name = Tofu
	}
	return nil
}
