package fix

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

var (
	errDeclared = errors.New("a removed block lets go of a whole resource, and this one is still declared")
	errNoID     = errors.New("the object has no id that could be written into an import block")
)

// changesType reports whether the other half of a move has another type.
func changesType(t Target) bool {
	one, _ := t.Change.Address.Parse()
	other, paired := t.Other.Parse()
	return paired && one.Type != other.Type
}

func removedBlock(instance plan.Instance) string {
	return fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}", instance.Block())
}

func importBlock(to plan.Address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", to, id)
}

// standInID matches what a provider stores for an object that has no id, or whose id is a secret.
var standInID = regexp.MustCompile(`^(?i:|-|none|null|static|placeholder|id-attribute-not-set)$`)

// importID returns the object's id as HCL.
func (s *Situation) importID(instance *config.Instance) (string, error) {
	id := s.changeAt(instance.Address.Address()).Before.Field("id")
	if id.Kind() != plan.KindString || standInID.MatchString(id.Text()) {
		return "", errNoID
	}
	return id.String(), nil
}

// importAnew lets go of each object under its old type, and imports it under the new.
func (s *Situation) importAnew(renames []rename) *Candidate {
	c := &Candidate{Summary: "forget the old address, and import the object at the new one", Moves: true, blocks: map[plan.Address]Advice{}}
	c.Caveat = "What only the state knows of the object, such as a generated password, is not carried over."
	var edits []Edit
	for _, r := range renames {
		id, err := s.importID(r.from)
		if r.from.Block != nil {
			err = errDeclared
		}
		if err != nil {
			return c.attempt(nil, err)
		}
		removed, imported := removedBlock(r.from.Address), importBlock(r.to.Address.Address(), id)
		c.advise(r, sameObject(removed+"\n"+imported))
		if s.hasSources() {
			edits = append(edits, s.beside(r.to, 0, "The object lives on under another type (planblame)", removed), s.beside(r.to, 0, movedWhy, imported))
		}
	}
	if !s.hasSources() {
		return c.attempt(nil, errNoSources)
	}
	return c.attempt(edits, nil)
}
