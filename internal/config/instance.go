package config

import (
	"slices"
	"strconv"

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
	bound  *binding
	values []evaluated
	all    *Argument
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
	i := &Instance{Address: address, Presence: Present, scope: e.root}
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

// Files returns those of the version that the instance is in.
func (i *Instance) Files() Files { return i.scope.Config.Files }

// Inputs returns the root variables that the instance is evaluated with.
func (i *Instance) Inputs() Inputs { return i.scope.Inputs }

// CountedList is a list whose length gives a count.
type CountedList struct {
	List plan.Value
	// Index is the instance's. It is negative unless the count is just that length, so that each element has one instance.
	Index int
}

// CountedLists returns those on the way to the instance, outermost first.
func (i *Instance) CountedLists() (lists []CountedList) {
	for _, repeater := range i.repeaters {
		native, ok := repeater.expr.Expression.(hclsyntax.Expression)
		if !ok || len(repeater.rest) > 0 {
			continue
		}
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "length" && len(call.Args) == 1 {
				list := repeater.valueOf(call.Args[0])
				lists = append(lists, CountedList{list, i.indexIn(repeater, list)})
			}
			return nil
		})
	}
	return lists
}

func (i *Instance) indexIn(r repeater, list plan.Value) int {
	key := i.Address.Key
	if r.length <= len(i.Address.Module) {
		key = i.Address.Module[r.length-1].Key
	}
	index, isIndex := key.Index()
	if !isIndex || r.valueOf(r.expr.Expression).Text() != strconv.Itoa(len(list.Items())) {
		return -1
	}
	return index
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

// evaluated is one argument's value. A list of them takes far less room than a map, and most instances need one or two.
type evaluated struct {
	name  string
	value cty.Value
}

func (i *Instance) value(name string) cty.Value {
	for _, known := range i.values {
		if known.name == name {
			return known.value
		}
	}
	value := i.scope.member(i.Block, name, i.bound)
	i.values = append(i.values, evaluated{name, value})
	return value
}

// Sets reports whether an argument is written and is not null, at less cost than Argument.
func (i *Instance) Sets(name string) bool { return i.Writes(name) && !i.value(name).IsNull() }

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// Names lists the arguments and nested blocks that are written, in order.
func (i *Instance) Names() []string {
	if i.Block == nil {
		return nil
	}
	return slices.DeleteFunc(i.Block.names(), func(name string) bool { return slices.Contains(metaArguments, name) })
}

// Writes reports whether Names has a name.
func (i *Instance) Writes(name string) bool {
	if i.Block == nil || slices.Contains(metaArguments, name) {
		return false
	}
	return i.Block.Arguments[name] != nil || slices.ContainsFunc(i.Block.Blocks, func(nested *Block) bool { return nested.Name() == name })
}

// Arguments evaluates all that Names lists, as one object.
func (i *Instance) Arguments() Argument {
	if i.all == nil {
		i.all = new(i.arguments())
	}
	return *i.all
}

func (i *Instance) arguments() Argument {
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
