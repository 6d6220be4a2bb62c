package report

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// This file words an entry once for every format. What it returns is hostile.

// What introduces each part of a report.
const (
	affectedLead   = "Refers to what is destroyed, and is not in this plan:"
	nextStepLead   = "To settle it: "
	sharedStepLead = "To settle the unknown ones: "
	unreadLead     = "These lines look like changes, and were not understood:"
	oneQuery       = "this command"
	moreFindings   = "More findings"
)

// title names the one member, or what all members have in common.
func (e *entry) title() string {
	if len(e.members) == 1 {
		return e.label()
	}
	name, size := blockOf(e.Address), words.Count(len(e.members), "instance")
	if slices.ContainsFunc(e.members, func(it item) bool { return blockOf(it.Address) != name }) {
		name, size = typeOf(e.Address)+".*", words.Count(len(e.members), "resource")
	}
	name = cmp.Or(name, e.name())
	if stacks := distinct(e.members, func(it item) string { return it.stack }); len(stacks) > 1 {
		return fmt.Sprintf("%s (%s in %s)", name, size, words.Count(len(stacks), "stack"))
	}
	return inStack(e.stack, name+" ("+size+")")
}

// membersLead introduces the members, and says if they differ in what was shown.
func (e *entry) membersLead() string {
	differs := func(it item) bool {
		return !slices.Equal(it.reasons(), e.reasons()) || !reflect.DeepEqual(it.telling(), e.telling()) || it.Query != e.Query
	}
	if slices.ContainsFunc(e.members, differs) {
		return "The same for each of these (the details are the first one's):"
	}
	return "The same for each of these:"
}

// fixLines returns the HCL of the first member's fix. Each object that changed
// its address needs a block of its own.
func (e *entry) fixLines() []string {
	if e.Cause != addressChanged {
		return e.Fix.Lines
	}
	var lines []string
	shown, rest := sample(distinct(all(e), func(it item) string {
		if it.Fix == nil || it.Cause != addressChanged {
			return ""
		}
		return strings.Join(it.Fix.Lines, "\n")
	}))
	for _, block := range shown {
		lines = append(lines, strings.Split(block, "\n")...)
	}
	if len(rest) > 0 {
		lines = append(lines, "# "+andMore(len(rest))+"; `"+e.plan.fixCommand()+"` writes them all")
	}
	return lines
}

// affected lists what refers to the entry's objects or to their cascades.
func (e *entry) affected() []string {
	var names []string
	for _, it := range all(e) {
		for _, address := range it.Affected {
			names = append(names, inStack(it.stack, address))
		}
	}
	return distinct(names, func(name string) string { return name })
}

// consequences returns the cascades to list, with an entry for each member
// where there are only a few, and counts the changes that are left.
func (e *entry) consequences() (entries []*entry, left int) {
	shown, rest := head(e.cascades, shownMembers)
	for _, c := range shown {
		if len(c.members) > shownNames {
			entries = append(entries, c)
			continue
		}
		for _, it := range c.members {
			entries = append(entries, it.alone())
		}
	}
	return entries, len(all(rest...))
}

func (e *entry) cascadeCells(root *entry) []string {
	cells := []string{"", "", ""}
	if len(e.Attributes) > 0 {
		cells[0] = e.subject()
	}
	if len(e.members) == 1 {
		cells[1] = e.approval()
	}
	if e.Verdict != root.Verdict {
		cells[2] = verdictPhrase(e.Verdict)
	}
	return cells
}

func causeCells(e *entry) []string { return []string{e.judgement(), e.subject()} }

func editCells(e *entry) []string {
	place := e.Location.String()
	if places := distinct(e.members, func(it item) string { return it.Location.String() }); len(places) > 1 {
		place = places[0] + " +" + words.Number(len(places)-1)
	}
	return []string{e.subject(), place, e.author()}
}

// author names who asked: the commit, or else the variable, build output or flag.
func (c Change) author() string {
	switch {
	case c.Commit != nil, c.Request == nil:
		return c.Commit.String()
	case c.Request.Kind == "variable":
		return "var." + c.Request.Name
	case c.Request.Kind == "build-output", c.Request.Kind == "flag":
		return c.Request.Name
	}
	return ""
}

// account tells a finding in sentences, for the formats that have no layout.
func (e *entry) account() []string {
	sentences := []string{e.symbol() + " " + e.title() + ": " + e.judgement() + "."}
	shown, _ := head(e.telling(), shownAttributes)
	for _, a := range shown {
		if len(a.Parts) > 0 {
			sentences = append(sentences, a.diff(e.remark(a))...)
			continue
		}
		before, after := a.clipped()
		sentences = append(sentences, a.Path+" = "+before+" -> "+after+e.remark(a))
	}
	sentences = append(sentences, e.reasons()...)
	if len(e.cascades) > 0 {
		sentences = append(sentences, e.cascadesLead()+" "+someOf(distinct(all(e.cascades...), item.label))+".")
	}
	if affected := e.affected(); len(affected) > 0 {
		sentences = append(sentences, affectedLead+" "+someOf(affected)+".")
	}
	if e.step() != "" {
		sentences = append(sentences, nextStepLead+e.step())
	}
	if e.Query != "" {
		sentences = append(sentences, e.plan.queryLead(oneQuery), e.Query)
	}
	if e.Fix != nil {
		sentences = append(append(sentences, e.fixLead()+" "+e.Fix.Summary), e.fixLines()...)
	}
	if prints := distinct(all(e), item.approval); len(prints) > 0 && len(prints) <= fewFingerprints {
		sentences = append(sentences, "To let it through: --approve "+strings.Join(prints, ","))
	}
	return sentences
}

func (e *entry) cascadesLead() string { return "Brings with it " + byAction(all(e.cascades...)) + ":" }

func (e *entry) fixLead() string {
	switch {
	case e.Fix.ByHand:
		return "What to do:"
	case e.plan.Upgrade != nil:
		return "Likely fix (after the upgrade, `" + e.plan.fixCommand() + "` proves it):"
	}
	return "Likely fix (`" + e.plan.fixCommand() + "` proves it):"
}

const bareFix = "planblame fix"

// fixCommand is the bare command for a report of a release that did not spell it.
func (p *Plan) fixCommand() string { return cmp.Or(p.FixCommand, bareFix) }
