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
)

// move is one moved block, with addresses from the root module.
type move struct{ from, to string }

const movedWhy = "The same object under a new address (planblame)"

// moves proposes moved blocks, and for an index shift the keys that they need.
func (s *Situation) moves(targets []Target) []*Candidate {
	if _, shifted := s.shiftedList(targets[0], targets); shifted {
		return []*Candidate{s.rekey(targets)}
	}
	c := &Candidate{Summary: "add moved blocks", Moves: true}
	var edits []Edit
	var taken []plan.Address
	for _, t := range targets {
		if t.Change.Action != plan.Delete {
			continue
		}
		from, _ := t.Change.Address.Parse()
		if to := cmp.Or(t.Other, s.successor(from, targets)); to != "" && !slices.Contains(taken, to) {
			edits, taken = append(edits, s.movedBlock(from, s.instance(to))), append(taken, to)
		}
	}
	if edits == nil {
		return []*Candidate{c.attempt(nil, errors.New("no deleted object pairs with exactly one that is created"))}
	}
	return []*Candidate{c.attempt(edits, nil)}
}

// successor pairs objects whose values do not tell them apart: by their name in
// another module, or by their place in the list that a for_each is made of.
func (s *Situation) successor(from plan.Instance, targets []Target) plan.Address {
	var found []plan.Address
	for _, t := range targets {
		to := s.instance(t.Change.Address)
		if t.Change.Action == plan.Create && to.Address.Resource() == from.Resource() && (to.Address.Key == from.Key || s.takesPlace(to, from.Key)) {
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

// movedBlock writes a move in the innermost module of the user's that holds both
// addresses, where it serves every instance of that module.
func (s *Situation) movedBlock(from plan.Instance, to *config.Instance) Edit {
	module := to.Address.Module
	depth := 0
	for depth < min(len(from.Module), len(module)) && from.Module[depth] == module[depth] && s.owns(module[:depth+1]) {
		depth++
	}
	prefix := module[:depth].Prefix()
	next := to.Block
	if depth < len(module) {
		next = s.Now.Config.Module(module[:depth].Key()).Calls[module[depth].Name]
	}
	return s.movedBeside(next, module[:depth], move{strings.TrimPrefix(string(from.Address()), prefix), strings.TrimPrefix(string(to.Address.Address()), prefix)})
}

func (s *Situation) owns(module plan.ModulePath) bool {
	return len(s.Now.Config.SourcesOf(module.Key())) == 0
}

// movedBeside appends a moved block to the file that declares block. Where that
// cannot take one, a file of its own does.
func (s *Situation) movedBeside(block *config.Block, module plan.ModulePath, m move) Edit {
	name := "moved.tf"
	switch {
	case !s.owns(module):
		// Terragrunt copies the files beside terragrunt.hcl into the module.
		name = "planblame_moved.tf"
	case block != nil && block.Syntax != nil && !config.IsOverride(block.File.Name):
		name = block.File.Name
	default:
		name = strings.TrimPrefix(s.Now.Config.Module(module.Key()).Dir+"/"+name, "./")
	}
	text := fmt.Sprintf("%s\nmoved {\n  from = %s\n  to   = %s\n}\n", commentLine(movedWhy), m.from, m.to)
	return Edit{File: name, Start: atEnd, End: atEnd, Text: text}
}
