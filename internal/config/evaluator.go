package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/plan"
)

// World gives the values of resources and data sources. Two versions of a
// configuration are compared in the same World, so only edits make them differ.
type World interface {
	// Object returns an object's values. Unless they are complete, an attribute
	// that is missing is unknown.
	Object(plan.Address) (values plan.Value, complete bool)
	// Keys lists the instances of the resource or module call at that address,
	// for when its count or for_each cannot be evaluated.
	Keys(plan.Address) []plan.Key
}

// Evaluator evaluates one Config in one World, lazily. It is not safe for
// concurrent use.
type Evaluator struct {
	Config *Config
	Inputs Inputs

	world     World
	root      *scope
	functions *hcl.EvalContext
	instances map[plan.Address]*Instance
	analyses  map[hcl.Expression]*analysis
	files     *fileAccess
}

// NewEvaluator returns an Evaluator of c with those root variables.
func NewEvaluator(c *Config, inputs Inputs, world World) *Evaluator {
	e := &Evaluator{
		Config: c, Inputs: inputs, world: world, files: newFileAccess(c),
		instances: map[plan.Address]*Instance{}, analyses: map[hcl.Expression]*analysis{},
	}
	e.functions = &hcl.EvalContext{Functions: funcs.All(e.files)}
	e.root = &scope{Evaluator: e, module: c.Root}
	return e
}

// In returns an Evaluator of the same configuration in another World.
func (e *Evaluator) In(world World) *Evaluator { return NewEvaluator(e.Config, e.Inputs, world) }

// FilesRead lists the files and folders that evaluation has read so far.
func (e *Evaluator) FilesRead() []string { return slices.Sorted(maps.Keys(e.files.read)) }

// analysis is what an expression refers to, whatever the instance.
type analysis struct {
	traversals []hcl.Traversal
	// attributes holds every name that follows a dot.
	attributes []string
}

func (e *Evaluator) analyse(expr hcl.Expression) *analysis {
	if known := e.analyses[expr]; known != nil {
		return known
	}
	a := &analysis{traversals: expr.Variables()}
	e.analyses[expr] = a
	note := func(traversal hcl.Traversal) {
		for _, step := range traversal {
			if attribute, ok := step.(hcl.TraverseAttr); ok {
				a.attributes = append(a.attributes, attribute.Name)
			}
		}
	}
	for _, traversal := range a.traversals {
		note(traversal)
	}
	if native, ok := expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if relative, ok := node.(*hclsyntax.RelativeTraversalExpr); ok {
				note(relative.Traversal)
			}
			return nil
		})
		funcs.StandInForMissing(e.functions.Functions, native, e.files)
	}
	return a
}

// bindings holds count, each and the iterators of dynamic blocks.
type bindings map[string]binding

type binding struct {
	value cty.Value
	// from is the for_each that the value is an element of, evaluated under outer.
	from  *Expr
	outer bindings
}

func (b bindings) with(name string, from *Expr, fields map[string]cty.Value) bindings {
	extended := bindings{}
	maps.Copy(extended, b)
	extended[name] = binding{value: cty.ObjectVal(fields), from: from, outer: b}
	return extended
}

// eval never fails: what cannot be evaluated is unknown, and marked with all
// that the expression refers to.
func (s *scope) eval(expr hcl.Expression, bound bindings) (value cty.Value) {
	a := s.analyse(expr)
	context := s.context(a, bound)
	s.files.touched = cty.ValueMarks{}
	everything := func() cty.ValueMarks {
		marks := marksOf(referenced(a.traversals, context)...)
		maps.Copy(marks, s.files.touched)
		return marks
	}
	defer func() {
		// cty panics on some mixtures of types that a schema would have ruled out.
		if recover() != nil {
			value = cty.DynamicVal.WithMarks(everything()).Mark(opaque)
		}
	}()
	value, diagnostics := expr.Value(context)
	if diagnostics.HasErrors() {
		return cty.DynamicVal.WithMarks(everything()).Mark(opaque)
	}
	if value.IsWhollyKnown() {
		return value
	}
	return markBareUnknowns(value, everything)
}

// markBareUnknowns restores the marks that some operations drop from unknowns.
func markBareUnknowns(value cty.Value, marks func() cty.ValueMarks) cty.Value {
	if value.IsMarked() {
		return value
	}
	marked, _ := cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() && !part.IsMarked() {
			return part.WithMarks(marks()), nil
		}
		return part, nil
	})
	return marked
}

// referenced returns the value of each traversal, as far as it can be followed.
func referenced(traversals []hcl.Traversal, context *hcl.EvalContext) (values []cty.Value) {
	for _, traversal := range traversals {
		for end := len(traversal); end > 0; end-- {
			if value, diagnostics := traversal[:end].TraverseAbs(context); !diagnostics.HasErrors() {
				values = append(values, value)
				break
			}
		}
	}
	return values
}

// namespace builds the nested objects that an expression's references need.
type namespace map[string]any

func (n namespace) set(names []string, value cty.Value) {
	for _, name := range names[:len(names)-1] {
		inner, ok := n[name].(namespace)
		if !ok {
			if n[name] != nil {
				return
			}
			inner = namespace{}
			n[name] = inner
		}
		n = inner
	}
	n[names[len(names)-1]] = value
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, entry := range n {
		if inner, ok := entry.(namespace); ok {
			values[name] = cty.ObjectVal(inner.values())
		} else {
			values[name] = entry.(cty.Value)
		}
	}
	return values
}

func (s *scope) context(a *analysis, bound bindings) *hcl.EvalContext {
	if len(a.traversals) == 0 {
		return s.functions
	}
	known := namespace{}
	for _, traversal := range a.traversals {
		names := leadingNames(traversal)
		if binding, ok := bound[names[0]]; ok {
			known.set(names[:1], binding.value)
			continue
		}
		length, value := s.lookup(names, a)
		known.set(names[:length], value)
	}
	context := s.functions.NewChild()
	context.Variables = known.values()
	return context
}

// lookup resolves a reference, and says how many of its names that took.
func (s *scope) lookup(names []string, a *analysis) (length int, value cty.Value) {
	switch {
	case len(names) < 2, names[0] == "self", names[0] == "each", names[0] == "count", names[0] == "ephemeral":
		return 1, cty.DynamicVal.Mark(opaque)
	case names[0] == "var":
		return 2, s.variable(names[1])
	case names[0] == "local":
		return 2, s.local(names[1])
	case names[0] == "module":
		return 2, s.moduleValue(names[1], outputsNamed(a, names[1]))
	case names[0] == "path":
		return 2, s.pathValue(names[1])
	case (names[0] == "terraform" || names[0] == "tofu") && names[1] == "workspace" && s.Config.options.Workspace != "":
		return 2, cty.StringVal(s.Config.options.Workspace)
	case names[0] == "data" && len(names) > 2:
		return 3, s.resourceValue(plan.Instance{Data: true, Type: names[1], Name: names[2]}, a.attributes)
	}
	return 2, s.resourceValue(plan.Instance{Type: names[0], Name: names[1]}, a.attributes)
}

// outputsNamed lists the outputs of a call that an expression names, or nil if
// it needs them all. Evaluating the others could close a cycle that is not one.
func outputsNamed(a *analysis, call string) (outputs []string) {
	for _, traversal := range a.traversals {
		if names := leadingNames(traversal); len(names) < 2 || names[0] != "module" || names[1] != call {
			continue
		}
		rest := traversal[2:]
		if len(rest) > 0 {
			if _, keyed := rest[0].(hcl.TraverseIndex); keyed {
				rest = rest[1:]
			}
		}
		names := leadingNames(rest)
		if len(names) == 0 {
			return nil
		}
		outputs = append(outputs, names[0])
	}
	return outputs
}
