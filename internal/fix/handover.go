package fix

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/verdict"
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

// leavesStack reports whether a deleted object is declared anew in another folder.
func (s *Situation) leavesStack(t Target) bool {
	if t.Change.Action != plan.Delete || t.Other != "" || t.Basis != verdict.OnBase || s.instance(t.Change.Address).Block != nil {
		return false
	}
	_, err := s.Now.Config.Files.ReadFile(t.Location.File)
	isOwn := slices.ContainsFunc(s.Now.Config.OwnFiles(), func(file *config.File) bool { return file.Name == t.Location.File })
	return err == nil && !isOwn && path.Dir(t.Location.File) != "."
}

func removedBlock(instance plan.Instance) string {
	return fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}", instance.Block())
}

// importID returns the object's id as HCL.
func (s *Situation) importID(instance *config.Instance) (string, error) {
	id := s.changeAt(instance.Address.Address()).Before.Field("id")
	if id.Kind() != plan.KindString || id.IsEmpty() {
		return "", errNoID
	}
	return id.String(), nil
}

// importAnew lets go of each object under its old type, and imports it under the new.
func (s *Situation) importAnew(renames []rename) *Candidate {
	c := &Candidate{Summary: "forget the old address, and import the object at the new one", Moves: true, blocks: map[plan.Address]string{}}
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
		removed, imported := removedBlock(r.from.Address), fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", r.to.Address.Address(), id)
		c.blocks[r.from.Address.Address()], c.blocks[r.to.Address.Address()] = removed+"\n"+imported, removed+"\n"+imported
		if s.hasSources() {
			edits = append(edits, s.beside(r.to, 0, "The object lives on under another type (planblame)", removed), s.beside(r.to, 0, movedWhy, imported))
		}
	}
	if !s.hasSources() {
		return c.attempt(nil, errNoSources)
	}
	return c.attempt(edits, nil)
}

// letGo forgets objects that another stack is to take over.
func (s *Situation) letGo(targets []Target) *Candidate {
	c := &Candidate{Summary: "forget it here with a removed block, and import it in the other stack", Moves: true}
	c.Choice = "nothing manages the object until the other stack, which was not planned, imports it"
	var edits []Edit
	for _, t := range targets {
		instance := s.instance(t.Change.Address)
		edits = append(edits, s.appendBlock(nil, nil, "Another stack takes the object over (planblame)", removedBlock(instance.Address)))
		if id, err := s.importID(instance); err == nil {
			c.Caveat = strings.TrimSpace(fmt.Sprintf("%s Add an import block with id = %s for the resource at %s.", c.Caveat, id, t.Location))
		}
	}
	return c.attempt(edits, nil)
}
