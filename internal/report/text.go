package report

import (
	"io"
	"slices"
	"strings"
)

// Indentation: an entry's text starts under its address, and lists two further in.
const (
	bodyIndent = 4
	listIndent = 6
)

func writeText(w io.Writer, r Report, o Options) error {
	t := newTerminal(o)
	s := newSummary(r, o)
	t.preamble(r)
	outline := newOutline(s.items)
	fresh, others := byNovelty(outline.findings)
	explained, listed := head(slices.Concat(fresh, others), fewEntries)
	shared := newSharedAdvice(s, explained)
	for _, e := range explained {
		t.finding(e, shared)
	}
	t.table(moreFindings, listed, causeCells)
	if shared.queries != nil {
		t.hanging(plain, shared.queryLead)
		for _, query := range shared.queries {
			t.line(2, Printable(query))
		}
		t.gap()
	}
	for _, a := range shared.sentences {
		t.hanging(plain, a.lead+a.text)
		t.gap()
	}
	t.table("Asked for", outline.asked, editCells)
	for _, a := range r.asides() {
		t.table(a.heading, a.entries, causeCells)
	}
	t.list(green, goneLead, r.gone())
	t.totals(r)
	t.list(yellow, unreadLead, r.unread())
	for _, note := range r.notes() {
		t.hanging(faint, note)
	}
	t.gap()
	t.closing(s)
	_, err := io.WriteString(w, t.String())
	return err
}

func (t *terminal) preamble(r Report) {
	for _, text := range r.loosening() {
		t.hanging(red, text)
	}
	t.gap()
	for _, text := range r.upgrades() {
		t.hanging(bold, text)
	}
	t.gap()
	for _, text := range r.errors() {
		t.message(red, "Error: "+text)
	}
	for _, text := range r.rejections() {
		t.message(red, "Rejected: "+text)
	}
}

// message prints an error, which may quote several lines of an engine's.
func (t *terminal) message(s style, text string) {
	first, rest, _ := strings.Cut(text, "\n")
	t.hanging(s, first)
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line != "" {
			t.paragraph(2, plain, line)
		}
	}
	t.gap()
}

func (t *terminal) list(s style, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	t.paragraph(0, s, heading)
	for _, line := range capped(lines, fewEntries) {
		t.line(2, clip(Printable(line), t.width-2))
	}
	t.gap()
}

func (t *terminal) finding(e *entry, shared sharedAdvice) {
	title, judgement := Printable(e.title())+":", t.paint(e.style(), Printable(e.judgement()))
	lead := t.symbol(e.Change) + t.paint(bold, title)
	if bodyIndent+columns(title)+1+columns(e.judgement()) <= t.width {
		t.line(0, lead+" "+judgement)
	} else {
		t.line(0, lead)
		t.line(bodyIndent, judgement)
	}
	t.attributes(listIndent, e.Change, e.telling())
	if len(e.Attributes) > 0 {
		t.gap()
	}
	for _, sentence := range e.reasons() {
		t.paragraph(bodyIndent, plain, sentence)
	}
	if len(e.members) > 1 {
		t.members(e)
	} else if shared.leavesFingerprint(e) {
		t.paragraph(bodyIndent, faint, "Fingerprint: "+e.Fingerprint)
	}
	t.consequences(e)
	t.gap()
	if shared.leaves(e.step()) {
		t.paragraph(bodyIndent, plain, nextStepLead+e.step())
	}
	if shared.leavesQuery(e) {
		t.paragraph(bodyIndent, plain, e.plan.queryLead(oneQuery))
		t.line(listIndent, Printable(e.Query)) // Wrapped, it could not be pasted.
		t.gap()
	}
	if shared.leavesFix(e) {
		t.fix(e, shared.fixLead(e))
	}
	t.gap()
}

func (t *terminal) members(e *entry) {
	t.paragraph(bodyIndent, plain, e.membersLead())
	shown, rest := sample(e.members)
	rows := make([]row, len(shown))
	for i, it := range shown {
		rows[i] = row{name: it.label(), cells: []string{it.approval()}}
	}
	t.rows(listIndent, rows)
	if len(rest) > 0 {
		t.line(listIndent, andMore(len(rest)))
	}
}

func (t *terminal) consequences(e *entry) {
	if shown, left := e.consequences(); len(shown) > 0 {
		t.gap()
		t.paragraph(bodyIndent, plain, e.cascadesLead())
		var rows []row
		for _, c := range shown {
			rows = append(rows, row{change: c.Change, name: c.title(), cells: c.cascadeCells(e), beneath: c.unasked()})
		}
		t.rows(listIndent, rows)
		if left > 0 {
			t.line(listIndent, andMore(left))
		}
	}
	if affected := e.affected(); len(affected) > 0 {
		t.gap()
		t.paragraph(bodyIndent, plain, affectedLead)
		for _, name := range counted(sample(affected)) {
			t.line(listIndent, Printable(name))
		}
	}
}

func (t *terminal) fix(e *entry, lead string) {
	t.line(bodyIndent, Printable(lead)) // Its command is there to be copied.
	t.paragraph(listIndent, plain, e.Fix.Summary)
	for _, line := range e.fixLines() {
		for _, part := range wrapHCL(Printable(line), t.width-listIndent-len("+ ")) {
			t.line(listIndent, t.paint(green, "+ "+part))
		}
	}
}

func (t *terminal) attributes(indent int, c *Change, attributes []Attribute) {
	shown, rest := head(attributes, shownAttributes)
	room := t.width - indent
	for _, a := range shown {
		path, remark := Printable(a.Path), Printable(c.remark(a))
		before, after := a.sides()
		before, after = Printable(before), Printable(after)
		lead := path + " = " + before + " -> " + after
		split := columns(lead) > room || len(a.Parts) > 0
		if split {
			lead = path
		}
		if columns(lead+remark) <= room {
			t.line(indent, lead+t.paint(yellow, remark))
		} else {
			t.line(indent, lead)
			t.paragraph(indent+2, yellow, remark)
		}
		if len(a.Parts) > 0 {
			t.parts(indent+2, a)
		} else if split {
			before, after = clipPair(before, after, room-4)
			t.line(indent+2, t.paint(red, "- ")+before)
			t.line(indent+2, t.paint(green, "+ ")+after)
		}
	}
	if len(rest) > 0 {
		t.line(indent, andMore(len(rest))+" attributes")
	}
}

// table gives each entry a line, with its cascades beneath it.
func (t *terminal) table(heading string, entries []*entry, cells func(*entry) []string) {
	if len(entries) == 0 {
		return
	}
	t.line(0, t.paint(bold, heading+":"))
	shown, rest := head(entries, 2*fewEntries)
	var rows []row
	for _, e := range shown {
		rows = append(rows, row{change: e.Change, name: e.title(), cells: cells(e), beneath: e.unasked()})
		cascades, others := head(e.cascades, shownMembers)
		for _, c := range cascades {
			rows = append(rows, row{change: c.Change, name: "└ " + c.title(), cells: []string{c.subject()}, beneath: c.unasked()})
		}
		if len(others) > 0 {
			rows = append(rows, row{name: "    └ " + andMore(len(all(others...)))})
		}
	}
	t.rows(0, rows)
	if len(rest) > 0 {
		t.paragraph(bodyIndent, plain, "… and "+byAction(all(rest...))+"; `--format json` lists them.")
	}
	t.gap()
}

func (t *terminal) closing(s summary) {
	t.hanging(plain, s.tally())
	t.hanging(bold, s.trend())
	t.hanging(red, s.failure())
	t.hanging(green, s.clearance())
	t.hanging(red, s.blockage())
	for _, w := range s.ways(s.flagWays()) {
		purpose, command := Printable(w.purpose)+":", Printable(w.command)
		if 2+columns(purpose)+1+columns(command) <= t.width {
			t.line(2, purpose+" "+t.paint(bold, command))
		} else {
			t.line(2, purpose)
			t.line(bodyIndent, t.paint(bold, command))
		}
	}
}
