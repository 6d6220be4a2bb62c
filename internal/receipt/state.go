package receipt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Match holds the receipt against the state that a plan started from. It says why
// the receipt is of no use, as a phrase that follows "the receipt", or returns "".
// workspace is empty if it is not known.
func (r *Receipt) Match(p *plan.Plan, workspace string) (mismatch string) {
	switch state := p.State; {
	case workspace != "" && workspace != r.Workspace:
		return fmt.Sprintf("is foreign: it is of workspace %s, and this is %s", plan.Quote(r.Workspace), plan.Quote(workspace))
	case state == nil:
		return "cannot be held against plan text, which has no state"
	case state.Lineage == "":
		return r.matchObjects(p)
	case state.Lineage != r.Lineage:
		return "is foreign: it belongs to another state"
	case state.Serial != r.Serial && !r.KnowsContent():
		return fmt.Sprintf("is stale: it is of serial %d, and the state is at %d", r.Serial, state.Serial)
	}
	for apply := range r.Applies {
		apply.current = p.State.Serial == r.Serial
	}
	return ""
}

// IsCurrent reports whether Match found that nothing has written the state since.
func (r *Receipt) IsCurrent() bool { return r.current }

// matchObjects stands in for the lineage and serial, which plan JSON lacks.
func (r *Receipt) matchObjects(p *plan.Plan) (mismatch string) {
	if !r.KnowsContent() {
		return r.matchIDs(p)
	}
	for address, object := range p.State.Objects {
		if !object.Data && r.For(cmp.Or(p.MovedFrom[address], address), p.StoredValues(address)) != nil {
			return ""
		}
	}
	if len(r.Objects) == 0 {
		return ""
	}
	return "is stale or foreign: it knows none of the state's objects as they are"
}

func (r *Receipt) matchIDs(p *plan.Plan) (mismatch string) {
	imported := map[plan.Address]bool{}
	for _, change := range p.Changes {
		imported[change.Address.Canonical()] = change.Importing
	}
	matched := 0
	for address, object := range p.State.Objects {
		if object.Data || imported[address] || p.Imported[address] {
			continue
		}
		id := p.StoredValues(address).Field("id").Reveal().Text()
		recorded := r.Objects[cmp.Or(p.MovedFrom[address], address)]
		if recorded == nil || !slices.Contains([]string{r.digest(false, "id", id), r.digest(false, "id", "")}, recorded.ID) {
			return "is stale or foreign: the state holds objects that it does not know"
		}
		matched++
	}
	for _, drift := range p.Drift {
		if drift.Action == plan.Delete {
			matched++
		}
	}
	if matched != len(r.Objects) {
		return "is stale or foreign: it lists objects that the state lacks"
	}
	return ""
}

// For returns the apply that speaks for an object, or nil: it was left out, or
// something else has written it since. stored is null if the state lacks it.
func (r *Receipt) For(address plan.Address, stored plan.Value) *Receipt {
	for apply := range r.Applies {
		object := apply.Objects[address]
		switch {
		case object == nil && apply.Partial:
			continue
		case object == nil && stored.IsNull():
			return apply
		case object == nil && apply.current:
			// The plan imports it.
			return apply
		case object == nil, object.Unapplied, slices.Contains(apply.Outstanding, address):
			return nil
		case apply.current, !apply.KnowsContent(), apply.LeftAs(address, stored):
			return apply
		}
		return nil
	}
	return nil
}

// LeftAs reports whether an object has the values that the apply left it with.
func (r *Receipt) LeftAs(address plan.Address, values plan.Value) bool {
	object := r.Objects[address]
	return object != nil && !values.IsNull() && object.State == r.stateDigest(object, values)
}

// WentBy reports whether a data source's stored result is the one that this apply had.
// A partial apply or a refresh stores a new one, and leaves its readers as they are.
func (r *Receipt) WentBy(address plan.Address, stored plan.Value) bool {
	if r.current || !r.KnowsContent() {
		return true
	}
	lookup := r.Lookups[address]
	return lookup != nil && lookup.State == r.stateDigest(lookup, stored)
}

// stateDigest leaves out zero values and the order of lists, which a refresh
// and a new provider version change with no change of the object.
func (r *Receipt) stateDigest(object *Object, values plan.Value) string {
	var leaves []string
	var collect func(place string, value plan.Value)
	collect = func(place string, value plan.Value) {
		if value.IsScalar() && !value.IsZero() {
			leaves = append(leaves, place+"="+value.Text())
		}
		for i, item := range value.Items() {
			if value.Kind() == plan.KindObject {
				collect(place+"."+value.Keys()[i], item)
			} else {
				collect(place, item)
			}
		}
	}
	for name, value := range values.Reveal().Fields() {
		if !object.Secretive || isPlain(object.Arguments[name]) {
			collect(name, value)
		}
	}
	slices.Sort(leaves)
	return r.digest(false, "state", strings.Join(leaves, "\x00"))
}

// isPlain reports whether an argument is recorded in full, with no secret in it.
func isPlain(tree any) bool {
	switch tree := tree.(type) {
	case string:
		return !strings.HasPrefix(tree, keyedPrefix)
	case []any:
		return !slices.ContainsFunc(tree, isGuarded)
	case map[string]any:
		for _, field := range tree {
			if isGuarded(field) {
				return false
			}
		}
		return true
	}
	return false
}

func isGuarded(tree any) bool { return tree != nil && !isPlain(tree) }
