package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// IsUnit reports whether dir is a Terragrunt unit. The cache holds a copy of
// terragrunt.hcl, but is none: hooks run there, with the inputs already set.
func IsUnit(dir string) bool {
	if dir == "" || folders.Through(filepath.ToSlash(dir), folders.TerragruntCache) {
		return false
	}
	return paths.Exists(filepath.Join(dir, "terragrunt.hcl")) || paths.Exists(filepath.Join(dir, "terragrunt.hcl.json"))
}

// terragruntEnv makes Terragrunt run one unit with the given engine, ask
// nothing, and pass the engine's output through as it is. A filter implies --all.
func terragruntEnv(env process.Env, binary string) process.Env {
	if binary != "" {
		env = env.With("TG_TF_PATH", binary)
	}
	return env.Without("TG_ALL=", "TG_GRAPH=", "TG_FILTER", "TG_WORKING_DIR=", "TG_LOG_", "TERRAGRUNT_WORKING_DIR=", "TERRAGRUNT_TFPATH=", "TERRAGRUNT_LOG_").
		With("TG_NON_INTERACTIVE", "true").
		With("TG_TF_FORWARD_STDOUT", "true").
		With("TG_LOG_LEVEL", "warn").
		With("TG_NO_COLOR", "true")
}

var binarySetting = regexp.MustCompile(`(?m)^\s*terraform_binary\s*=\s*(?:"([^"$]+)"\s*$)?`)

// terragruntsEngine returns the engine that the user chose for Terragrunt, if
// any. It asks only about a computed choice, since asking evaluates dependencies.
func (w *Workspace) terragruntsEngine(ctx context.Context) (string, error) {
	if program := w.env.Get("TG_TF_PATH", "TERRAGRUNT_TFPATH"); program != "" {
		return program, nil
	}
	for dir := w.Dir; ; dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".hcl" {
				continue
			}
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			if match := binarySetting.FindSubmatch(text); match != nil && match[1] != nil {
				return string(match[1]), nil
			} else if match != nil {
				var rendered struct {
					Binary string `json:"terraform_binary"`
				}
				err := w.ask(ctx, w.Dir, "terraform_binary", &rendered, "render", "--json")
				return rendered.Binary, err
			}
		}
		if dir == filepath.Dir(dir) || paths.Exists(filepath.Join(dir, ".git")) {
			return "", nil
		}
	}
}

// cacheKey is the name of a unit's folder in Terragrunt's cache.
func cacheKey(unit string) string {
	sum := sha1.Sum([]byte(filepath.ToSlash(unit)))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// CachedWorkDir returns the folder of a unit's cache that was used last, or "".
// Terragrunt marks each folder that it runs the engine in with a manifest.
func CachedWorkDir(unit string, env process.Env) string {
	cache := cmp.Or(env.Get("TG_DOWNLOAD_DIR", "TERRAGRUNT_DOWNLOAD"), filepath.Join(unit, folders.TerragruntCache))
	var newest string
	var newestTime time.Time
	_ = filepath.WalkDir(filepath.Join(cache, cacheKey(unit)), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		manifest, err := os.Stat(filepath.Join(path, ".terragrunt-module-manifest"))
		if err != nil {
			return nil
		}
		if manifest.ModTime().After(newestTime) {
			newest, newestTime = path, manifest.ModTime()
		}
		return fs.SkipDir
	})
	return newest
}

// locateWorkDir asks Terragrunt for a cache that is not in the usual place.
// Asking fills the cache, so it is for after a command that has done so.
func (w *Workspace) locateWorkDir(ctx context.Context) {
	if !w.IsTerragrunt() || w.workDir != "" || CachedWorkDir(w.Dir, w.env) != "" {
		return
	}
	var info struct {
		WorkingDir string `json:"working_dir"`
	}
	if w.ask(ctx, w.Dir, "working_dir", &info, "info", "print") == nil {
		w.workDir = info.WorkingDir
	}
}

// UnitSource returns terraform.source of the unit in dir, which need not be the
// workspace's own. Terragrunt reads the outputs of the unit's dependencies to tell.
func (w *Workspace) UnitSource(ctx context.Context, dir string) (string, error) {
	var rendered struct {
		Terraform struct {
			Source string `json:"source"`
		} `json:"terraform"`
	}
	err := w.ask(ctx, dir, "terraform_binary", &rendered, "render", "--json")
	return rendered.Terraform.Source, err
}

// ask runs one of Terragrunt's own commands and decodes the JSON object with the key.
func (w *Workspace) ask(ctx context.Context, dir, key string, answer any, args ...string) error {
	var stdout bytes.Buffer
	command := w.command(w.quiet())
	command.Dir, command.Args, command.Stdout = dir, args, &stdout
	if err := w.run(ctx, args[0], command); err != nil {
		return err
	}
	if json.Unmarshal(document(stdout.Bytes(), key), answer) != nil {
		return fmt.Errorf("cannot read what `terragrunt %s` printed; use Terragrunt 0.79 or later", strings.Join(args, " "))
	}
	return nil
}
