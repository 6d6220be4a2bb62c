package config

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
)

var commandsThatNeed = map[string]string{
	"vars":        "apply console destroy import plan push refresh",
	"locking":     "apply destroy import plan refresh taint untaint",
	"input":       "apply import init plan refresh",
	"parallelism": "apply plan destroy",
}

// newFunctions returns the engines' functions and Terragrunt's. Those that run a
// program or ask a cloud are left out, and so are opaque.
func (d *document) newFunctions() funcs.Table {
	all := funcs.All(documentFiles{d.access, d})
	d.addPathFunctions(all)
	for need, commands := range commandsThatNeed {
		var items []cty.Value
		for command := range strings.FieldsSeq(commands) {
			items = append(items, cty.StringVal(command))
		}
		all["get_terraform_commands_that_need_"+need] = constant(cty.ListVal(items))
	}
	all["get_terraform_command"] = constant(cty.StringVal("plan"))
	all["get_terragrunt_source_cli_flag"] = constant(cty.StringVal(""))
	all["get_platform"] = constant(cty.StringVal(runtime.GOOS).Mark(Read{Kind: ReadsMachine, Name: "get_platform()"}))
	all["get_env"] = ofText(d.getEnv)
	all["read_terragrunt_config"] = ofText(d.readConfig)
	all["read_tfvars_file"] = ofText(func(name string, _ []cty.Value) (cty.Value, error) {
		name = d.name(join(d.unitDocument().at, name))
		marks := d.access.noteFile(name)
		file, err := d.parse(name)
		if err != nil {
			return cty.NilVal, err
		}
		return asJSON(variablesIn(file, nil).value()).WithMarks(marks), nil
	})
	all["mark_as_read"] = ofText(func(name string, _ []cty.Value) (cty.Value, error) {
		d.access.read[d.name(join(d.unitDocument().at, name))] = true
		return cty.StringVal(name), nil
	})
	all["sops_decrypt_file"] = ofText(func(name string, _ []cty.Value) (cty.Value, error) {
		d.access.read[d.name(join(d.unitDocument().at, name))] = true
		return cty.DynamicVal.WithMarks(d.access.Opaque()), nil
	})
	all["constraint_check"] = ofText(func(text string, rest []cty.Value) (cty.Value, error) {
		if !rest[0].IsKnown() {
			return cty.DynamicVal.WithSameMarks(rest[0]), nil
		}
		have, errVersion := version.NewSemver(text)
		want, errConstraint := version.NewConstraint(fromCty(rest[0]).Text())
		if err := errors.Join(errVersion, errConstraint); err != nil {
			return cty.NilVal, err
		}
		return cty.BoolVal(want.Check(have)).WithSameMarks(rest[0]), nil
	})
	return all
}

func (d *document) addPathFunctions(all funcs.Table) {
	unitDir := d.unitDocument().at
	all["get_terragrunt_dir"] = constant(cty.StringVal(unitDir))
	all["get_original_terragrunt_dir"] = constant(cty.StringVal(d.original))
	for name, result := range map[string]func(included string) cty.Value{
		"get_parent_terragrunt_dir":  cty.StringVal,
		"path_relative_to_include":   func(included string) cty.Value { return relative(included, unitDir) },
		"path_relative_from_include": func(included string) cty.Value { return relative(unitDir, included) },
	} {
		all[name] = ofText(func(label string, _ []cty.Value) (cty.Value, error) {
			if included := d.includedDir(label); included != "" {
				return result(included), nil
			}
			return cty.DynamicVal.WithMarks(d.access.Opaque()), nil
		})
	}
	if d.repoRoot != "" {
		all["get_repo_root"] = constant(cty.StringVal(d.repoRoot))
		all["get_path_to_repo_root"] = constant(relative(unitDir, d.repoRoot))
		all["get_path_from_repo_root"] = constant(relative(d.repoRoot, unitDir))
	}
	if cache, ok := d.config.options.Downloads.Modules[""]; ok {
		all["get_working_dir"] = constant(cty.StringVal(join(d.dir, cache.Dir)))
	}
	all["find_in_parent_folders"] = ofText(func(name string, fallback []cty.Value) (cty.Value, error) {
		if name == "" {
			name = unitFiles[0]
		}
		for _, dir := range ancestors(unitDir) {
			if d.lookFor(path.Join(dir, name)) {
				return cty.StringVal(path.Join(dir, name)), nil
			}
		}
		return orFallback(fallback)
	})
}

func constant(value cty.Value) funcs.Function {
	return funcs.Raw(func([]cty.Value) (cty.Value, error) { return value, nil })
}

// ofText makes a function whose first argument is a string, or "" if there is none.
func ofText(impl func(first string, rest []cty.Value) (cty.Value, error)) funcs.Function {
	return funcs.Raw(func(arguments []cty.Value) (cty.Value, error) {
		if len(arguments) == 0 {
			return impl("", nil)
		}
		if !arguments[0].IsKnown() {
			return cty.DynamicVal.WithSameMarks(arguments[0]), nil
		}
		result, err := impl(fromCty(arguments[0]).Text(), arguments[1:])
		if err != nil {
			return cty.NilVal, err
		}
		return result.WithSameMarks(arguments[0]), nil
	})
}

func orFallback(fallback []cty.Value) (cty.Value, error) {
	if len(fallback) == 0 {
		return cty.NilVal, fs.ErrNotExist
	}
	return fallback[0], nil
}

func relative(from, to string) cty.Value {
	name, _ := filepath.Rel(from, to)
	return cty.StringVal(filepath.ToSlash(name))
}

// includedDir returns the folder of the include that a path function means, or "".
func (d *document) includedDir(label string) string {
	if len(d.includes) == 0 {
		return d.at
	}
	for _, in := range d.includes {
		meant := in.label == label || len(d.includes) == 1
		if meant && in.document != nil {
			return in.document.at
		}
	}
	return ""
}

func (d *document) getEnv(name string, fallback []cty.Value) (cty.Value, error) {
	value := cty.DynamicVal
	if getenv := d.config.options.Getenv; getenv != nil && getenv(name) != "" {
		value = cty.StringVal(getenv(name))
	} else if len(fallback) > 0 {
		return asText(fallback[0]).WithMarks(d.access.note(Read{Kind: ReadsFallback, Name: name})), nil
	}
	return value.WithMarks(d.access.note(Read{Kind: ReadsEnvironment, Name: name})), nil
}

// asText converts a scalar to a string.
func asText(value cty.Value) cty.Value {
	if plain := fromCty(value); plain.IsScalar() {
		return cty.StringVal(plain.Text()).WithSameMarks(value)
	}
	return value
}

// openConfig opens a file that read_terragrunt_config names, or a folder's unit.
func (d *document) openConfig(spelled string) (*document, error) {
	file := join(d.unitDocument().at, spelled)
	if !d.lookFor(file) {
		return nil, fs.ErrNotExist
	}
	if listed, _ := d.config.Files.ReadDir(d.name(file)); len(listed) > 0 {
		file = path.Join(file, unitFiles[0])
	}
	return d.open(file, d.original, nil)
}

func (d *document) readConfig(spelled string, fallback []cty.Value) (cty.Value, error) {
	switch file := join(d.unitDocument().at, spelled); path.Base(file) {
	case valuesFile:
		if values := d.valuesOf(path.Dir(file)); !values.IsNull() {
			return values, nil
		}
	case stackFile:
		if stack, err := d.openConfig(spelled); err == nil {
			unknown := cty.DynamicVal.Mark(opaque)
			return cty.ObjectVal(map[string]cty.Value{"local": stack.locals(), "unit": unknown, "stack": unknown}), nil
		}
	}
	other, err := d.openConfig(spelled)
	if errors.Is(err, fs.ErrNotExist) {
		return orFallback(fallback)
	}
	if err != nil {
		return cty.DynamicVal.WithMarks(d.access.Opaque()), nil //nolint:nilerr // an error would let try() pass its fallback off as the value
	}
	return other.exposed(), nil
}
