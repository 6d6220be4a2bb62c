package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// scope is one instance of a module.
type scope struct {
	*Evaluator
	// module is nil when its source is not to be had.
	module *Module
	path   plan.ModulePath

	parent *scope
	call   *Block
	// bound holds the call's count or each, for evaluating its inputs in parent.
	bound *binding

	values      map[string]cty.Value
	children    map[plan.Call]*scope
	repetitions map[*Block]*repetition
	known       remembered
}

// memo computes a named value once. A cycle meets an opaque unknown.
func (s *scope) memo(name string, compute func() cty.Value) cty.Value {
	if value, ok := s.values[name]; ok {
		return value
	}
	if s.values == nil {
		s.values = map[string]cty.Value{}
	}
	s.values[name] = cty.DynamicVal.Mark(opaque)
	value := compute()
	s.values[name] = value
	return value
}

func (s *scope) local(name string) cty.Value {
	return s.memo("local."+name, func() cty.Value {
		if expr := s.module.Locals[name]; expr != nil {
			return s.eval(expr.Expression, nil)
		}
		return cty.DynamicVal.Mark(opaque)
	})
}

func (s *scope) variable(name string) cty.Value {
	return s.memo("var."+name, func() cty.Value {
		declaration := s.module.Variables[name]
		if declaration == nil {
			return cty.DynamicVal.Mark(opaque)
		}
		if s.parent == nil {
			return s.Inputs.value(name).Mark(Read{Kind: ReadsVariable, Name: name})
		}
		if input := s.call.Arguments[name]; input != nil {
			return conform(s.parent.eval(input.Expression, s.bound), declaration)
		}
		return defaultOf(declaration)
	})
}

func (s *scope) pathValue(name string) cty.Value {
	switch name {
	case "root":
		return cty.StringVal(".")
	case "module":
		if relative, err := filepath.Rel(s.Config.Root.Dir, s.module.Dir); err == nil {
			return cty.StringVal(filepath.ToSlash(relative))
		}
		return cty.StringVal(s.module.Dir)
	}
	return cty.StringVal(s.files.Abs(".")).Mark(Read{Kind: ReadsMachine, Name: "path." + name})
}

// child returns the scope of one instance of a call, whether or not it exists.
func (s *scope) child(step plan.Call) *scope {
	if known := s.children[step]; known != nil {
		return known
	}
	call, path := s.module.Calls[step.Name], slices.Concat(s.path, plan.ModulePath{step})
	child := &scope{
		Evaluator: s.Evaluator, module: s.Config.modules[path.Key()], path: path,
		parent: s, call: call, bound: s.repetition(call).bindings(step.Key),
	}
	if s.children == nil {
		s.children = map[plan.Call]*scope{}
	}
	s.children[step] = child
	return child
}

// moduleValue returns a call with the named outputs, or with all of them.
func (s *scope) moduleValue(name string, outputs []string) cty.Value {
	return s.memo("module."+name+" "+strings.Join(outputs, " "), func() cty.Value {
		call := s.module.Calls[name]
		if call == nil {
			return cty.DynamicVal.Mark(opaque)
		}
		return s.collect(call, plan.Address(s.path.Prefix()+"module."+name), func(key plan.Key) cty.Value {
			return s.child(plan.Call{Name: name, Key: key}).outputs(outputs)
		})
	})
}

func (s *scope) outputs(names []string) cty.Value {
	marks := cty.ValueMarks{}
	if _, downloaded := s.Config.sources[s.path.Key()]; downloaded {
		marks = cty.NewValueMarks(Read{Kind: ReadsModule, Name: s.path.Key()})
	}
	if s.module == nil {
		for _, input := range s.call.Arguments {
			maps.Copy(marks, marksOf(s.parent.eval(input.Expression, s.bound)))
		}
		return cty.DynamicVal.WithMarks(marks).Mark(opaque)
	}
	if names == nil {
		names = slices.Collect(maps.Keys(s.module.Outputs))
	}
	fields := map[string]cty.Value{}
	for _, name := range names {
		if output := s.module.Outputs[name]; output != nil && output.Arguments["value"] != nil {
			fields[name] = s.memo("output."+name, func() cty.Value { return s.eval(output.Arguments["value"].Expression, nil) })
		}
	}
	return cty.ObjectVal(fields).WithMarks(marks)
}

// resourceValue returns all instances of a resource. Of an object that the
// World knows only in part, the wanted attributes are unknown, not missing.
func (s *scope) resourceValue(resource plan.Instance, wanted []string) cty.Value {
	name := resource.Resource()
	if value, ok := s.values[name]; ok {
		return value
	}
	block := s.module.Resources[name]
	if block == nil {
		return cty.DynamicVal.Mark(opaque)
	}
	resource.Module = s.path
	allComplete := true
	value := s.memo(name, func() cty.Value {
		return s.collect(block, resource.Address(), func(key plan.Key) cty.Value {
			resource.Key = key
			object, complete := s.object(resource.Address(), wanted)
			allComplete = allComplete && complete
			return object
		})
	})
	if !allComplete {
		delete(s.values, name)
	}
	return value
}

func (s *scope) object(address plan.Address, wanted []string) (object cty.Value, complete bool) {
	values, complete := s.world.Object(address)
	fields := make(map[string]cty.Value, len(values.Keys()))
	if !complete {
		for _, name := range append([]string{"id"}, wanted...) {
			fields[name] = cty.DynamicVal.Mark(Read{ReadsObject, address, name})
		}
	}
	for name, field := range values.Fields() {
		fields[name] = toCty(field).Mark(Read{ReadsObject, address, name})
	}
	return cty.ObjectVal(fields), complete
}

// collect gives a block's instances the shape that its repetition implies.
func (s *scope) collect(block *Block, address plan.Address, instance func(plan.Key) cty.Value) cty.Value {
	r := s.repetition(block)
	keys := r.keys
	if !r.known {
		keys = s.world.Keys(address)
	}
	switch r.kind {
	case "count":
		var items []cty.Value
		for _, key := range keys {
			if _, isIndex := key.Index(); isIndex {
				items = append(items, instance(plan.IndexKey(len(items))))
			}
		}
		return cty.TupleVal(items).WithMarks(r.marks)
	case "for_each":
		items := map[string]cty.Value{}
		for _, key := range keys {
			items[key.Name()] = instance(key)
		}
		return cty.ObjectVal(items).WithMarks(r.marks)
	}
	if r.known && len(keys) == 0 {
		return cty.NullVal(cty.DynamicPseudoType).WithMarks(r.marks)
	}
	return instance("")
}
