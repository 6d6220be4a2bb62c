package config

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/paths"
)

// Dependency is another unit, with those of its outputs that something reads.
type Dependency struct {
	// Dir is absolute, or empty if config_path cannot be evaluated.
	Dir string
	// Outputs is nil if any of them may be read.
	Outputs []string
}

// MayBe reports whether it may be the unit in an absolute folder.
func (d Dependency) MayBe(dir string) bool { return d.Dir == "" || d.Dir == filepath.Clean(dir) }

// Reads reports whether that output may be read.
func (d Dependency) Reads(output string) bool {
	return d.Outputs == nil || slices.Contains(d.Outputs, output)
}

// Dependencies is what a unit takes from other units.
type Dependencies struct {
	// ByName is keyed by the label of the dependency block.
	ByName map[string]Dependency
	// mergesDeep means that an input may have parts which its expression does not show.
	mergesDeep bool
}

// Read reports whether the unit may read that output of the unit in dir.
func (d Dependencies) Read(dir, output string) bool {
	for _, dependency := range d.ByName {
		if dependency.MayBe(dir) && dependency.Reads(output) {
			return true
		}
	}
	return false
}

// ReadDependencies reads the unit in a folder. It needs no downloaded source.
func ReadDependencies(dir string, getenv func(string) string) (Dependencies, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Dependencies{}, err
	}
	options := Options{Parser: &Parser{}, AbsDir: dir, Getenv: getenv}
	c := &Config{Files: Dir(dir), options: options, own: &tree{files: Dir(dir), options: options}}
	r := &unitReader{config: c, unit: &Unit{}, access: newFileAccess(c), documents: map[[2]string]*document{}}
	r.dir, r.repoRoot = r.access.Abs("."), filepath.ToSlash(paths.Repository(dir))
	unit, err := r.open(r.unitFile(r.dir), r.dir, nil)
	if err != nil {
		return Dependencies{}, err
	}
	found := Dependencies{ByName: map[string]Dependency{}}
	for _, part := range unit.merged() {
		for _, block := range part.top.Nested("dependency") {
			name := strings.Join(block.Labels, "")
			dependency := found.ByName[name]
			if target := part.text(block.Arguments["config_path"]); target != "" {
				dependency.Dir = filepath.FromSlash(join(r.dir, target))
			}
			dependency.Outputs = outputsIn(r.unit.Files, name)
			found.ByName[name] = dependency
		}
	}
	found.mergesDeep = slices.ContainsFunc(r.unit.Files, func(file *File) bool { return bytes.Contains(file.Source, []byte(`"deep"`)) })
	return found, nil
}

// Of narrows a dependency to the outputs that one input reads, where its expression shows them all.
func (d Dependencies) Of(input Input, name string) Dependency {
	dependency := d.ByName[name]
	if input.Expr == nil || d.mergesDeep {
		return dependency
	}
	traversals := input.Expr.Variables()
	if !slices.ContainsFunc(traversals, func(t hcl.Traversal) bool { return t.RootName() != "dependency" }) {
		dependency.Outputs = outputsAmong(traversals, name)
	}
	return dependency
}

func outputsIn(files []*File, name string) []string {
	var traversals []hcl.Traversal
	for _, file := range files {
		body, native := file.Body.(*hclsyntax.Body)
		if !native {
			return nil
		}
		_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				traversals = append(traversals, node.Traversal)
			case *hclsyntax.RelativeTraversalExpr:
				traversals = append(traversals, node.Traversal)
			}
			return nil
		})
	}
	return outputsAmong(traversals, name)
}

// outputsAmong returns nil unless every reference to the dependency names its output.
func outputsAmong(traversals []hcl.Traversal, name string) (outputs []string) {
	for _, traversal := range traversals {
		// An include or a file that was read has its dependencies under the same word.
		names := leadingNames(traversal)
		at := slices.Index(names, "dependency")
		switch rest := names[at+1:]; {
		case at < 0, len(rest) > 0 && rest[0] != name:
		case len(rest) > 2 && rest[1] == "outputs":
			outputs = append(outputs, rest[2])
		default:
			return nil
		}
	}
	return outputs
}
