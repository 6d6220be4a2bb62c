package receipt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Recall rebuilds a top-level argument as it was applied. A digest stands for
// the value among hints that has it, and else for a text unlike any other. What
// was not recorded is unknown.
func (r *Receipt) Recall(address plan.Address, name string, hints ...plan.Value) plan.Value {
	object := cmp.Or(r.Objects[address], r.Lookups[address])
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

// WasApplied reports whether this very difference was applied to the object.
func (r *Receipt) WasApplied(address plan.Address, difference plan.Difference) bool {
	object := r.Objects[address]
	return object != nil && slices.Contains(object.Applied, r.differenceDigest(difference))
}
