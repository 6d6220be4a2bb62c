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

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// number groups digits in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// enumerate joins as prose does: a, b and c.
func enumerate(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// someOf enumerates the first few names and counts the rest.
func someOf(names []string) string {
	shown, rest := head(names, shownNames)
	if len(rest) > 0 {
		shown = append(slices.Clone(shown), number(len(rest))+" more")
	}
	return enumerate(shown)
}

// byAction counts changes: 2 replacements and 1 update.
func byAction(items []item) string {
	counts := map[string]int{}
	for _, it := range items {
		counts[it.noun()]++
	}
	var parts []string
	for _, noun := range []string{"deletion", "replacement", "update", "creation", "change"} {
		if counts[noun] > 0 {
			parts = append(parts, count(counts[noun], noun))
		}
	}
	return enumerate(parts)
}
