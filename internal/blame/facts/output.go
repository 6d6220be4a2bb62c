package facts

import (
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/receipt"
)

// Handed is a variable that other units' outputs gave a new value during this run.
type Handed struct {
	// Request is behind every output that moved. It is nil if one moved unasked.
	Request *receipt.Request
	// Output names the output and its unit, for a sentence.
	Output string
	// Lost holds the keys that those outputs no longer have, at any depth, and
	// Gained the words that are new in their values.
	Lost, Gained []string
	// Earlier is today's configuration with the variables as they were before any
	// output moved, and Plan is the plan that was made then.
	Earlier *Revision
	Plan    *plan.Plan
}

// HandedAmong returns a variable among reads that a request in another unit moved, or nil.
func (s *Scene) HandedAmong(reads config.Reads) (name string, handed *Handed) {
	for _, read := range reads.Of(config.ReadsVariable) {
		if handed := s.Arrivals[read.Name].Handed; handed != nil && handed.Request != nil {
			return read.Name, handed
		}
	}
	return "", nil
}

// outputType is no provider's: a type starts with a letter.
const outputType = "_output"

var outputValue = plan.Path{plan.Attr("value")}

// OutputObject returns a root output that changes, as an object that can be judged.
func (s *Scene) OutputObject(name string, before, after plan.Value) *Object {
	wrap := func(value plan.Value) plan.Value { return plan.Object(map[string]plan.Value{"value": value.Reveal()}) }
	return s.Object(&plan.Change{Address: plan.Address(outputType + "." + name), Action: plan.Update, Before: wrap(before), After: wrap(after)})
}

// Output returns the setting that is an output's value, or nil for any other object.
func (o *Object) Output() *Setting {
	if o.Instance.Type != outputType {
		return nil
	}
	name := o.Instance.Name
	s := o.setting("The output "+name, func(instance *config.Instance) config.Argument { return instance.Output(name).Argument(outputValue) })
	s.Before, s.After = o.Change.Before.At(outputValue), o.Change.After.At(outputValue)
	s.definitions = func(instance *config.Instance) []config.Definition {
		return instance.Output(name).Definitions(outputValue)
	}
	return s
}

// Story says what became of the variable.
func (h *Handed) Story(variable string) string {
	if h.Request == nil {
		return "var." + variable + " comes from " + h.Output + ", which moved in this run, and nobody is known to have asked for that."
	}
	return "var." + variable + " follows " + h.Output + ", which a requested change moved in this run."
}
