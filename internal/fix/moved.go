package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/words"
)

// Move takes an object, a resource or a module from one address to another.
type Move struct{ From, To string }

func (m Move) block() string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", m.From, m.To)
}

const movedWhy = "The same object under a new address (planblame)"

// rename is a deleted object and the one that is created for it.
type rename struct{ from, to *config.Instance }

// moves proposes what keeps objects whose address has changed.
func (s *Situation) moves(targets []Target) []*Candidate {
	if stray, ok := s.strayBlock(targets[0]); ok {
		return []*Candidate{mend(stray, targets)}
	}
	switch first := targets[0]; {
	case s.isShifted(first):
		return s.unshift(targets)
	case s.leavesStack(first):
		return s.letGo(targets)
	}
	renames := s.renames(targets)
	if renames == nil {
		return []*Candidate{(&Candidate{Summary: "add moved blocks"}).attempt(nil, errors.New("no deleted object pairs with exactly one that is created"))}
	}
	single := s.movedBlocks(renames, func(r rename) (from, to steps) { return stepsOf(r.from.Address), stepsOf(r.to.Address) })
	if changesType(targets[0]) {
		single.LongShot = true
		return []*Candidate{single, s.importAnew(renames)}
	}
	whole := s.movedBlocks(renames, s.widener(renames))
	if slices.Equal(whole.Edits, single.Edits) {
		return []*Candidate{whole}
	}
	single.Summary += ", one for each object"
	return []*Candidate{whole, single}
}

func (s *Situation) renames(targets []Target) (found []rename) {
	taken := map[plan.Address]bool{}
	for _, t := range targets {
		if t.Change.Action != plan.Delete {
			continue
		}
		from, to := s.instance(t.Change.Address), t.Other
		if to == "" {
			to = s.successor(from.Address, targets)
		}
		if to != "" && !taken[to] {
			found, taken[to] = append(found, rename{from, s.instance(to)}), true
		}
	}
	return found
}

// movedBlocks writes each rename's block at the addresses that span gives.
func (s *Situation) movedBlocks(renames []rename, span func(rename) (from, to steps)) *Candidate {
	c := &Candidate{Moves: true, blocks: map[plan.Address]Advice{}}
	var edits []Edit
	var places []string
	adds := false
	written := map[Move]bool{}
	for _, r := range renames {
		if wrong, ok := s.slipOf(r); ok {
			c.advise(r, wrong.advice())
			if place := wrong.block.Location.String(); !slices.Contains(places, place) {
				edits, places = append(edits, wrong.edit()), append(places, place)
			}
			continue
		}
		adds = true
		from, to := span(r)
		depth := s.depthOfRename(r, from, to)
		home := r.to.Address.Module[:depth]
		m := Move{strings.TrimPrefix(from.String(), home.Prefix()), strings.TrimPrefix(to.String(), home.Prefix())}
		// Advice has no file to go with it, so it names addresses from the root.
		c.advise(r, sameObject(Move{from.String(), to.String()}.block()))
		if key := (Move{home.Key() + " " + m.From, m.To}); !written[key] && s.hasSources() {
			edits, written[key] = append(edits, s.beside(r.to, depth, movedWhy, m.block())), true
		}
	}
	if c.Summary = movesSummary(adds, places); !s.hasSources() {
		return c.attempt(nil, errNoSources)
	}
	return c.attempt(edits, nil)
}

func movesSummary(adds bool, corrected []string) string {
	var parts []string
	if corrected != nil {
		parts = append(parts, "correct the moved block at "+words.List(corrected))
	}
	if adds {
		parts = append(parts, "add moved blocks")
	}
	return strings.Join(parts, ", and ")
}

// advise gives both halves of a rename the same advice.
func (c *Candidate) advise(r rename, advice Advice) {
	c.blocks[r.from.Address.Address()], c.blocks[r.to.Address.Address()] = advice, advice
}

func sameObject(blocks string) Advice {
	return Advice{Summary: "Tell the engine that it is the same object.", Lines: strings.Split(blocks, "\n")}
}

// depthOfRename returns how many calls lead to the module that takes a moved block.
// It is the stack's root, unless a module in the stack's own folder has renamed a
// block, which holds for whoever calls it.
func (s *Situation) depthOfRename(r rename, from, to steps) (depth int) {
	module := r.to.Address.Module
	for depth < min(len(r.from.Address.Module), len(module)) && r.from.Address.Module[depth] == module[depth] {
		depth++
	}
	home := s.Now.Config.Module(module[:depth].Key())
	if home == nil || !s.owns(module[:depth]) || leadsOut(s.realName(home.Dir)) {
		return 0
	}
	inside := len(stepsOf(plan.Instance{Module: module[:depth]})) - 1
	if len(from) != inside+1 || s.declares(from) || slices.ContainsFunc(to[min(inside, len(to)):], isKey) {
		return 0
	}
	return depth
}

// beside appends a block to the file that declares an instance, or the call at
// depth on the way to it.
func (s *Situation) beside(instance *config.Instance, depth int, why, text string) Edit {
	module, anchor := instance.Address.Module, instance.Block
	if depth < len(module) {
		anchor = s.Now.Config.Module(module[:depth].Key()).Calls[module[depth].Name]
	}
	return s.appendBlock(anchor, module[:depth], why, text)
}

// appendBlock appends a block to the file that declares anchor, which may be nil.
// Where that cannot take one, a file of its own does.
func (s *Situation) appendBlock(anchor *config.Block, module plan.ModulePath, why, text string) Edit {
	name := "moved.tf"
	switch {
	case !s.owns(module):
		// Terragrunt copies the files beside terragrunt.hcl into the module.
		name = "planblame_moved.tf"
	case anchor != nil && anchor.Syntax != nil && !config.IsOverride(anchor.File.Name):
		name = anchor.File.Name
	default:
		name = strings.TrimPrefix(cmp.Or(s.Now.Config.Module(module.Key()).Dir, ".")+"/"+name, "./")
	}
	return Edit{File: name, Start: atEnd, End: atEnd, Text: commentLine(why) + "\n" + text + "\n"}
}

// successor pairs objects whose values do not tell them apart: by their name in
// another module, or by their place in the list that a for_each is made of.
func (s *Situation) successor(from plan.Instance, targets []Target) plan.Address {
	var found []plan.Address
	for _, t := range targets {
		to := s.instance(t.Change.Address)
		if t.Change.Action != plan.Create || to.Address.Resource() != from.Resource() {
			continue
		}
		if to.Address.Key == from.Key || s.takesPlace(to, from.Key) {
			found = append(found, to.Address.Address())
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func (s *Situation) takesPlace(to *config.Instance, old plan.Key) bool {
	index, numbered := old.Index()
	if !numbered || to.Block == nil || to.Block.Arguments["for_each"] == nil {
		return false
	}
	call, ok := to.Block.Arguments["for_each"].Expression.(*hclsyntax.FunctionCallExpr)
	return ok && call.Name == "toset" && len(call.Args) == 1 &&
		plan.NameKey(s.Now.Evaluate(to.Address.Module, call.Args[0]).At(plan.Path{plan.Index(index)}).Text()) == to.Address.Key
}

func (s *Situation) owns(module plan.ModulePath) bool {
	return len(s.Now.Config.SourcesOf(module.Key())) == 0
}
