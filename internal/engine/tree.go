package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/paths"
)

// Unit is one unit of a Terragrunt tree.
type Unit struct {
	// Path is its folder as seen from the tree's top, with slashes, and so are its Dependencies.
	Path         string   `json:"path"`
	Dependencies []string `json:"dependencies"`
}

// Units generates the stacks below options.Dir, and lists the units that
// `terragrunt run --all VERB` would run there, in its order.
func Units(ctx context.Context, options Options, verb string) ([]Unit, error) {
	w := &Workspace{env: anchored(process.Inherit(options.Env))}
	var err error
	if w.Dir, err = realDir(options.Dir); err != nil {
		return nil, fmt.Errorf("cannot open the tree's folder: %w; check --dir", err)
	}
	program, found := terragruntName, false
	if namesTerragrunt(options.Engine) {
		program = options.Engine
	}
	if w.terragrunt, found = w.env.LookPath(program); !found {
		return nil, notInstalled(program, "--all needs")
	}
	// Older ones list the units in another order than they run them.
	if said, err := w.askTree(ctx, "--version"); err != nil || bytes.Contains(said, []byte("version v0.")) || bytes.Contains(said, []byte("version 0.")) {
		return nil, cmp.Or(err, errors.New("--all needs Terragrunt 1.0 or later; upgrade it, or run planblame in each unit"))
	}
	if err := w.checkQueueSettings(); err != nil {
		return nil, err
	}
	if _, err := w.askTree(ctx, "stack", "generate"); err != nil {
		return nil, err
	}
	listing, err := w.askTree(ctx, "find", "--json", "--dependencies", "--queue-construct-as="+verb)
	if err != nil {
		return nil, err
	}
	var listed []struct {
		Unit `json:",inline"`
		Type string `json:"type"`
	}
	if json.Unmarshal(listing, &listed) != nil {
		return nil, errors.New("cannot read what `terragrunt find` printed; run it yourself to see why")
	}
	var units []Unit
	for _, item := range listed {
		if item.Type == "unit" && IsUnit(filepath.Join(w.Dir, item.Path)) {
			item.Path = filepath.ToSlash(item.Path)
			for i, dependency := range item.Dependencies {
				item.Dependencies[i] = paths.Name(w.Dir, paths.Resolve(w.Dir, dependency))
			}
			units = append(units, item.Unit)
		}
	}
	if len(units) == 0 {
		return nil, fmt.Errorf("there is no Terragrunt unit in %s; run this at the top of a tree, or give --dir", cmp.Or(options.Dir, "."))
	}
	return units, nil
}

// checkQueueSettings refuses what narrows `run --all` and not `find`, since units would be run that were meant to be left out.
func (w *Workspace) checkQueueSettings() error {
	for _, variable := range w.env {
		name, value, _ := strings.Cut(variable, "=")
		narrows := slices.ContainsFunc([]string{"_INCLUDE_DIR", "_EXCLUDE_DIR", "_EXCLUDES_FILE", "_STRICT_INCLUDE", "_UNITS_READING"}, func(end string) bool { return strings.HasSuffix(name, end) })
		isTerragrunts := strings.HasPrefix(name, "TG_") || strings.HasPrefix(name, "TERRAGRUNT_")
		if narrows && isTerragrunts && value != "" {
			return fmt.Errorf("%s leaves units out, which `terragrunt find` does not heed; use an exclude block, TG_FILTER, or --dir with a folder further down", name)
		}
	}
	return nil
}

// askTree runs one of Terragrunt's own commands, with the user's filters.
func (w *Workspace) askTree(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	command := w.command(w.quiet())
	command.Args, command.Stdout = args, &stdout
	for _, variable := range w.env {
		if strings.HasPrefix(variable, "TG_FILTER") {
			command.Env = append(command.Env, variable)
		}
	}
	err := w.run(ctx, args[0], command)
	return stdout.Bytes(), err
}
