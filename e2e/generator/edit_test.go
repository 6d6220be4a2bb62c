package generator

import (
	"fmt"
	"slices"
)

// A draft is an edit that suits a block, with what the world must know of it.
// The zero value is no edit.
type draft struct {
	intent     intent
	byPipeline bool
	text       string
	do         func()

	touches  *input // the world favours this input
	guards   bool   // the input gets a fallback
	reroutes bool   // the input gets another source
	shifts   bool   // the block's instances move to other indexes
	removes  bool   // the block and its inputs go
}

// drawEdit gives a block one edit.
func (s *story) drawEdit(b *block) draft {
	kinds := []func(*block) draft{
		s.editValue, s.editValue, s.editValue, s.editValue, s.editValue, s.editInstances, s.editInstances, s.editInstances,
		s.editOutsideVariable, s.editOutsideVariable, s.editLength, s.editFallback, s.editFallback, s.addGuard, s.repointLookup, s.stopIgnoring, s.stopIgnoring,
		s.reroute, s.rewrite, s.moveProperly, s.deleteBlock, s.removeBlock, s.moveCarelessly, s.loseBlock,
	}
	for {
		d := pick(s, kinds...)(b)
		if d.do == nil {
			continue
		}
		// With a wrong variable file, no value might be left by which to know the object.
		if d.intent == unmeant && s.wrongVarFile && b.reads(varFile) {
			continue
		}
		s.request(b, d)
		return d
	}
}

func (s *story) request(b *block, d draft) {
	places := s.commits
	if s.dirty {
		places++
	}
	e := event{actor: editor, block: b, intent: d.intent, commit: s.rng.IntN(places), text: d.text, do: d.do, removes: d.removes}
	if d.byPipeline {
		e.actor = pipeline
	}
	s.events = append(s.events, e)
}

func (s *story) editValue(b *block) draft { return s.editOneOf(b, b.inputsFrom(trackedSources)) }

func (s *story) editOutsideVariable(b *block) draft {
	return s.editOneOf(b, b.inputsFrom(outsideVariables))
}

func (s *story) editInstances(b *block) draft {
	return s.editOneOf(b, slices.DeleteFunc(slices.Clone(b.instances.inputs), func(in *input) bool { return in.source.in(worldSources) }))
}

func (s *story) editOneOf(b *block, inputs []*input) draft {
	if len(inputs) == 0 {
		return draft{}
	}
	in := pick(s, inputs...)
	change := s.drawChange(in)
	d := draft{
		intent:     meant,
		byPipeline: in.source.in(outsideVariables),
		shifts:     change.shifts && b.shape == listed,
		touches:    in,
		text:       in.String() + " " + change.text,
		do:         func() { in.value = change.apply(in.value) },
	}
	switch {
	case d.shifts:
		d.intent = unmeant
	case d.byPipeline && change.shrinks: // a part of an outside value went missing
		d.intent = suspicious
	}
	return d
}

func (s *story) editLength(b *block) draft {
	return draft{intent: meant, text: "the length goes up", do: func() { b.length++ }}
}

// editFallback edits what the engine reads only after the world has moved.
func (s *story) editFallback(b *block) draft {
	in := pick(s, b.inputs()...)
	if !in.canBeLost() || !in.guarded {
		return draft{}
	}
	// What a collection's two values have in common would pass for applied.
	if in.hclType() != "string" && in.hclType() != "number" {
		return draft{}
	}
	change := s.drawChange(in)
	if in.source == varFile && s.chance(50) {
		return draft{intent: refactor, text: in.String() + " in staging's file " + change.text, do: func() { in.staging = change.apply(in.staging) }}
	}
	return draft{intent: refactor, touches: in, text: "the fallback of " + in.String() + " " + change.text, do: func() { in.fallback = change.apply(in.fallback) }}
}

func (s *story) addGuard(b *block) draft {
	for _, in := range b.inputs() {
		if in.canBeLost() && !in.guarded {
			return draft{intent: refactor, touches: in, guards: true, text: in.String() + " gets a fallback", do: func() { in.guarded = true }}
		}
	}
	return draft{}
}

// repointLookup edits a look-up, whose result may have moved as well for all that a plan shows.
func (s *story) repointLookup(b *block) draft {
	lookups := b.inputsFrom([]source{fileLookup})
	if len(lookups) == 0 {
		return draft{}
	}
	in := pick(s, lookups...)
	if _, isText := in.value.(string); !isText || s.chance(50) {
		return draft{intent: refactor, touches: in, text: in.String() + " reads another file with the same value", do: func() { in.repointed = true }}
	}
	word := s.fresh()
	return draft{intent: suspicious, touches: in, text: in.String() + " reads another file, with " + word, do: func() { in.repointed, in.value = true, word }}
}

func (s *story) stopIgnoring(b *block) draft {
	if !b.ignoresKeepers {
		return draft{}
	}
	return draft{intent: meant, touches: b.keepers.inputs[0], text: "ignore_changes goes", do: func() { b.ignoresKeepers = false }}
}

// reroute writes a tracked value in another place, and sometimes changes it on the way.
func (s *story) reroute(b *block) draft {
	in, to := pick(s, b.inputs()...), pick(s, alwaysRead...)
	if !in.source.in(alwaysRead) || in.source == to {
		return draft{}
	}
	d := draft{intent: refactor, touches: in, reroutes: true, text: fmt.Sprintf("%s moves to %s", in, to), do: func() { in.source = to }}
	if _, isText := in.value.(string); isText && s.chance(40) {
		word := s.fresh()
		d.intent, d.text, d.do = meant, d.text+" and becomes "+word, func() { in.source, in.value = to, word }
	}
	return d
}

func (s *story) rewrite(b *block) draft {
	if file := pick(s, tfFiles...); file != b.file && s.chance(50) {
		return draft{intent: refactor, text: "the block moves to " + file, do: func() { b.file = file }}
	}
	wrapper := pick(s, "tostring(%s)", "trimspace(%s)", "one([%s])")
	return draft{intent: refactor, text: "prefix and keepers are wrapped in " + wrapper, do: func() {
		b.prefix.format = fmt.Sprintf(wrapper, b.prefix.format)
		b.keepers.format = fmt.Sprintf(wrapper, b.keepers.format)
	}}
}

// drawMove gives the block another address, and sometimes another length too.
func (s *story) drawMove(b *block) (d draft, to string) {
	d, to = draft{intent: refactor, text: "the block is renamed", do: func() { b.renamed = true }}, b.addressOf(b.name+renameSuffix)
	if b.placement == inRoot && s.chance(40) {
		d.text, d.do, to = "the block moves into a module", func() { b.placement = inModule }, "module."+b.name+"."+b.kind+".this"
	}
	if s.chance(40) {
		d = d.and("its length goes up", func() { b.length++ })
		d.intent = meant
	}
	return d, to
}

func (d draft) and(text string, do func()) draft {
	first := d.do
	d.text, d.do = d.text+"; "+text, func() {
		first()
		do()
	}
	return d
}

func (s *story) moveProperly(b *block) draft {
	d, to := s.drawMove(b)
	handover := movedBlock(b.address(), to)
	return d.and("a moved block says so", func() { b.handover = handover })
}

func (s *story) moveCarelessly(b *block) draft {
	if b.shape == forEachSet && s.chance(50) {
		return draft{intent: unmeant, text: "the keys are respelled", do: func() { b.rekeyed = true }}
	}
	d, to := s.drawMove(b)
	d.intent = unmeant
	if s.chance(75) {
		return d
	}
	handover := movedBlock(b.addressOf(mistype(b.name)), to)
	return d.and("its moved block is mistyped", func() { b.handover = handover })
}

// deletion is the intent of deleting a block. A removed block that names
// nothing may have been meant for any of them.
func (s *story) deletion() intent {
	if s.mistypedRemoved {
		return suspicious
	}
	return meant
}

func (s *story) deleteBlock(b *block) draft {
	if b.referenced {
		return draft{}
	}
	return draft{intent: s.deletion(), removes: true, text: "the block is deleted", do: func() { b.absent = true }}
}

func (s *story) removeBlock(b *block) draft {
	d := s.deleteBlock(b)
	if d.do == nil {
		return d
	}
	destroy := s.chance(50)
	if !destroy {
		d.intent = refactor
	}
	return d.and(fmt.Sprintf("a removed block says destroy = %t", destroy), func() { b.handover = removedBlock(b.address(), destroy) })
}

// loseBlock takes a block from the engine's sight, though its objects are meant to stay.
func (s *story) loseBlock(b *block) draft {
	switch {
	case b.referenced:
		return draft{}
	case s.mistypedRemoved:
		d := s.deleteBlock(b)
		d.intent = unmeant
		return d.and("its removed block is mistyped", func() { b.handover = removedBlock(b.addressOf(mistype(b.name)), false) })
	case b.placement == inRoot:
		return draft{intent: unmeant, text: "the block moves to a folder that is not read", do: func() { b.shelved = true }}
	}
	return draft{}
}

// drawNewBlocks adds honest creations, to stand beside honest deletions, and imports.
func (s *story) drawNewBlocks() {
	add := func(b *block) func() {
		b.absent = true
		return func() { b.absent = false }
	}
	for range s.rng.IntN(3) {
		b := s.drawBlock()
		s.request(b, draft{intent: meant, text: "the block is added", do: add(b)})
	}
	if s.hasColleague {
		b := s.drawBlock()
		for _, in := range b.inputs() {
			in.source = pick(s, alwaysRead...)
		}
		s.happen(colleague, b, "the block is added", add(b))
	}
	if s.chance(50) {
		b := s.newBlock()
		d := draft{intent: refactor, text: "the object is imported", do: add(b)}
		var keepers string
		if s.chance(60) {
			keepers = fmt.Sprintf("  keepers = { revision = %q }\n", s.fresh())
			d.intent, d.text = unmeant, "the object is imported, and the import cannot read its keepers"
		}
		b.verbatim = fmt.Sprintf(importedResource, b.name, keepers)
		s.request(b, d)
	}
}

const importedResource = `import {
  to = random_id.%[1]s
  id = "%[1]s,p-9hUg"
}

resource "random_id" "%[1]s" {
  byte_length = 4
  prefix = "%[1]s"
%[2]s}

`

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n\n", from, to)
}

func removedBlock(from string, destroy bool) string {
	return fmt.Sprintf("removed {\n  from = %s\n  lifecycle {\n    destroy = %t\n  }\n}\n\n", from, destroy)
}

func mistype(name string) string { return name[:2] + name[3:] }
