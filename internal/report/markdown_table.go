package report

import (
	"strings"
)

const (
	causeColumns = "| | Change | Verdict | What |\n|---|---|---|---|\n"
	editColumns  = "| | Change | What | Where | Commit |\n|---|---|---|---|---|\n"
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

// tableRows keeps the sign in a cell of its own, or a narrow table parts it from its address.
func tableRows(e *entry, lead string, cells func(*entry) []string) string {
	code := func(text string) string { return CodeCell(clip(text, longestSentence)) }
	texts := []string{code(e.symbol()), lead + code(e.title())}
	for _, cell := range cells(e) {
		texts = append(texts, code(cell))
	}
	if unasked := e.unasked(); len(unasked) > 0 {
		names := distinct(unasked, func(a Attribute) string { return a.Path + " [" + a.Cause + "]" })
		texts[2] += "; not asked for: " + code(someOf(names))
	}
	rows := "| " + strings.Join(texts, " | ") + " |\n"
	for _, c := range e.cascades {
		rows += tableRows(c, "└ ", cells)
	}
	return rows
}
