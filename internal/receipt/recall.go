package receipt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Recall rebuilds a top-level argument as it was applied. A digest stands for
// the value among hints that has it, and else for a text unlike any other. What
// was not recorded is unknown.
func (r *Receipt) Recall(address plan.Address, name string, hints ...plan.Value) plan.Value {
	object := r.Objects[address]
	if object == nil || object.Unapplied {
		return plan.Unknown()
	}
	known := map[string]plan.Value{}
	var learn func(hint plan.Value)
	learn = func(hint plan.Value) {
		text := hint.Text()
		if hint.IsScalar() {
			known[r.digest(false, name, text)] = hint
		}
		if r.key != nil {
			if !hint.IsScalar() {
				text = hint.String()
			}
			known[r.digest(true, name, text)] = hint
		}
		for _, item := range hint.Items() {
			learn(item)
		}
	}
	for _, hint := range hints {
		learn(hint.Reveal())
	}
	return r.rebuild(object.Arguments[name], known)
}

func (r *Receipt) rebuild(tree any, known map[string]plan.Value) plan.Value {
	switch tree := tree.(type) {
	case nil:
		return plan.Value{}
	case string:
		if value, ok := known[tree]; ok {
			return value
		}
		if r.key != nil || !strings.HasPrefix(tree, keyedPrefix) {
			return plan.String("\x00" + tree)
		}
	case []any:
		items := make([]plan.Value, len(tree))
		for i, item := range tree {
			items[i] = r.rebuild(item, known)
		}
		return plan.List(items...)
	case map[string]any:
		fields := map[string]plan.Value{}
		for name, field := range tree {
			fields[name] = r.rebuild(field, known)
		}
		return plan.Object(fields)
	}
	return plan.Unknown()
}

// VariableChanged reports whether a variable's value differs from the applied
// one, if the receipt can tell.
func (r *Receipt) VariableChanged(name string, value plan.Value) (changed, known bool) {
	digest := r.Variables[name].Digest
	keyed := strings.HasPrefix(digest, keyedPrefix)
	if digest == "" || keyed && r.key == nil || value.Has(plan.KindUnknown) {
		return false, false
	}
	return digest != r.digest(keyed, "var."+name, value.Reveal().String()), true
}

// WasApplied reports whether this very difference was applied to the object.
func (r *Receipt) WasApplied(address plan.Address, difference plan.Difference) bool {
	object := r.Objects[address]
	return object != nil && slices.Contains(object.Applied, r.differenceDigest(difference))
}

// Mismatch says why the receipt is not that of the state the plan started from,
// as a phrase that follows "the receipt". It returns "" if nothing shows that.
func (r *Receipt) Mismatch(p *plan.Plan, workspace string) string {
	switch state := p.State; {
	case workspace != "" && workspace != r.Workspace:
		return fmt.Sprintf("is foreign: it is of workspace %s, and this is %s", plan.Quote(r.Workspace), plan.Quote(workspace))
	case state == nil:
		return "cannot be held against plan text, which has no state"
	case state.Lineage != "" && state.Lineage != r.Lineage:
		return "is foreign: it belongs to another state"
	case state.Lineage != "" && state.Serial != r.Serial:
		return fmt.Sprintf("is stale: it is of serial %d, and the state is at %d", r.Serial, state.Serial)
	case state.Lineage != "":
		return ""
	}
	return r.objectMismatch(p)
}

// objectMismatch stands in for the lineage and serial, which plan JSON lacks.
func (r *Receipt) objectMismatch(p *plan.Plan) string {
	imported := map[plan.Address]bool{}
	for _, change := range p.Changes {
		imported[change.Address.Canonical()] = change.Importing
	}
	matched := 0
	for address, object := range p.State.Objects {
		if object.Data || imported[address] || p.Imported[address] {
			continue
		}
		id := object.Source.Field("id")
		if drift := p.Drift[address]; drift != nil {
			id = drift.Before.Field("id").Reveal()
		}
		recorded := r.Objects[cmp.Or(p.MovedFrom[address], address)]
		if recorded == nil || recorded.ID != r.digest(false, "id", id.Text()) && recorded.ID != r.digest(false, "id", "") {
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
