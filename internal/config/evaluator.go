package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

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
	if c.Unit != nil {
		maps.Copy(e.files.read, c.Unit.dataFiles)
	}
	e.files.isUnknown = e.isUnknown
	e.functions = &hcl.EvalContext{Functions: funcs.All(e.files)}
	e.root = &scope{Evaluator: e, module: c.Root}
	return e
}

// In returns an Evaluator of the same configuration in another World.
func (e *Evaluator) In(world World) *Evaluator { return NewEvaluator(e.Config, e.Inputs, world) }

// FilesRead lists the files and folders that evaluation has read so far.
func (e *Evaluator) FilesRead() []string { return slices.Sorted(maps.Keys(e.files.read)) }
