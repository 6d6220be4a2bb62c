package cause

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/plan"
)

// Remover is a resource whose apply takes another object away: the second half of two owners' cycle.
type Remover struct {
	Address plan.Address
	// Unset names its list of such objects, if the configuration leaves that out.
	Unset string
	// Sure is Maybe while nothing tells whether the provider empties that list or leaves it alone.
	Sure facts.Answer
}

// RemoverOf returns what may explain why an object is gone: an authoritative policy around it,
// a parent that lists such objects itself, or another that writes the same file. The probes may be nil.
func RemoverOf(o *facts.Object, probes Probes) (best Remover) {
	if o.Scene.Plan.State == nil {
		return best
	}
	gone := goneObject{Object: o, values: o.Vanished().Before, probes: probes}
	for otherType, objects := range o.Scene.ByType() {
		if !gone.mayCollideWith(otherType) {
			continue
		}
		for _, other := range objects {
			if found := gone.removedBy(other); found.outranks(best) {
				best = found
			}
		}
	}
	return best
}

func (r Remover) outranks(other Remover) bool {
	if r.Sure != other.Sure {
		return r.Sure > other.Sure
	}
	return r.Address < other.Address
}

type goneObject struct {
	*facts.Object
	values plan.Value
	probes Probes
}

func (g goneObject) mayCollideWith(otherType string) bool {
	if otherType == g.Type() {
		return !g.values.Field("filename").IsNull()
	}
	return related(otherType, g.Type())
}

func (g goneObject) removedBy(other *plan.StateObject) Remover {
	switch {
	case g.sharesFileWith(other), g.isInPolicy(other):
		return Remover{Address: other.Address, Sure: facts.Yes}
	case g.belongsTo(other):
		return g.removedFromList(other)
	}
	return Remover{}
}

func (g goneObject) sharesFileWith(other *plan.StateObject) bool {
	file := g.values.Field("filename").Text()
	return file != "" && other.Source.Field("filename").Text() == file
}

func (g goneObject) isInPolicy(other *plan.StateObject) bool {
	bothIAM := strings.Contains(other.Type, "_iam_") && strings.Contains(g.Type(), "_iam_")
	return bothIAM && other.Type != g.Type() && isBelow(g.values.Field("id").Text(), other.Source.Field("id").Text())
}

func (g goneObject) belongsTo(parent *plan.StateObject) bool {
	return parent.Type != g.Type() && refersTo(g.values, parent.Source.Field("id"), parent.Source.Field("name"))
}

// isListedIn reports whether a parent's argument is named in the object's type or in one of its values.
func (g goneObject) isListedIn(argument string) bool {
	return strings.HasSuffix(g.Type(), "_"+strings.TrimSuffix(argument, "s")) || refersTo(g.values, plan.String(argument))
}

func (g goneObject) removedFromList(parent *plan.StateObject) (best Remover) {
	address, _ := parent.Address.Parse()
	instance := g.Scene.Now.Instance(address)
	for _, name := range slices.Concat(instance.Names(), parent.Source.Values().Keys()) {
		if !g.isListedIn(name) {
			continue
		}
		path := plan.Path{plan.Attr(name)}
		switch written := instance.Argument(path).Value; {
		case written.IsScalar():
		case !written.IsNull():
			return Remover{Address: parent.Address, Sure: facts.Yes}
		case instance.Block != nil && !instance.Ignores(path):
			if sure := g.emptiedUnset(parent, name); sure > best.Sure {
				best = Remover{Address: parent.Address, Unset: name, Sure: sure}
			}
		}
	}
	return best
}

// emptiedUnset tells whether an apply of the parent took the object out of a list that is not configured.
func (g goneObject) emptiedUnset(parent *plan.StateObject, name string) facts.Answer {
	list := parent.Source.Field(name)
	switch {
	case list.Kind() != plan.KindList, !list.IsEmpty():
		return facts.No
	case !g.Scene.Plan.StoredValues(parent.Address).Field(name).IsEmpty():
		// The refresh found it emptied, so no apply did that.
		return facts.No
	case g.wasTakenFrom(parent.Address, name):
		return facts.Yes
	}
	schema := Schema{Now: g.probes.ofLocked(g.Object, parent.Type)}
	return schema.computes(plan.Path{plan.Attr(name)}).Not()
}

// wasTakenFrom reports whether the receipt shows the parent's list losing one of the object's values.
func (g goneObject) wasTakenFrom(parent plan.Address, name string) bool {
	receipt := g.Receipt()
	return receipt != nil && slices.ContainsFunc(g.values.Items(), func(value plan.Value) bool {
		return receipt.WasApplied(parent, plan.Difference{Path: plan.Path{plan.Attr(name)}, Before: plan.List(value), After: plan.List()})
	})
}
