package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// This file words and lays out a comparison and its totals.

const goneLead = "Gone since the earlier report:"

func (r Report) isCompared() bool {
	return slices.ContainsFunc(r.Plans, func(p Plan) bool { return p.Since != nil })
}

func (e *entry) hasNew() bool { return slices.ContainsFunc(all(e), item.isNew) }

// byNovelty splits off the entries that have a new finding.
func byNovelty(entries []*entry) (fresh, others []*entry) {
	return filter(entries, (*entry).hasNew), filter(entries, func(e *entry) bool { return !e.hasNew() })
}

func (c *Change) age() []string {
	switch {
	case c.New == nil:
		return nil
	case *c.New:
		return []string{"New since the earlier report."}
	}
	return []string{"First seen " + momentOf(c.FirstSeen) + "."}
}

func (r Report) gone() (lines []string) {
	for _, p := range r.Plans {
		if p.Since == nil {
			continue
		}
		for _, f := range p.Since.Gone {
			c := Change{Address: f.Address, Deposed: f.Deposed}
			lines = append(lines, inStack(r.stackName(&p), c.name()+" ["+f.Cause+"]"))
		}
	}
	return lines
}

func (p *Plan) uncompared() (notes []string) {
	if p.Since == nil {
		return nil
	}
	if n := len(p.Since.Unchecked); n > 0 {
		notes = append(notes, "The plan is not whole, so it says nothing of "+words.Count(n, "earlier finding")+".")
	}
	return notes
}

func (r Report) absent() (notes []string) {
	for _, p := range r.Plans {
		if p.Since != nil && len(p.Since.Absent) > 0 {
			notes = append(notes, "In the earlier report, and not in this one: "+someOf(p.Since.Absent)+".")
		}
	}
	return notes
}

// trend sums up the comparison or the several reports, or is empty.
func (s summary) trend() string {
	switch {
	case s.Totals == nil:
		return ""
	case s.isCompared():
		findings := s.findings()
		fresh := len(filter(findings, item.isNew))
		return fmt.Sprintf("Since the earlier report: %s, %s remaining, %s gone.",
			words.Count(fresh, "new finding"), words.Number(len(findings)-fresh), words.Number(len(s.gone())))
	}
	share := words.Number(s.Totals.BlockedPlans) + " of " + words.Count(s.Totals.Plans, "plan") + "."
	if s.enforcing {
		return "The gate blocks " + share
	}
	return "The gate would have blocked " + share
}

// totalsTable is one of the two lists of totals.
type totalsTable struct {
	subject string
	totals  []Total
}

func (r Report) totalsTables() (tables []totalsTable) {
	if r.Totals == nil || len(r.Totals.ByCause) == 0 {
		return nil
	}
	return []totalsTable{{"cause", r.Totals.ByCause}, {"stack", r.Totals.ByStack}}
}

func (p *page) totals(r Report) {
	for _, table := range r.totalsTables() {
		line := func(name, findings, fresh, blocked string) string {
			if !r.isCompared() {
				fresh = ""
			}
			return "| " + joinNonEmpty(" | ", name, findings, fresh, blocked) + " |\n"
		}
		var text strings.Builder
		text.WriteString(line("By "+table.subject, "Findings", "New", "Blocked") + line("---", "--:", "--:", "--:"))
		shown, rest := head(table.totals, fewEntries)
		for _, t := range shown {
			text.WriteString(line(cmp.Or(CodeCell(clip(t.Name, shownValue)), " "), words.Number(t.Findings), words.Number(t.New), words.Number(t.Blocked)))
		}
		if len(rest) > 0 {
			text.WriteString(line(andMore(len(rest)), " ", " ", " "))
		}
		p.add(text.String())
	}
}

func (t *terminal) totals(r Report) {
	for _, table := range r.totalsTables() {
		shown, rest := head(table.totals, fewEntries)
		var rows []row
		for _, total := range shown {
			cells := []string{words.Count(total.Findings, "finding"), "", words.Number(total.Blocked) + " blocked"}
			if r.isCompared() {
				cells[1] = words.Number(total.New) + " new"
			}
			rows = append(rows, row{name: total.Name, cells: cells})
		}
		if len(rest) > 0 {
			rows = append(rows, row{name: andMore(len(rest))})
		}
		t.line(0, t.paint(bold, "By "+table.subject+":"))
		t.rows(2, rows)
		t.gap()
	}
}
