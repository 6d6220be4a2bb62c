package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/folders"
)

const (
	stackFile  = "terragrunt.stack.hcl"
	valuesFile = "terragrunt.values.hcl"
)

// template is a folder that a stack file generates.
type template struct {
	// dir is the generated folder, as an absolute path.
	dir string
	// source is the folder in Files that it is a copy of, or empty if that is remote.
	source string
	// shared means that it lies among the user's folders, and may hold files of theirs.
	shared bool
	values place
}

// templates holds the generated folders around one unit, outermost first.
type templates struct {
	unitDir string
	all     []template
}

// around returns the innermost generated folder that holds a name of Files, or nil.
func (ts templates) around(name string) *template {
	for i, t := range slices.Backward(ts.all) {
		if within(join(ts.unitDir, name), t.dir) {
			return &ts.all[i]
		}
	}
	return nil
}

func within(at, dir string) bool { return strings.HasPrefix(at+"/", dir+"/") }

// locate returns the name of the tracked source of a generated file, and any other name as it is.
func (ts templates) locate(files Files, name string) string {
	t := ts.around(name)
	if t == nil || t.source == "" {
		return name
	}
	rest := strings.TrimPrefix(join(ts.unitDir, name), t.dir)
	source := path.Join(t.source, rest)
	switch {
	case strings.Contains(rest, "/.terragrunt-"):
		return name
	case t.shared && !exists(files, source) && exists(files, name):
		return name
	}
	return source
}

// ancestors lists the folders above an absolute one, nearest first.
func ancestors(dir string) (above []string) {
	for ; strings.Contains(strings.TrimSuffix(dir, "/"), "/"); dir = path.Dir(dir) {
		above = append(above, path.Dir(dir))
	}
	return above
}

// readStacks finds the stack files that generate the unit, from the outermost in.
func (r *unitReader) readStacks() error {
	r.unit.templates.unitDir = r.dir
	for _, dir := range slices.Backward(ancestors(r.dir)) {
		if !within(dir, r.repoRoot) {
			continue
		}
		read := len(r.unit.Files)
		stack, err := r.open(path.Join(dir, stackFile), dir, nil)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) && within(r.dir, path.Join(dir, folders.TerragruntStack)) {
				return err
			}
			continue
		}
		made := stack.components()
		if slices.ContainsFunc(made, func(t template) bool { return within(r.dir, t.dir) }) {
			r.unit.templates.all = append(r.unit.templates.all, made...)
		} else {
			r.unit.Files = r.unit.Files[:read]
			clear(r.documents)
		}
	}
	slices.SortStableFunc(r.unit.templates.all, func(a, b template) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	return nil
}

// components lists the units and stacks that a stack file generates.
func (d *document) components() (made []template) {
	for _, block := range slices.Concat(d.top.Nested("unit"), d.top.Nested("stack")) {
		name := d.text(block.Arguments["path"])
		t := template{dir: path.Join(d.at, folders.TerragruntStack, name), values: place{d, block.Arguments["values"]}}
		if t.shared = d.text(block.Arguments["no_dot_terragrunt_stack"]) == "true"; t.shared {
			t.dir = path.Join(d.at, name)
		}
		if source := d.localSource(d.at, d.text(block.Arguments["source"])); source != "" && exists(d.config.Files, source) {
			t.source = source
		}
		if name != "" {
			made = append(made, t)
		}
	}
	return made
}

// valuesPlace returns where a stack file gives a folder its values, or nowhere.
func (r *unitReader) valuesPlace(dir string) place {
	if t := r.unit.templates.around(dir); t != nil && t.dir == dir {
		return t.values
	}
	return place{}
}

// valuesOf returns `values` for the files in a folder, or null.
func (r *unitReader) valuesOf(dir string) cty.Value {
	if given := r.valuesPlace(dir); given.expr != nil {
		return given.document.memo("values "+dir, func() cty.Value { return given.entries().value() })
	}
	if !r.lookFor(path.Join(dir, valuesFile)) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	d, err := r.open(path.Join(dir, valuesFile), dir, nil)
	if err != nil {
		return cty.DynamicVal.Mark(opaque)
	}
	values := map[string]cty.Value{}
	for name := range d.top.Arguments {
		values[name] = d.setting(name)
	}
	return cty.ObjectVal(values)
}
