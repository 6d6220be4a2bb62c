package fix

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// hasPendingEdit reports whether an edit that is not applied yet reaches path,
// in any instance of the block.
func (s *Situation) hasPendingEdit(instance *config.Instance, path plan.Path) bool {
	if s.Base == nil {
		return false
	}
	return slices.ContainsFunc(s.sharing(instance), func(other *config.Instance) bool {
		change := s.changeAt(other.Address.Address())
		if change == nil || change.Before.IsNull() {
			return false
		}
		a := s.Object(change).Attribute(plan.Difference{Path: path, Before: change.Before.At(path), After: change.After.At(path)})
		edited := isPending(a.Argument) && !a.MaySpellOutDefault()
		return edited || s.readsEditedLookup(a.Object, a.Written.Reads, map[plan.Address]bool{})
	})
}

func isPending(setting *facts.Setting) bool {
	return slices.ContainsFunc(setting.Footing().Since, func(since *facts.Revision) bool {
		return setting.Object.In(since.Config).Block != nil && setting.EditedSince(since) != facts.No && !setting.IsApplied()
	})
}

// readsEditedLookup follows data sources, as from a policy to its document.
func (s *Situation) readsEditedLookup(o *facts.Object, reads config.Reads, seen map[plan.Address]bool) bool {
	return slices.ContainsFunc(reads.Of(config.ReadsObject), func(read config.Read) bool {
		if seen[read.Address] || !facts.IsData(read.Address) {
			return false
		}
		seen[read.Address] = true
		data := o.DataSource(read.Address)
		return isPending(data.Arguments()) || s.readsEditedLookup(o, data.Now.Reads(), seen)
	})
}

// holdsMore reports whether the configuration says more at path than what differs,
// so that ignoring it would swallow later edits of things that work today.
func (s *Situation) holdsMore(t Target, path plan.Path) bool {
	written := s.instance(t.Change.Address).Argument(path).Value
	before, after := t.Change.Before.At(path), t.Change.After.At(path)
	switch {
	case written.IsNull():
		return false
	case before.Has(plan.KindSensitive), after.Has(plan.KindSensitive):
		return true
	case isDocument(written), isDocument(before), isDocument(after):
		return true
	case mixesInputs(s.instance(t.Change.Address), path):
		return true
	}
	had := map[string]bool{}
	for scalar := range before.Scalars() {
		had[scalar.Text()] = true
	}
	for scalar := range written.Scalars() {
		if had[scalar.Text()] && !written.IsScalar() {
			return true
		}
	}
	// What cannot be evaluated may be anything that the object has.
	return written.Kind() == plan.KindUnknown && len(before.Items()) > 0
}

func isDocument(value plan.Value) bool {
	text := strings.TrimSpace(value.Text())
	return strings.Contains(text, "\n") || strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}
