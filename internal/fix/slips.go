package fix

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// slip is a wrong address in a moved or removed block of the user's.
type slip struct {
	block *config.Block
	// argument is "from" or "to", and meant what belongs there.
	argument, meant string
}

func (m slip) edit() Edit {
	expr := m.block.Arguments[m.argument]
	return replace(expr.File, expr.Range(), m.meant)
}

func (m slip) summary() string {
	return fmt.Sprintf("correct the %s block at %s", m.block.Type, m.block.Location)
}

func (m slip) line() string { return m.argument + " = " + m.meant }

// handover is a moved or removed block on the way to an object.
type handover struct {
	config.Handover
	// home is the block's module, and from and to are its addresses as written there.
	home     plan.ModulePath
	from, to string
}

// handoversAlong returns the blocks of the user's own modules that an object is in.
func (s *Situation) handoversAlong(instance plan.Instance) (found []handover) {
	if s.handovers == nil {
		s.handovers = append([]config.Handover{}, s.Now.Config.Handovers()...)
	}
	for depth := range len(instance.Module) + 1 {
		home := instance.Module[:depth]
		module := s.Now.Config.Module(home.Key())
		if module == nil || !s.owns(home) {
			break
		}
		local := func(address plan.Address) string {
			return strings.TrimPrefix(string(address), plan.CallAddress(home.Key())+".")
		}
		for _, h := range s.handovers {
			if h.Keeps && h.Block.Syntax != nil && slices.Contains(module.Handovers, h.Block) {
				found = append(found, handover{h, home, local(h.From), local(h.To)})
			}
		}
	}
	return found
}

// within returns an address from a module on, or false if it is not in there.
func within(home plan.ModulePath, instance plan.Instance) (steps, bool) {
	if len(instance.Module) < len(home) || !slices.Equal(instance.Module[:len(home)], home) {
		return nil, false
	}
	instance.Module = instance.Module[len(home):]
	return stepsOf(instance), true
}

// slipOf finds the moved block that was meant for a rename. The engine refuses a
// second block with the same destination, and one that follows it would keep the slip.
func (s *Situation) slipOf(r rename) (slip, bool) {
	arrived := s.Plan.MovedFrom[r.from.Address.Address()] != ""
	for _, h := range s.handoversAlong(r.to.Address) {
		from, inside := within(h.home, r.from.Address)
		if !inside {
			continue
		}
		to, _ := within(h.home, r.to.Address)
		for n := range commonTail(from, to) + 1 {
			m := Move{from[:len(from)-n].String(), to[:len(to)-n].String()}
			switch {
			case h.to == m.To && !s.movesAnything(h) && s.isSlip(r.from, h, h.from, m.From):
				return slip{h.Block, "from", m.From}, true
			case h.to == m.From && arrived && s.isSlip(r.from, h, h.to, m.To):
				return slip{h.Block, "to", m.To}, true
			}
		}
	}
	return slip{}, false
}

func (s *Situation) movesAnything(h handover) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Plan.MovedFrom)), plan.Address(h.home.Prefix()+h.from).Covers)
}

// isSlip tells a wrong address from a step of history, at which another state may be.
func (s *Situation) isSlip(old *config.Instance, h handover, written, meant string) bool {
	revisions := s.Object(s.changeAt(old.Address.Address())).Base.Readable()
	isNew := len(revisions) > 0
	for _, revision := range revisions {
		was := revision.Config.Config
		if address := plan.Address(h.home.Prefix() + written); address.Block() != plan.Address(h.home.Prefix()+meant).Block() && isDeclaredIn(was, address) {
			return false
		}
		isNew = isNew && !slices.ContainsFunc(was.Handovers(), func(other config.Handover) bool { return other.From == h.From && other.To == h.To })
	}
	const keystrokes = 2
	return isNew || levenshtein.Distance(written, meant, nil) <= keystrokes
}

// isDeclaredIn reports whether a configuration has the resource or the call at an address.
func isDeclaredIn(c *config.Config, address plan.Address) bool {
	instance, _ := address.Parse()
	module := c.Module(instance.Module.Key())
	switch {
	case module == nil:
		return false
	case instance.Type == "module":
		return module.Calls[instance.Name] != nil
	}
	return module.Resources[instance.Resource()] != nil
}

// strayBlock finds the block that was meant to keep a deleted object which pairs with no other.
func (s *Situation) strayBlock(t Target) (slip, bool) {
	if t.Change.Action != plan.Delete || t.Other != "" {
		return slip{}, false
	}
	instance := s.instance(t.Change.Address).Address
	for _, h := range s.handoversAlong(instance) {
		if h.Block.Location == t.Location {
			own, _ := within(h.home, instance)
			return slip{h.Block, "from", own.shapedLike(h.from).String()}, true
		}
	}
	return slip{}, false
}

// shapedLike cuts an address to as many names as another has, with keys only if that has any.
func (s steps) shapedLike(other string) (cut steps) {
	names := (strings.Count(string(plan.Address(other).Block()), ".") + 1) / 2
	for _, step := range s {
		switch {
		case !isKey(step) && names == 0:
			return cut
		case !isKey(step):
			cut, names = append(cut, step), names-1
		case names == 0 && strings.HasSuffix(other, "]"), names > 0 && strings.Contains(other, "]."):
			cut = append(cut, step)
		}
	}
	return cut
}

// mend proposes to correct one stray block.
func mend(m slip, targets []Target) *Candidate {
	c := &Candidate{Summary: m.summary(), Moves: true, Edits: []Edit{m.edit()}, blocks: map[plan.Address]Advice{}}
	for _, t := range targets {
		c.blocks[t.Change.Address.Canonical()] = m.advice()
	}
	return c
}

func (m slip) advice() Advice {
	return Advice{Summary: sentence(m.summary()), Lines: []string{m.line()}, Corrects: true}
}
