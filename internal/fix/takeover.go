package fix

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/blame/verdict"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/plan"
)

// Takeover is what another stack does with the objects that this one lets go of.
type Takeover struct {
	// Dir is the other stack's folder, as seen from this one.
	Dir string
	// IDs holds each object's id by its address there.
	IDs map[plan.Address]plan.Value
}

// Holds reports whether a file is the other stack's. A nil Takeover holds none.
func (t *Takeover) Holds(name string) bool { return t != nil && strings.HasPrefix(name, t.Dir+"/") }

// leavesStack reports whether a deleted object is declared anew in another folder.
func (s *Situation) leavesStack(t Target) bool {
	if t.Change.Action != plan.Delete || t.Other != "" || t.Basis != verdict.OnBase || s.instance(t.Change.Address).Block != nil {
		return false
	}
	_, err := s.Now.Config.Files.ReadFile(t.Location.File)
	isOwn := slices.ContainsFunc(s.Now.Config.OwnFiles(), func(file *config.File) bool { return file.Name == t.Location.File })
	return err == nil && !isOwn && path.Dir(t.Location.File) != "."
}

// heir returns the instance that another folder declares for a deleted object, or nil.
func (s *Situation) heir(t Target) *config.Instance {
	base := s.Object(t.Change).Base
	if base == nil || base.Elsewhere == nil {
		return nil
	}
	copies := slices.DeleteFunc(slices.Clone(base.Elsewhere()), func(c facts.Copy) bool { return c.At != t.Location })
	if len(copies) > 1 {
		copies = slices.DeleteFunc(copies, func(c facts.Copy) bool { return !sameKeys(c.Address, s.instance(t.Change.Address).Address) })
	}
	if len(copies) != 1 {
		return nil
	}
	return copies[0].Instance
}

func sameKeys(a, b plan.Instance) bool {
	keys := func(instance plan.Instance) steps {
		return slices.DeleteFunc(stepsOf(instance), func(step string) bool { return !isKey(step) })
	}
	return slices.Equal(keys(a), keys(b))
}

// letGo forgets objects that another stack is to take over: with that stack's import
// blocks, and failing that with their text alone.
func (s *Situation) letGo(targets []Target) []*Candidate {
	alone := &Candidate{Summary: "forget it here with a removed block", Moves: true, blocks: map[plan.Address]Advice{}}
	alone.Choice = "nothing manages the object until the other stack imports it"
	alone.Caveat = fmt.Sprintf("The other half is neither proved nor written: the stack that holds %s has to import it, by an id in the form that the provider's docs give.", targets[0].Location)
	for _, t := range targets {
		instance := s.instance(t.Change.Address)
		removed, imported := removedBlock(instance.Address), s.importThere(t)
		alone.Edits = append(alone.Edits, s.appendBlock(nil, nil, "Another stack takes the object over (planblame)", removed))
		alone.blocks[t.Change.Address.Canonical()] = Advice{
			Summary: "Forget it here, and import it in the other stack.",
			Lines:   strings.Split(fmt.Sprintf("%s\n# In the stack that holds %s:\n%s", removed, t.Location.File, imported), "\n"),
		}
	}
	both := &Candidate{Summary: "forget it here with a removed block, and import it in the other stack", Moves: true, blocks: alone.blocks}
	both.Choice = "it edits another stack too, and both have to be applied"
	imports, err := s.takeOver(both, targets)
	for _, t := range targets {
		id, _ := s.importID(s.instance(t.Change.Address))
		if err == nil {
			// Only a failure of the import with this id leads to the second candidate.
			id = unknownID + " # not proved with " + id
		}
		alone.Elsewhere = append(alone.Elsewhere, strings.Split(s.importWith(t, id), "\n")...)
	}
	return []*Candidate{both.attempt(slices.Concat(alone.Edits, imports), err), alone}
}

const unknownID = `"ID"`

// importThere spells the other stack's import block with the object's own id.
func (s *Situation) importThere(t Target) string {
	id, _ := s.importID(s.instance(t.Change.Address))
	return s.importWith(t, id)
}

// importWith has capitals for what is not known.
func (s *Situation) importWith(t Target, id string) string {
	to := plan.Address("ADDRESS")
	if heir := s.heir(t); heir != nil {
		to = heir.Address.Address()
	}
	return importBlock(to, cmp.Or(id, unknownID))
}

var (
	errNoHeir  = errors.New("its address in the other stack is not known")
	errNoStack = errors.New("the other folder has no lock file, state, backend or provider block, so it may be a module, which cannot import")
)

// takeOver returns the edits to the other stack, and notes in c what they are for.
func (s *Situation) takeOver(c *Candidate, targets []Target) (edits []Edit, err error) {
	for _, t := range targets {
		heir := s.heir(t)
		if heir == nil {
			return nil, errNoHeir
		}
		if _, err := s.importID(s.instance(t.Change.Address)); err != nil {
			return nil, err
		}
		other := heir.Config()
		dir, err := filepath.Rel(s.Now.Config.Options().AbsDir, other.Options().AbsDir)
		if err != nil || dir == "." || !isStack(other) {
			return nil, errNoStack
		}
		if c.Takeover == nil {
			c.Takeover = &Takeover{Dir: filepath.ToSlash(dir), IDs: map[plan.Address]plan.Value{}}
		}
		if c.Takeover.Dir != filepath.ToSlash(dir) {
			return nil, errors.New("the objects go to more than one stack")
		}
		c.Takeover.IDs[heir.Address.Address()] = t.Change.Before.Field("id")
		text := commentLine("Taken over from another stack (planblame)") + "\n" + s.importThere(t) + "\n"
		edits = append(edits, Edit{File: path.Join(c.Takeover.Dir, importFile(heir)), Start: atEnd, End: atEnd, Text: text})
	}
	c.Caveat = "The other stack was planned too, with the variables that its own files give. Apply both, in either order."
	return edits, nil
}

var backendBlock = regexp.MustCompile(`(?m)^\s*(backend\s+"|cloud\s*\{)`)

// isStack reports whether a folder shows that it is planned by itself.
func isStack(c *config.Config) bool {
	names, _ := c.Files.ReadDir(".")
	switch {
	case c.Unit != nil, len(c.Root.Providers) > 0, slices.Contains(names, lockfile.Name), slices.Contains(names, "terraform.tfstate"):
		return true
	}
	return slices.ContainsFunc(c.Root.Files, func(file *config.File) bool { return backendBlock.Match(file.Source) })
}

// importFile names the file of the root module that declares an instance, or the call that leads to it.
func importFile(instance *config.Instance) string {
	c, anchor := instance.Config(), instance.Block
	if calls := instance.Address.Module; len(calls) > 0 {
		anchor = c.Root.Calls[calls[0].Name]
	}
	if c.Unit != nil || anchor == nil || anchor.Syntax == nil || config.IsOverride(anchor.File.Name) {
		return "planblame_imports.tf"
	}
	return anchor.File.Name
}
