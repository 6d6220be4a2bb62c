package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Size limits for Options.Limit, in bytes, which never undercount characters.
const (
	GitHubCommentLimit = 65_536
	// GitHubSummaryLimit is for all that one step appends to GITHUB_STEP_SUMMARY.
	GitHubSummaryLimit = 1 << 20
)

const (
	// noticeRoom is kept free for saying what was left out.
	noticeRoom = 200
	// longestSentence keeps one huge text from crowding out the rest.
	longestSentence = 2000
	// openRows is the longest table that is not folded away.
	openRows = 10
)

// page collects Markdown blocks, the most important first, until it is full.
type page struct {
	strings.Builder
	room int
	// full means that a block was left out, and so is all that matters less.
	full bool
	// omitted counts the changes that were left out.
	omitted int
}

func writeMarkdown(w io.Writer, r Report, o Options) error {
	limit := cmp.Or(o.Limit, GitHubCommentLimit)
	p := &page{room: limit - noticeRoom}
	s := newSummary(r, o)
	if !p.add(headline(s)) {
		return fmt.Errorf("the verdict alone needs more than the limit of %d bytes", limit)
	}
	p.add(waysBlock(s.ways(), p.room/4))
	p.add(messageBlock("Errors", r.errors(), p.room/4))
	p.add(messageBlock("Rejected by the new version", r.rejections(), p.room/4))
	outline := newOutline(s.items)
	p.table(moreFindings, p.findings(outline.findings), causeColumns, causeCells)
	p.add(messageBlock(unreadLead, r.unread(), p.room/4))
	p.table("Asked for", outline.asked, editColumns, editCells)
	for _, a := range r.asides() {
		p.table(a.heading, a.entries, causeColumns, causeCells)
	}
	p.add(bullets(r.notes(), sentence))
	if p.full {
		what := "Some detail is"
		if p.omitted > 0 {
			what = "The least important detail, with " + count(p.omitted, "change") + ", is"
		}
		p.WriteString("\n**" + what + " left out to fit the size limit.**\n\n`--format json` has everything.\n")
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) fits(block string) bool { return !p.full && len(block)+1 <= p.room }

// add appends a block of whole lines, and reports whether there was room.
func (p *page) add(block string) bool {
	if block == "" {
		return true
	}
	if p.full = !p.fits(block); p.full {
		return false
	}
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	p.WriteString(block)
	p.room -= len(block) + 1
	return true
}

func sentence(text string) string { return Prose(clip(text, longestSentence)) }

func bullets(texts []string, markup func(string) string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString("- " + markup(text) + "\n")
	}
	return b.String()
}

func folded(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n</details>\n"
}

// headline puts the first sentence of the verdict in a heading, and the rest beneath.
func headline(s summary) string {
	mark := "✅"
	if s.Blocked() || s.Failed() {
		mark = "🛑"
	} else if !s.Quiet() {
		mark = "⚠️"
	}
	sentences := slices.Concat([]string{s.failure(), s.blockage(), s.clearance()}, capped(s.upgrades(), shownNames), []string{s.tally()})
	first, rest, _ := strings.Cut(joinNonEmpty("\n", sentences...), "\n")
	if worst, others, several := strings.Cut(first, "; "); several {
		first, rest = worst+", and more", "Also: "+others+"\n"+rest
	}
	text := "### " + mark + " " + Prose(strings.TrimSuffix(first, ".")) + "\n"
	if rest != "" {
		text += "\n" + sentence(strings.ReplaceAll(rest, "\n", " ")) + "\n"
	}
	return text
}

func waysBlock(ways []way, room int) string {
	text := ""
	for _, w := range ways {
		command := CodeSpan(w.command)
		if len(command) > room/len(ways) && len(command) > shownValue {
			command = "too long to show here; `--format text` prints it"
		}
		text += "- " + sentence(w.purpose) + ": " + command + "\n"
	}
	return text
}

// messageBlock quotes as many messages as fit in room, and counts the rest.
func messageBlock(heading string, messages []string, room int) string {
	if len(messages) == 0 {
		return ""
	}
	var lines []string
	for i, message := range messages {
		message = clip(message, longestSentence)
		if room -= len(Printable(message)); room < 0 {
			lines = append(lines, andMore(number(len(messages)-i)))
			break
		}
		lines = append(lines, strings.Split(message, "\n")...)
	}
	return "**" + heading + "**\n\n" + CodeBlock("text", lines...)
}

// findings explains the first few in full, and returns the others. They get
// half the room at most, so that the others can still be named.
func (p *page) findings(entries []*entry) (rest []*entry) {
	spare := p.room / 2
	for i, e := range entries {
		block := findingBlock(e)
		if i >= fewEntries || !p.fits(block) || i > 0 && p.room-len(block) < spare {
			return entries[i:]
		}
		p.add(block)
	}
	return nil
}

func findingBlock(e *entry) string {
	parts := []string{diffBlock(e.Change, e.telling()), bullets(e.reasons(), sentence)}
	if len(e.members) > 1 {
		parts = append(parts, membersLead+"\n", membersBlock(e.members))
	} else if e.approval() != "" {
		parts[1] += "- Fingerprint: " + CodeSpan(e.Fingerprint) + "\n"
	}
	if len(e.cascades) > 0 {
		parts = append(parts, e.cascadesLead()+"\n", membersBlock(all(e.cascades...)), cascadeGraph(e))
	}
	if affected := e.affected(); len(affected) > 0 {
		parts = append(parts, affectedLead+"\n", bullets(capped(affected, shownMembers), CodeSpan))
	}
	if e.NextStep != "" {
		parts = append(parts, nextStepLead+sentence(e.NextStep)+"\n")
	}
	if e.Fix != nil {
		parts = append(parts, fixLead+" "+sentence(e.Fix.Summary)+"\n")
		if len(e.Fix.Lines) > 0 {
			parts = append(parts, CodeBlock("hcl", e.Fix.Lines...))
		}
	}
	body := joinNonEmpty("\n", parts...)
	if !e.destroys() && len(distinct(all(e), item.approval)) == 0 {
		body = folded("Evidence", body)
	}
	return "#### " + CodeSpan(e.symbol()+" "+e.title()) + ": " + sentence(e.judgement()) + "\n\n" + body
}

func diffBlock(c *Change, attributes []Attribute) string {
	if len(attributes) == 0 {
		return ""
	}
	shown, rest := head(attributes, shownAttributes)
	var lines []string
	for _, a := range shown {
		before, after := clipPair(a.Before, a.After, shownValue)
		lines = append(lines, "- "+a.Path+" = "+before, "+ "+a.Path+" = "+after+c.remark(a))
	}
	if len(rest) > 0 {
		lines = append(lines, "  "+andMore(number(len(rest)))+" attributes")
	}
	return CodeBlock("diff", lines...)
}

func membersBlock(members []item) string {
	shown, rest := head(members, shownMembers)
	text := ""
	for _, it := range shown {
		text += "- " + joinNonEmpty(", fingerprint ", CodeSpan(it.symbol()+" "+it.label()), CodeSpan(it.approval())) + "\n"
	}
	if len(rest) > 0 {
		text += "- " + andMore(number(len(rest))) + "\n"
	}
	return text
}

func cascadeGraph(e *entry) string {
	lines := []string{"flowchart LR", "  root[" + mermaidLabel(e.title()) + "]"}
	shown, rest := head(e.cascades, shownMembers)
	for i, c := range shown {
		lines = append(lines, fmt.Sprintf("  root -->|%s| n%d[%s]", mermaidLabel(cmp.Or(c.subject(), c.noun())), i, mermaidLabel(c.title())))
	}
	if len(rest) > 0 {
		lines = append(lines, "  root --> rest["+mermaidLabel(count(len(all(rest...)), "other"))+"]")
	}
	return CodeBlock("mermaid", lines...)
}

const (
	causeColumns = "| Change | What | Verdict |\n|---|---|---|\n"
	editColumns  = "| Change | What | Where | Commit |\n|---|---|---|---|\n"
)

// table gives a row to as many entries as fit.
func (p *page) table(heading string, entries []*entry, columns string, cells func(*entry) []string) {
	if len(entries) == 0 {
		return
	}
	heading += ": " + byAction(all(entries...))
	frame := func(rows string) string {
		if len(entries) > openRows && !entries[0].Blocked {
			return folded(heading, columns+rows)
		}
		return "**" + heading + "**\n\n" + columns + rows
	}
	var rows strings.Builder
	room := p.room - len(frame("")) - 1
	shown := 0
	for ; shown < len(entries) && !p.full; shown++ {
		next := tableRows(entries[shown], "", cells)
		if rows.Len()+len(next) > room {
			break
		}
		rows.WriteString(next)
	}
	if shown > 0 {
		p.add(frame(rows.String()))
	}
	if shown < len(entries) {
		p.full, p.omitted = true, p.omitted+len(all(entries[shown:]...))
	}
}

func tableRows(e *entry, lead string, cells func(*entry) []string) string {
	texts := cells(e)
	for i := range texts {
		texts[i] = CodeCell(clip(texts[i], longestSentence))
	}
	if unasked := e.unasked(); len(unasked) > 0 {
		names := distinct(unasked, func(a Attribute) string { return a.Path + " [" + a.Cause + "]" })
		texts[0] += "; not asked for: " + CodeCell(someOf(names))
	}
	rows := "| " + lead + CodeCell(e.symbol()+" "+clip(e.title(), longestSentence)) + " | " + strings.Join(texts, " | ") + " |\n"
	for _, c := range e.cascades {
		rows += tableRows(c, "└ ", cells)
	}
	return rows
}
