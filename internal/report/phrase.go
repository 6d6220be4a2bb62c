package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// This file words a change once for every format. What it returns is hostile.

func (c *Change) symbol() string {
	switch plan.Action(c.Action) {
	case plan.Create:
		return "+"
	case plan.Update:
		return "~"
	case plan.Delete:
		return "-"
	case plan.Forget:
		if c.NewObject && c.CreateFirst {
			return "+/."
		}
		if c.NewObject {
			return "./+"
		}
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
	if c.NewObject {
		return "replacement"
	}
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
	case Requested:
		return "asked for"
	case Unrequested:
		return "nobody asked for this"
	}
	return "cannot tell who asked"
}

func (c *Change) judgement() string {
	phrase := verdictPhrase(c.Verdict)
	if c.Verdict == Requested && c.Blocked {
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

// telling returns the attributes worth a line, those that force first and respellings last.
func (c *Change) telling() []Attribute {
	var forcing, others, respelled []Attribute
	for _, a := range c.Attributes {
		switch {
		case a.ForcesReplacement:
			forcing = append(forcing, a)
		case c.isNoise(a):
		case keepsMeaning(a.Cause):
			respelled = append(respelled, a)
		default:
			others = append(others, a)
		}
	}
	if len(forcing)+len(others)+len(respelled) == 0 {
		return c.Attributes
	}
	return slices.Concat(forcing, others, respelled)
}

// subject names in a word or two what a change is about.
func (c *Change) subject() string {
	attributes := c.telling()
	if c.Verdict == Requested {
		attributes = slices.DeleteFunc(slices.Clone(attributes), func(a Attribute) bool { return a.Verdict != Requested })
	}
	switch {
	case len(attributes) == 0 && c.Cause != "cascade" && c.Cause != "operator-request" && c.Cause != "scheduled":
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
	switch {
	case a.UndoesDrift:
		parts = append(parts, "also undoes a change that was made outside")
	case a.Verdict != c.Verdict && a.Verdict != "":
		parts = append(parts, (&Change{Verdict: a.Verdict, Cause: a.Cause}).judgement())
	case a.Cause != c.Cause && a.Cause != "":
		parts = append(parts, "["+a.Cause+"]")
	}
	if len(parts) == 0 {
		return ""
	}
	return "  # " + strings.Join(parts, "; ")
}

// reasons returns the sentences that explain a finding.
func (c *Change) reasons() []string {
	sentences := slices.Concat(c.briefEvidence(), c.actorSentences(), c.age())
	if c.Verdict == Requested && c.Root == "" && c.Location != nil {
		sentences = append(sentences, "Edited at "+joinNonEmpty(", ", c.Location.String(), c.Commit.String())+".")
	} else if c.Root != "" && !strings.Contains(strings.Join(sentences, " "), c.Root) {
		sentences = append(sentences, "Follows from "+c.Root+".")
	}
	if c.Recurring {
		sentences = append(sentences, "Recurring: this was applied before, and came back.")
	}
	for _, sentence := range []string{c.suspicion(), c.fate()} {
		if sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	if c.Blocked && c.CauseWithoutProbes != "" {
		sentences = append(sentences, "Without this machine's cached probes, and so for the policy, the cause is "+c.CauseWithoutProbes+".")
	}
	if c.Gate != "" {
		sentences = append(sentences, "Gate: "+strings.TrimSuffix(c.Gate, ".")+".")
	}
	return sentences
}

// fate says what becomes of the object, where its symbol does not.
func (c *Change) fate() string {
	switch action := plan.Action(c.Action); {
	case action == plan.Replace && c.CreateFirst:
		return "The new object is created before the old one is destroyed."
	case action == plan.Replace:
		return "Destroyed before it is created again."
	case c.NewObject:
		return "A new object is created. The old one is dropped from the state, and not destroyed."
	case action == plan.Forget:
		return "Dropped from the state, and not destroyed."
	case action != plan.Delete && action.Destroys():
		return fmt.Sprintf("The action %q is not known, and may destroy the object.", c.Action)
	}
	return ""
}

// approval returns the fingerprint of a change that approving would let through.
func (it item) approval() string {
	if !it.Blocked || it.Unapprovable || it.plan.isRefused() {
		return ""
	}
	return it.Fingerprint
}

// isRefused reports whether the plan fails the check whatever its changes are.
func (p *Plan) isRefused() bool { return p.Error != "" || p.Fragment }
