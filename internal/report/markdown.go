package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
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
	// openRows is the longest table that is not folded away.
	openRows = 10
	// openFindings is the most findings whose evidence is not folded away.
	openFindings = 5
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
	p.add(paragraph(s.trend()))
	p.add(waysBlock(s.ways(nil), p.room/4))
	p.add(messageBlock("Errors", r.errors(), p.room/4))
	p.add(messageBlock("Rejected by the new version", r.rejections(), p.room/4))
	outline := newOutline(s.items)
	fresh, others := byNovelty(outline.findings)
	explained, _ := head(slices.Concat(fresh, others), fewEntries)
	shared := newSharedAdvice(s, explained)
	p.table("More new findings", p.findings(fresh, shared), causeColumns, causeCells)
	p.totals(r)
	listed := p.findings(others, shared)
	p.add(queriesBlock(shared))
	for _, a := range shared.sentences {
		p.add(paragraph(a.lead + a.text))
	}
	p.table(moreFindings, listed, causeColumns, causeCells)
	p.add(messageBlock(goneLead, r.gone(), p.room/4))
	p.add(messageBlock(unreadLead, r.unread(), p.room/4))
	p.table("Asked for", outline.asked, editColumns, editCells)
	for _, a := range r.asides() {
		p.table(a.heading, a.entries, causeColumns, causeCells)
	}
	for _, note := range r.notes() {
		p.add(paragraph(note))
	}
	if p.full {
		what := "Some detail is"
		if p.omitted > 0 {
			what = "The least important detail, with " + words.Count(p.omitted, "change") + ", is"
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

func paragraph(text string) string {
	if text = sentence(text); text == "" {
		return ""
	}
	return text + "\n"
}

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
	sentences := slices.Concat(s.loosening(), []string{s.failure(), s.blockage(), s.clearance()}, capped(s.upgrades(), shownNames), []string{s.tally()})
	first, rest, _ := strings.Cut(joinNonEmpty("\n", sentences...), "\n")
	if worst, others, several := strings.Cut(first, "; "); several {
		first, rest = worst+", and more", "Also: "+others+"\n"+rest
	}
	text := "### " + mark + " " + Prose(strings.TrimSuffix(first, ".")) + "\n"
	for line := range strings.SplitSeq(rest, "\n") {
		text = joinNonEmpty("\n", text, paragraph(line))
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

func queriesBlock(shared sharedAdvice) string {
	var queries []string
	for _, query := range shared.queries {
		queries = append(queries, clip(query, longestSentence))
	}
	if queries == nil {
		return ""
	}
	return paragraph(shared.queryLead) + "\n" + CodeBlock("text", queries...)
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
			lines = append(lines, andMore(len(messages)-i))
			break
		}
		lines = append(lines, strings.Split(message, "\n")...)
	}
	return "**" + heading + "**\n\n" + CodeBlock("text", lines...)
}

// findings explains the first few in full, and returns the others. They get
// half the room at most, so that the others can still be named.
func (p *page) findings(entries []*entry, shared sharedAdvice) (rest []*entry) {
	spare := p.room / 2
	for i, e := range entries {
		body := findingBody(e, shared)
		pressing := e.harm() > respelling || e.isBlocked() || e.isNew() || len(e.Actors) > 0
		if i >= openFindings || !pressing {
			body = folded(evidenceSummary(e), body)
		}
		block := "#### " + CodeSpan(e.symbol()+" "+e.title()) + ": " + sentence(e.judgement()) + "\n\n" + body
		crowdsOthersOut := i > 0 && p.room-len(block) < spare
		if i >= fewEntries || !p.fits(block) || crowdsOthersOut {
			return entries[i:]
		}
		p.add(block)
	}
	return nil
}
