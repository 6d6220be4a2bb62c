package config

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/plan"
)

// document is one Terragrunt file, evaluated lazily for one reader of it.
type document struct {
	*unitReader
	top *Block
	// at is the file's folder. original is the folder of the unit or stack that led to it.
	at, original string
	// child is the document that includes this one, or nil.
	child    *document
	includes []include

	functions funcs.Table
	memos     map[string]cty.Value
}

type include struct {
	label, strategy string
	// document is nil if the file cannot be read, and unread says why.
	document *document
	unread   cty.ValueMarks
}

// open reads the file at an absolute path, with what it includes.
func (r *unitReader) open(file, original string, child *document) (*document, error) {
	key := [2]string{file, original}
	if known := r.documents[key]; known != nil && child == nil {
		return known, nil
	}
	parsed, err := r.parse(r.name(file))
	if err != nil {
		return nil, err
	}
	d := &document{unitReader: r, top: parsed.top(), at: path.Dir(file), original: original, child: child, memos: map[string]cty.Value{}}
	if d.functions = d.newFunctions(); child != nil {
		// Terragrunt allows one level of includes.
		return d, nil
	}
	r.documents[key] = d
	for _, block := range d.top.Nested("include") {
		target := d.eval(block.Arguments["path"])
		in := include{label: strings.Join(block.Labels, ""), strategy: d.text(block.Arguments["merge_strategy"])}
		if in.document, err = r.open(join(d.at, fromCty(target).Text()), original, d); err != nil {
			in.unread = marksOf(target.Mark(opaque))
		}
		d.includes = append(d.includes, in)
	}
	if path.Base(file) != stackFile {
		// Terragrunt reads every file that a local names, whether or not the local is used.
		for _, part := range d.merged() {
			part.locals()
		}
	}
	return d, nil
}

// unitDocument returns the document that d is merged into.
func (d *document) unitDocument() *document {
	if d.child != nil {
		return d.child
	}
	return d
}

// merged lists the documents whose settings count, the weakest first.
func (d *document) merged() (all []*document) {
	for _, in := range d.includes {
		if in.document != nil && in.strategy != "no_merge" {
			all = append(all, in.document)
		}
	}
	return append(all, d)
}

// memo computes a named value once. A cycle meets an opaque unknown.
func (d *document) memo(name string, compute func() cty.Value) cty.Value {
	if _, started := d.memos[name]; !started {
		d.memos[name] = cty.DynamicVal.Mark(opaque)
		d.memos[name] = compute()
	}
	return d.memos[name]
}

func (d *document) text(expr *Expr) string { return fromCty(d.eval(expr)).Text() }

// eval never fails: what cannot be evaluated is unknown, and marked with all
// that the expression refers to. An absent expression is null.
func (d *document) eval(expr *Expr) (value cty.Value) {
	if expr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	for _, native := range nativeParts(expr.Expression) {
		funcs.StandInForMissing(d.functions, native, d.access)
	}
	traversals := expr.Variables()
	context := &hcl.EvalContext{Functions: d.functions, Variables: d.variables(traversals)}
	outer := d.access.touched
	d.access.touched = cty.ValueMarks{}
	everything := func() cty.ValueMarks {
		marks := marksOf(referenced(traversals, context)...)
		maps.Copy(marks, d.access.touched)
		return marks
	}
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal.WithMarks(everything()).Mark(opaque)
		}
		d.access.touched = outer
	}()
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal.WithMarks(everything()).Mark(opaque)
	}
	// Some operations drop the marks that say why their result is unknown.
	return mapUnknowns(value, nil, func(_ plan.Path, part cty.Value) cty.Value {
		if readsOf(part).Has(ReadsUnit, ReadsEnvironment, ReadsOpaque) {
			return part
		}
		return part.WithMarks(everything())
	})
}

func (d *document) variables(traversals []hcl.Traversal) map[string]cty.Value {
	known := namespace{}
	for _, traversal := range traversals {
		switch names := leadingNames(traversal); {
		case names[0] == "local" && len(names) > 1:
			if d.top.local(names[1]) != nil {
				known.set(names[:2], d.local(names[1]))
			}
		case names[0] == "local":
			known.set(names, d.locals())
		case names[0] == "dependency" && len(names) > 1:
			known.set(names[:2], dependencyValue(names[1]))
		case names[0] == "dependency":
			known.set(names, d.dependencies())
		case names[0] == "feature":
			known.set(names[:1], d.features())
		case names[0] == "include":
			known.set(names[:1], d.included())
		case names[0] == "values":
			if values := d.valuesOf(d.at); !values.IsNull() {
				known.set(names[:1], values)
			}
		}
	}
	return known.values()
}

// local returns the expression of a local in a file's top block, or nil.
func (b *Block) local(name string) *Expr { return b.First("locals").Arguments[name] }

func (d *document) local(name string) cty.Value {
	return d.memo("local."+name, func() cty.Value { return d.eval(d.top.local(name)) })
}

func (d *document) locals() cty.Value {
	values := map[string]cty.Value{}
	for _, name := range d.top.First("locals").names() {
		values[name] = d.local(name)
	}
	return cty.ObjectVal(values)
}

// dependencyValue is unknown even with mock_outputs: only a run tells whether they were used.
func dependencyValue(name string) cty.Value {
	return cty.DynamicVal.Mark(Read{Kind: ReadsUnit, Name: name})
}

func (d *document) dependencies() cty.Value {
	values := map[string]cty.Value{}
	for _, part := range append(d.unitDocument().merged(), d) {
		for _, block := range part.top.Nested("dependency") {
			name := strings.Join(block.Labels, "")
			values[name] = dependencyValue(name)
		}
	}
	return cty.ObjectVal(values)
}

// featureDefaults holds for a unit and all that it includes alike.
func (d *document) featureDefaults() map[string]place {
	defaults := map[string]place{}
	for _, part := range slices.Concat([]*document{d}, d.unitDocument().merged()) {
		for _, block := range part.top.Nested("feature") {
			if expr := block.Arguments["default"]; expr != nil {
				defaults[strings.Join(block.Labels, "")] = place{part, expr}
			}
		}
	}
	return defaults
}

func (d *document) features() cty.Value {
	values := map[string]cty.Value{}
	for name, fallback := range d.featureDefaults() {
		value := fallback.document.memo("feature."+name, fallback.value)
		// Terragrunt turns a flag into text, and back only if it is a boolean that this file declares.
		declared := slices.ContainsFunc(d.top.Nested("feature"), func(block *Block) bool { return slices.Contains(block.Labels, name) })
		switch {
		case value.Type() == cty.String, value.Type() == cty.Bool && declared:
		default:
			value = asJSON(value)
		}
		values[name] = cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "value": value})
	}
	return cty.ObjectVal(values)
}

func (d *document) included() cty.Value {
	values := map[string]cty.Value{}
	for _, in := range d.includes {
		if values[in.label] = cty.DynamicVal.WithMarks(in.unread); in.document != nil {
			values[in.label] = in.document.exposed()
		}
	}
	if bare, ok := values[""]; ok {
		return bare
	}
	return cty.ObjectVal(values)
}

// exposed returns the document as `include` and read_terragrunt_config give it.
func (d *document) exposed() cty.Value {
	return d.memo("exposed", func() cty.Value {
		values := map[string]cty.Value{}
		for _, part := range d.merged() {
			for _, name := range part.top.names() {
				if !slices.Contains([]string{"locals", "inputs", "dependency", "feature", "include"}, name) {
					values[name] = part.setting(name)
				}
			}
		}
		values["locals"], values["inputs"] = d.locals(), d.inputs().value()
		values["dependency"], values["feature"] = d.dependencies(), d.features()
		return cty.ObjectVal(values)
	})
}

// setting returns a top-level argument, or the blocks of that name as one would spell them.
func (d *document) setting(name string) cty.Value {
	return d.memo("setting."+name, func() cty.Value { return d.member(d.top, name) })
}

func (d *document) member(block *Block, name string) cty.Value {
	labelled := map[string]cty.Value{}
	for _, nested := range block.Nested(name) {
		fields := map[string]cty.Value{}
		for _, inner := range nested.names() {
			fields[inner] = d.member(nested, inner)
		}
		if len(nested.Labels) == 0 {
			return cty.ObjectVal(fields)
		}
		labelled[nested.Labels[0]] = cty.ObjectVal(fields)
	}
	if len(labelled) > 0 {
		return cty.ObjectVal(labelled)
	}
	return d.eval(block.Arguments[name])
}

// fieldsOf returns the entries of a known map or object, each with its marks, and else nil.
func fieldsOf(value cty.Value) map[string]cty.Value {
	bare, marks := value.Unmark()
	if fromCty(bare).Kind() != plan.KindObject {
		return nil
	}
	fields := map[string]cty.Value{}
	for key, field := range bare.Elements() {
		fields[key.AsString()] = field.WithMarks(marks)
	}
	return fields
}

func attribute(value cty.Value, name string) cty.Value {
	return descend(value, plan.Path{plan.Attr(name)})
}

// documentFiles is the funcs.Host of a document, whose paths start from its own folder.
type documentFiles struct {
	*fileAccess
	document *document
}

// ReadFile lets try() fall back from a missing file, since the plan's variables check the result.
func (f documentFiles) ReadFile(spelled string) ([]byte, cty.ValueMarks, error) {
	name := f.document.name(join(f.document.at, spelled))
	content, err := f.config.options.Limits.readFile(f.config.Files, name)
	if err != nil && !errors.Is(err, funcs.ErrTooLarge) {
		err = funcs.ErrAbsent
	}
	return content, f.noteFile(name), err
}

func (f documentFiles) Walk(spelled string) ([]string, cty.ValueMarks) {
	name := f.document.name(join(f.document.at, spelled))
	return f.walk(f.config.Files, name)
}
