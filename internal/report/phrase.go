package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// This file words a change once for every format. What it returns is hostile.

// How much of a list an entry shows.
const (
	shownMembers    = 8
	shownAttributes = 6
	shownNames      = 3
	shownValue      = 100
)

// What introduces each part of a report.
const (
	membersLead  = "The same for each of these (values are the first one's):"
	affectedLead = "Refers to what is destroyed, and is not in this plan:"
	fixLead      = "Likely fix (`planblame fix` proves it):"
	nextStepLead = "To settle it: "
	unreadLead   = "These lines look like changes, and were not understood:"
	moreFindings = "More findings"
)

func (c *Change) symbol() string {
	switch plan.Action(c.Action) {
	case plan.Create:
		return "+"
	case plan.Update:
		return "~"
	case plan.Delete:
		return "-"
	case plan.Forget:
		return "."
	case plan.Replace:
		if c.CreateFirst {
			return "+/-"
		}
		return "-/+"
	default:
		return "?"
	}
}

func (c *Change) noun() string {
	switch plan.Action(c.Action) {
	case plan.Create:
		return "creation"
	case plan.Update:
		return "update"
	case plan.Replace:
		return "replacement"
	case plan.Delete:
		return "deletion"
	default:
		return "change"
	}
}

func verdictPhrase(verdict string) string {
	switch verdict {
	case requested:
		return "asked for"
	case unrequested:
		return "nobody asked for this"
	}
	return "cannot tell who asked"
}

func (c *Change) judgement() string {
	phrase := verdictPhrase(c.Verdict)
	if c.Verdict == requested && c.Blocked {
		phrase += ", but blocked"
	}
	if c.Cause == unknown || c.Cause == "" {
		return phrase
	}
	return phrase + " [" + c.Cause + "]"
}

func (c *Change) name() string {
	name := cmp.Or(c.Address, "(unnamed resource)")
	if c.Deposed != "" {
		name += " (deposed " + c.Deposed + ")"
	}
	return name
}

// inStack puts the stack's name, if there is one, before text.
func inStack(stack, text string) string {
	if stack == "" {
		return text
	}
	return stack + ": " + text
}

func (it item) label() string { return inStack(it.stack, it.name()) }

// title names the one member, or what all members have in common.
func (e *entry) title() string {
	if len(e.members) == 1 {
		return e.label()
	}
	name, size := blockOf(e.Address), count(len(e.members), "instance")
	if slices.ContainsFunc(e.members, func(it item) bool { return blockOf(it.Address) != name }) {
		name, size = typeOf(e.Address)+".*", count(len(e.members), "resource")
	}
	name = cmp.Or(name, e.name())
	if stacks := distinct(e.members, func(it item) string { return it.stack }); len(stacks) > 1 {
		return fmt.Sprintf("%s (%s in %s)", name, size, count(len(stacks), "stack"))
	}
	return inStack(e.stack, name+" ("+size+")")
}

// telling returns the attributes worth a line, those that force first.
func (c *Change) telling() []Attribute {
	var forcing, others []Attribute
	for _, a := range c.Attributes {
		if a.ForcesReplacement {
			forcing = append(forcing, a)
		} else if !c.isNoise(a) {
			others = append(others, a)
		}
	}
	if len(forcing)+len(others) == 0 {
		return c.Attributes
	}
	return append(forcing, others...)
}

// subject names in a word or two what a change is about.
func (c *Change) subject() string {
	attributes := c.telling()
	if c.Verdict == requested {
		attributes = slices.DeleteFunc(slices.Clone(attributes), func(a Attribute) bool { return a.Verdict != requested })
	}
	switch {
	case len(attributes) == 0 && c.Cause == "config-edit":
		return c.Action
	case len(attributes) == 0:
		return c.Cause
	case len(attributes) == 1:
		return attributes[0].Path
	}
	return fmt.Sprintf("%s +%d", attributes[0].Path, len(attributes)-1)
}

// remark is the comment beside an attribute: what sets it apart from its change.
func (c *Change) remark(a Attribute) string {
	var parts []string
	if a.ForcesReplacement {
		parts = append(parts, "forces replacement")
	}
	if a.Verdict != c.Verdict && a.Verdict != "" {
		parts = append(parts, (&Change{Verdict: a.Verdict, Cause: a.Cause}).judgement())
	} else if a.Cause != c.Cause && a.Cause != "" {
		parts = append(parts, "["+a.Cause+"]")
	}
	if len(parts) == 0 {
		return ""
	}
	return "  # " + strings.Join(parts, "; ")
}

// reasons returns the sentences that explain a finding.
func (c *Change) reasons() []string {
	sentences := slices.Clone(c.Evidence)
	if c.Verdict == requested && c.Location != nil {
		sentences = append(sentences, "Edited at "+joinNonEmpty(", ", c.Location.String(), c.Commit.String())+".")
	} else if c.Root != "" && !strings.Contains(strings.Join(sentences, " "), c.Root) {
		sentences = append(sentences, "Follows from "+c.Root+".")
	}
	if c.Recurring {
		sentences = append(sentences, "Recurring: this was applied before, and came back.")
	}
	if len(c.Candidates) > 0 && (c.Verdict == unknown || c.Cause == unknown) {
		sentences = append(sentences, "Could be, likeliest first: "+strings.Join(c.Candidates, ", ")+".")
	}
	if harm := c.harm(); harm != "" {
		sentences = append(sentences, harm)
	}
	if c.Gate != "" {
		sentences = append(sentences, "Gate: "+strings.TrimSuffix(c.Gate, ".")+".")
	}
	return sentences
}

func (c *Change) harm() string {
	switch action := plan.Action(c.Action); {
	case action == plan.Replace && c.CreateFirst:
		return "The new object is created before the old one is destroyed."
	case action == plan.Replace:
		return "Destroyed before it is created again."
	case action == plan.Forget:
		return "Dropped from the state, and not destroyed."
	case action != plan.Delete && action.Destroys():
		return fmt.Sprintf("The action %q is not known, and may destroy the object.", c.Action)
	}
	return ""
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

// String gives file:line, or "" for no location.
func (l *Location) String() string {
	switch {
	case l == nil:
		return ""
	case l.Line < 1:
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// String gives the short hash and the author, or "" for no commit.
func (c *Commit) String() string {
	const shortHash = 7
	if c == nil {
		return ""
	}
	return joinNonEmpty(" ", cmp.Or(c.Hash[:min(len(c.Hash), shortHash)], "uncommitted"), c.Author)
}

// approval returns the fingerprint of a change that needs approving.
func (c *Change) approval() string {
	if !c.Blocked {
		return ""
	}
	return c.Fingerprint
}

// unfolded returns an entry for each member when there are only a few.
func (e *entry) unfolded() []*entry {
	if len(e.members) > shownNames {
		return []*entry{e}
	}
	entries := make([]*entry, len(e.members))
	for i, it := range e.members {
		entries[i] = &entry{item: it, members: e.members[i : i+1]}
	}
	return entries
}

func (e *entry) cascadeCells(root *entry) []string {
	cells := []string{e.subject(), "", ""}
	if len(e.members) == 1 {
		cells[1] = e.approval()
	}
	if e.Verdict != root.Verdict {
		cells[2] = verdictPhrase(e.Verdict)
	}
	return cells
}

func causeCells(e *entry) []string { return []string{e.subject(), e.judgement()} }

func editCells(e *entry) []string {
	place := e.Location.String()
	if places := distinct(e.members, func(it item) string { return it.Location.String() }); len(places) > 1 {
		place = places[0] + " +" + number(len(places)-1)
	}
	return []string{e.subject(), place, e.Commit.String()}
}

// account tells a finding in sentences, for the formats that have no layout.
func (e *entry) account() []string {
	sentences := []string{e.symbol() + " " + e.title() + ": " + e.judgement() + "."}
	shown, _ := head(e.telling(), shownAttributes)
	for _, a := range shown {
		before, after := clipPair(a.Before, a.After, shownValue)
		sentences = append(sentences, a.Path+" = "+before+" -> "+after+e.remark(a))
	}
	sentences = append(sentences, e.reasons()...)
	if len(e.cascades) > 0 {
		sentences = append(sentences, e.cascadesLead()+" "+someOf(distinct(all(e.cascades...), item.label))+".")
	}
	if affected := e.affected(); len(affected) > 0 {
		sentences = append(sentences, affectedLead+" "+someOf(affected)+".")
	}
	if e.NextStep != "" {
		sentences = append(sentences, nextStepLead+e.NextStep)
	}
	if e.Fix != nil {
		sentences = append(append(sentences, fixLead+" "+e.Fix.Summary), e.Fix.Lines...)
	}
	if prints := distinct(all(e), item.approval); len(prints) > 0 && len(prints) <= fewFingerprints {
		sentences = append(sentences, "To let it through: --approve "+strings.Join(prints, ","))
	}
	return sentences
}

func (e *entry) cascadesLead() string { return "Brings with it " + byAction(all(e.cascades...)) + ":" }
