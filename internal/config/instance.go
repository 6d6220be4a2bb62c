package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// Presence tells whether a configuration declares an instance.
type Presence uint8

// The values of Presence.
const (
	// Undecided means that a count, a for_each or a module could not be evaluated.
	Undecided Presence = iota
	Absent
	Present
)

// Instance is what one version of the configuration says of one address.
type Instance struct {
	Address  plan.Instance
	Presence Presence
	// Block is nil if the resource is not declared, or its module is not to be had.
	Block *Block
	// Location is the block, or else the innermost call on the way to it.
	Location Location
	// Repeats holds what the counts and for_eaches on the way were computed from.
	Repeats Reads

	scope  *scope
	bound  bindings
	values map[string]cty.Value
	// declared holds the calls on the way, then the block, as far as they are declared.
	declared []*Block
	// repeaters holds those counts and for_eaches, outermost first.
	repeaters []repeater
	// missedAt is the length of the shortest prefix of the address, in module
	// calls and then the resource, that does not exist.
	missedAt int
}

// repeater is a count or for_each, with the length of the address that it repeats.
type repeater struct {
	site
	length int
}

// Instance looks an address up. It never returns nil.
func (e *Evaluator) Instance(address plan.Instance) *Instance {
	key := address.Address()
	if known := e.instances[key]; known != nil {
		return known
	}
	i := &Instance{Address: address, Presence: Present, scope: e.root, values: map[string]cty.Value{}}
	e.instances[key] = i
	var repeats []cty.Value
	enter := func(block *Block, key plan.Key, depth int) bool {
		presence := Absent
		if block != nil {
			r := i.scope.repetition(block)
			presence, i.Location, i.declared = r.presence(key), block.Location, append(i.declared, block)
			if r.expr != nil {
				repeats = append(repeats, cty.True.WithMarks(r.marks))
				i.repeaters = append(i.repeaters, repeater{site{scope: i.scope, expr: *r.expr, rest: stepOf(key)}, depth + 1})
			}
		}
		if presence != Present && i.Presence != Absent {
			i.Presence, i.missedAt = presence, depth+1
		}
		return block != nil
	}
	defer func() { i.Repeats = readsOf(repeats...) }()
	for depth, step := range address.Module {
		if !enter(i.scope.module.Calls[step.Name], step.Key, depth) {
			return i
		}
		if i.scope = i.scope.child(step); i.scope.module == nil {
			if i.Presence == Present {
				i.Presence = Undecided
			}
			return i
		}
	}
	if i.Block = i.scope.module.Resources[address.Resource()]; enter(i.Block, address.Key, len(address.Module)) {
		i.bound = i.scope.repetition(i.Block).bindings(address.Key)
	}
	return i
}

func stepOf(key plan.Key) plan.Path {
	if _, isIndex := key.Index(); isIndex || key == "" {
		return nil
	}
	return plan.Path{plan.Attr(key.Name())}
}

// ModuleAbsent reports whether a module instance on the way does not exist.
func (i *Instance) ModuleAbsent() bool {
	return i.Presence == Absent && i.missedAt <= len(i.Address.Module)
}

// Beyond returns the first call or block on the way to the instance that
// another version of the configuration does not declare.
func (i *Instance) Beyond(other *Instance) (Location, bool) {
	if len(other.declared) >= len(i.declared) {
		return Location{}, false
	}
	return i.declared[len(other.declared)].Location, true
}

// Inputs returns the root variables that the instance is evaluated with.
func (i *Instance) Inputs() Inputs { return i.scope.Inputs }

// CountedLists returns the lists whose length gives a count on the way to the instance.
func (i *Instance) CountedLists() (lists []plan.Value) {
	for _, repeater := range i.repeaters {
		native, ok := repeater.expr.Expression.(hclsyntax.Expression)
		if !ok {
			continue
		}
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "length" && len(call.Args) == 1 && len(repeater.rest) == 0 {
				lists = append(lists, repeater.valueOf(call.Args[0]))
			}
			return nil
		})
	}
	return lists
}

// ModuleUnread reports whether the instance's module exists and its source is
// not to be had.
func (i *Instance) ModuleUnread() bool { return i.Presence == Undecided && i.missedAt == 0 }

// Argument is the value of an argument, or of a part of one.
type Argument struct {
	// Value is null when unset, and unknown where it could not be evaluated.
	// Nested blocks are lists of objects. It has no sensitive marks: never show it.
	Value plan.Value
	Reads Reads
}

// Argument evaluates the argument at path.
func (i *Instance) Argument(path plan.Path) Argument {
	if i.Block == nil {
		return Argument{Value: plan.Unknown(), Reads: Reads{opaque}}
	}
	value := descend(i.value(path.Root()), path[1:])
	return Argument{Value: fromCty(value), Reads: readsOf(value)}
}

func (i *Instance) value(name string) cty.Value {
	value, ok := i.values[name]
	if !ok {
		value = i.scope.member(i.Block, name, i.bound)
		i.values[name] = value
	}
	return value
}

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// Names lists the arguments and nested blocks that are written, in order.
func (i *Instance) Names() []string {
	if i.Block == nil {
		return nil
	}
	return slices.DeleteFunc(i.Block.names(), func(name string) bool { return slices.Contains(metaArguments, name) })
}

// Arguments evaluates all that Names lists, as one object.
func (i *Instance) Arguments() Argument {
	fields := map[string]cty.Value{}
	for _, name := range i.Names() {
		fields[name] = i.value(name)
	}
	object := cty.ObjectVal(fields)
	return Argument{Value: fromCty(object), Reads: readsOf(object)}
}

// Reads returns what all the arguments are computed from.
func (i *Instance) Reads() Reads {
	var values []cty.Value
	for _, name := range i.Names() {
		if expr := i.Block.Arguments[name]; expr == nil || len(i.scope.analyse(expr.Expression).traversals) > 0 {
			values = append(values, i.value(name))
		}
	}
	return readsOf(values...)
}

// member evaluates one argument of a block, or all its nested blocks of one name.
func (s *scope) member(block *Block, name string, bound bindings) cty.Value {
	if expr := block.Arguments[name]; expr != nil {
		return s.eval(expr.Expression, bound)
	}
	var items []cty.Value
	var marks []cty.ValueMarks
	for _, nested := range block.Nested(name) {
		expanded, from, known := s.expand(nested, bound)
		if marks = append(marks, from); !known {
			unknown := s.objectOf(expanded[0].block, expanded[0].bound)
			return cty.DynamicVal.WithMarks(append(marks, marksOf(append(items, unknown)...))...)
		}
		for _, one := range expanded {
			items = append(items, s.objectOf(one.block, one.bound))
		}
	}
	if len(items) == 0 {
		return cty.NullVal(cty.DynamicPseudoType).WithMarks(marks...)
	}
	return cty.TupleVal(items).WithMarks(marks...)
}

func (s *scope) objectOf(block *Block, bound bindings) cty.Value {
	fields := map[string]cty.Value{}
	for _, name := range block.names() {
		fields[name] = s.member(block, name, bound)
	}
	return cty.ObjectVal(fields)
}

// expansion is one nested block, with the iterators that are in force in it.
type expansion struct {
	block *Block
	bound bindings
}

// expand unrolls a dynamic block. If its for_each is not known, there is one
// expansion with an unknown iterator.
func (s *scope) expand(nested *Block, bound bindings) (expanded []expansion, from cty.ValueMarks, known bool) {
	forEach := nested.Arguments["for_each"]
	if !nested.IsDynamic() || forEach == nil {
		return []expansion{{nested, bound}}, nil, true
	}
	iterator := nested.Name()
	if expr := nested.Arguments["iterator"]; expr != nil {
		iterator = hcl.ExprAsKeyword(expr.Expression)
	}
	add := func(key, value cty.Value) {
		expanded = append(expanded, expansion{nested.First("content"), bound.with(iterator, forEach, map[string]cty.Value{"key": key, "value": value})})
	}
	collection, from := s.eval(forEach.Expression, bound).Unmark()
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		add(cty.DynamicVal, cty.DynamicVal)
		return expanded, from, false
	}
	for key, value := range collection.Elements() {
		add(key, value)
	}
	return expanded, from, true
}

// Provider evaluates the provider block that the instance uses, as one object.
func (i *Instance) Provider() (Argument, *Block) {
	if i.Block == nil {
		return Argument{}, nil
	}
	name, _, _ := strings.Cut(i.Address.Type, "_")
	if expr := i.Block.Arguments["provider"]; expr != nil {
		name = dottedName(expr.Expression)
	}
	for s := i.scope; s != nil; s = s.parent {
		if block := s.module.Providers[name]; block != nil && len(block.names()) > len(aliasOnly(block)) {
			object := s.objectOf(block, nil)
			return Argument{Value: fromCty(object), Reads: readsOf(object)}, block
		}
		if s.call != nil && s.call.Arguments["providers"] != nil {
			name = passedAs(s.call.Arguments["providers"], name)
		}
	}
	return Argument{}, nil
}

// aliasOnly lists the names that an empty proxy block may have.
func aliasOnly(block *Block) []string {
	return slices.DeleteFunc(block.names(), func(name string) bool { return name != "alias" && name != "version" })
}

func passedAs(providers *Expr, name string) string {
	pairs, _ := hcl.ExprMap(providers.Expression)
	for _, pair := range pairs {
		if dottedName(pair.Key) == name {
			return dottedName(pair.Value)
		}
	}
	return name
}
