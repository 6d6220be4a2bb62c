package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Module is the source of one module, with its override files merged in.
type Module struct {
	// Dir is where the module is in its Files.
	Dir   string
	Files []*File
	// Resources is keyed by plan.Instance.Resource, and Providers by name or name.alias.
	Resources, Calls, Variables, Outputs, Providers map[string]*Block
	Locals                                          map[string]*Expr
	// Constraints holds each entry of required_providers.
	Constraints map[string]*Expr
	// Handovers holds the moved and removed blocks.
	Handovers []*Block

	tree *tree
}

func newModule(t *tree, dir string) *Module {
	return &Module{
		Dir: dir, tree: t, Locals: map[string]*Expr{}, Constraints: map[string]*Expr{},
		Resources: map[string]*Block{}, Calls: map[string]*Block{}, Variables: map[string]*Block{},
		Outputs: map[string]*Block{}, Providers: map[string]*Block{},
	}
}

// IsSource reports whether an engine reads a file of this name as configuration.
func IsSource(name string) bool {
	name = path.Base(name)
	stem := strings.TrimSuffix(name, ".json")
	hasExtension := strings.HasSuffix(stem, ".tf") || strings.HasSuffix(stem, ".tofu")
	return hasExtension && !strings.HasPrefix(name, ".")
}

// IsOverride reports whether a source file of this name overrides the others.
func IsOverride(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), ".json")
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// sourceNames picks the files that the engine reads: for OpenTofu x.tofu hides
// x.tf, and Terraform ignores it.
func sourceNames(listed []string, tofu bool) []string {
	return slices.DeleteFunc(slices.Clone(listed), func(name string) bool {
		if !IsSource(name) || strings.HasSuffix(name, "/") {
			return true
		}
		stem := strings.TrimSuffix(name, ".json")
		if strings.HasSuffix(stem, ".tofu") {
			return !tofu
		}
		return tofu && slices.Contains(listed, strings.TrimSuffix(stem, ".tf")+".tofu"+name[len(stem):])
	})
}

func (m *Module) addFiles(files []*File) {
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	m.Files = files
	for _, overrides := range []bool{false, true} {
		for _, file := range files {
			if IsOverride(file.Name) == overrides {
				for _, block := range file.top().Blocks {
					m.addBlock(block)
				}
			}
		}
	}
}

func (m *Module) addBlock(block *Block) {
	merge := func(into map[string]*Block, key string) { into[key] = into[key].overridden(block) }
	switch name := strings.Join(block.Labels, "."); block.Type {
	case "resource":
		merge(m.Resources, name)
	case "data":
		merge(m.Resources, "data."+name)
	case "module":
		merge(m.Calls, name)
	case "variable":
		merge(m.Variables, name)
	case "output":
		merge(m.Outputs, name)
	case "provider":
		if alias := block.Arguments["alias"].constant(); alias != "" {
			name += "." + alias
		}
		merge(m.Providers, name)
	case "moved", "removed":
		m.Handovers = append(m.Handovers, block)
	case "locals":
		maps.Copy(m.Locals, block.Arguments)
	case "terraform":
		maps.Copy(m.Constraints, block.First("required_providers").Arguments)
	}
}

// dottedName spells a reference such as google.west without its keys.
func dottedName(expr hcl.Expression) string {
	traversal, diagnostics := hcl.AbsTraversalForExpr(expr)
	if variables := expr.Variables(); diagnostics.HasErrors() && len(variables) > 0 {
		traversal = variables[0]
	}
	return strings.Join(leadingNames(traversal), ".")
}

// leadingNames returns a traversal's names up to its first index.
func leadingNames(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		default:
			return names
		}
	}
	return names
}
