package config

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planblame/planblame/internal/config/funcs"
)

// functions adds Terragrunt's functions of paths, for a file in dir.
func (r *unitReader) functions(dir string) map[string]function.Function {
	all := funcs.All(r.access)
	define := func(name string, result func(arguments []string) cty.Value) {
		all[name] = function.New(&function.Spec{
			VarParam: &function.Parameter{Type: cty.DynamicPseudoType},
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(values []cty.Value, _ cty.Type) (cty.Value, error) {
				arguments := make([]string, len(values), len(values)+1)
				for i, value := range values {
					arguments[i] = fromCty(value).Text()
				}
				return result(append(arguments, unitFiles[0])), nil
			},
		})
	}
	constant := func(name, text string) { define(name, func([]string) cty.Value { return cty.StringVal(text) }) }
	fromInclude, _ := filepath.Rel(r.access.Abs(dir), r.access.Abs("."))
	constant("get_terragrunt_dir", r.access.Abs("."))
	constant("get_original_terragrunt_dir", r.access.Abs("."))
	constant("get_parent_terragrunt_dir", r.access.Abs(dir))
	constant("path_relative_to_include", filepath.ToSlash(fromInclude))
	constant("path_relative_from_include", dir)
	define("find_in_parent_folders", func(arguments []string) cty.Value {
		return r.findAbove("..", func(dir string) string { return path.Join(dir, arguments[0]) }, r.exists)
	})
	define("get_repo_root", func([]string) cty.Value {
		return r.findAbove(".", path.Clean, func(dir string) bool {
			_, err := os.Stat(path.Join(r.access.Abs(dir), ".git"))
			return err == nil
		})
	})
	define("read_terragrunt_config", func(arguments []string) cty.Value { return r.read(r.access.resolve(arguments[0]), false) })
	return all
}

func (r *unitReader) exists(name string) bool {
	_, err := r.config.Files.ReadFile(name)
	listed, _ := r.config.Files.ReadDir(name)
	return err == nil || len(listed) > 0
}

// findAbove returns the first candidate that matches, from dir upwards.
func (r *unitReader) findAbove(dir string, candidate func(dir string) string, matches func(string) bool) cty.Value {
	for range strings.Count(r.access.Abs("."), "/") + 1 {
		if name := candidate(dir); matches(name) {
			return cty.StringVal(r.access.Abs(name))
		}
		dir = path.Join(dir, "..")
	}
	return cty.DynamicVal
}
