package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

func findingBody(e *entry, shared sharedAdvice) string {
	parts := []string{diffBlock(e.Change, e.telling()), bullets(e.reasons(), sentence)}
	if len(e.members) > 1 {
		parts = append(parts, e.membersLead()+"\n", membersBlock(e))
	} else if shared.leavesFingerprint(e) {
		parts[1] += "- Fingerprint: " + CodeSpan(e.Fingerprint) + "\n"
	}
	if len(e.cascades) > 0 {
		parts = append(parts, e.cascadesLead()+"\n", entriesBlock(e.consequences()))
	}
	if len(all(e.cascades...)) > 1 && slices.ContainsFunc(e.cascades, func(c *entry) bool { return c.Root != "" }) {
		parts = append(parts, cascadeGraph(e))
	}
	if affected := e.affected(); len(affected) > 0 {
		shown, rest := sample(affected)
		parts = append(parts, affectedLead+"\n", bullets(shown, CodeSpan)+moreBullet(len(rest)))
	}
	if shared.leaves(e.step()) {
		parts = append(parts, nextStepLead+sentence(e.step())+"\n")
	}
	if shared.leavesQuery(e) {
		parts = append(parts, sentence(e.plan.queryLead(oneQuery))+"\n", CodeBlock("text", clip(e.Query, longestSentence)))
	}
	if shared.leavesFix(e) {
		parts = append(parts, e.markdownFixLead(shared.fixLead(e))+" "+sentence(e.Fix.Summary)+"\n")
		if lines := e.fixLines(); len(lines) > 0 {
			parts = append(parts, CodeBlock("hcl", lines...))
		}
	}
	return joinNonEmpty("\n", parts...)
}

// markdownFixLead keeps the lead's command from ending its code span.
func (e *entry) markdownFixLead(lead string) string {
	command := e.plan.fixCommand()
	return strings.Replace(lead, "`"+command+"`", CodeSpan(clip(command, longestSentence)), 1)
}

// evidenceSummary keeps the size of a cascade in view when the rest is folded away.
func evidenceSummary(e *entry) string {
	if len(e.cascades) == 0 {
		return "Evidence"
	}
	return "Evidence, and what it brings with it: " + byAction(all(e.cascades...))
}

func diffBlock(c *Change, attributes []Attribute) string {
	if len(attributes) == 0 {
		return ""
	}
	shown, rest := head(attributes, shownAttributes)
	var lines []string
	for _, a := range shown {
		if len(a.Parts) > 0 {
			lines = append(lines, a.diff(c.remark(a))...)
			continue
		}
		before, after := a.clipped()
		lines = append(lines, "- "+a.Path+" = "+before, "+ "+a.Path+" = "+after+c.remark(a))
	}
	if len(rest) > 0 {
		lines = append(lines, "  "+andMore(len(rest))+" attributes")
	}
	return CodeBlock("diff", lines...)
}

func membersBlock(e *entry) string {
	shown, rest := sample(e.members)
	entries := make([]*entry, len(shown))
	for i, it := range shown {
		entries[i] = it.alone()
	}
	return entriesBlock(entries, len(rest))
}

func entriesBlock(entries []*entry, left int) string {
	text := ""
	for _, e := range entries {
		text += "- " + CodeSpan(e.symbol()+" "+e.title())
		if len(e.members) == 1 && e.approval() != "" {
			text += ", fingerprint " + CodeSpan(e.Fingerprint)
		}
		text += "\n"
	}
	return text + moreBullet(left)
}

func moreBullet(left int) string {
	if left == 0 {
		return ""
	}
	return "- " + andMore(left) + "\n"
}

func cascadeGraph(e *entry) string {
	lines := []string{"flowchart LR", "  root[" + mermaidLabel(e.title()) + "]"}
	shown, rest := head(e.cascades, shownMembers)
	for i, c := range shown {
		lines = append(lines, fmt.Sprintf("  root -->|%s| n%d[%s]", mermaidLabel(cmp.Or(c.subject(), c.noun())), i, mermaidLabel(c.title())))
	}
	if len(rest) > 0 {
		lines = append(lines, "  root --> rest["+mermaidLabel(words.Count(len(all(rest...)), "other"))+"]")
	}
	return CodeBlock("mermaid", lines...)
}
