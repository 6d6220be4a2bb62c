package fix

import (
	"fmt"
	"strings"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// renameArgument moves a value that reads do not return to the unset argument in which they do.
func (s *Situation) renameArgument(targets []Target) []*Candidate {
	t := targets[0]
	instance := s.instance(t.Change.Address)
	if len(t.Unwanted) != 1 || !isEditable(instance) || instance.Block.Syntax == nil || instance.Downloaded() {
		return nil
	}
	a := t.Unwanted[0]
	written, name := instance.Block.Syntax.Body.Attributes[a.Path.Root()], holderOf(instance, t.Change.Before, a)
	if written == nil || name == "" || instance.Block.Arguments[a.Path.Root()].File != instance.Block.File {
		return nil
	}
	file, why := instance.Block.File, fmt.Sprintf("Not %s, which the provider does not read back (planblame)", a.Path)
	c := &Candidate{Summary: fmt.Sprintf("write %s as %s, where the object has that value", a.Path, name), Touches: []plan.Path{a.Path}}
	return []*Candidate{c.attempt(append(explain(file, written.Expr.Range(), why), replace(file, written.NameRange, name)), nil)}
}

// holderOf returns the unset attribute with a longer form of the name that has the value, or "".
func holderOf(instance *config.Instance, object plan.Value, a blame.Attribute) string {
	if len(a.Path) > 1 || !a.Before.IsEmpty() || a.After.IsZero() {
		return ""
	}
	stem := strings.TrimSuffix(a.Path.Root(), "s")
	for _, name := range object.Keys() {
		has := object.Field(name)
		switch {
		case !strings.Contains(name, stem):
		case has.IsEmpty():
		case instance.Writes(name):
		case likeness.Relate(has, a.After).Shape <= likeness.Reordered:
			return name
		}
	}
	return ""
}
