package report

import (
	"strings"
)

// row is one line of a table, in hostile text.
type row struct {
	// change, if there is one, gives the row its symbol.
	change  *Change
	name    string
	cells   []string
	beneath []Attribute
}

// rows aligns the table if all of it fits. Otherwise it gives up the alignment
// of the cells, and those that still do not fit go beneath their name. Nothing is cut.
func (t *terminal) rows(indent int, rows []row) {
	room, tails := t.width-indent, alignCells(rows)
	column, fitting := tailColumn(rows, tails, room)
	if fitting < len(rows) {
		for i, r := range rows {
			tails[i] = Printable(joinNonEmpty("  ", r.cells...))
		}
		column, _ = tailColumn(rows, tails, room)
	}
	for i, r := range rows {
		lead := Printable(r.name)
		if r.change != nil {
			lead = t.symbol(r.change) + lead
		}
		switch {
		case r.fits(tails[i], column, room):
			t.line(indent, lead+spaces(column-r.nameWidth())+t.paint(faint, tails[i]))
		case listIndent+columns(tails[i]) <= room:
			t.line(indent, lead)
			t.line(indent+listIndent, t.paint(faint, tails[i]))
		default:
			t.line(indent, lead)
			for _, cell := range r.cells {
				t.paragraph(indent+listIndent, faint, cell)
			}
		}
		t.attributes(indent+listIndent, r.change, r.beneath)
	}
}

// cellGap is the least space between two cells.
const cellGap = 2

func (r row) fits(tail string, column, room int) bool {
	if tail == "" {
		return true
	}
	return r.nameWidth()+cellGap <= column && column+columns(tail) <= room
}

// tailColumn returns the column at which the most tails fit beside their names.
func tailColumn(rows []row, tails []string, room int) (best, fitting int) {
	for column := range room {
		n := 0
		for i, r := range rows {
			if r.fits(tails[i], column, room) {
				n++
			}
		}
		if n > fitting {
			best, fitting = column, n
		}
	}
	return best, fitting
}

func (r row) nameWidth() int {
	if r.change == nil {
		return columns(Printable(r.name))
	}
	return bodyIndent + columns(Printable(r.name))
}

// alignCells joins each row's cells, padded to the widest of their column.
func alignCells(rows []row) []string {
	widths := map[int]int{}
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], columns(Printable(cell)))
		}
	}
	tails := make([]string, len(rows))
	for n, r := range rows {
		for i, cell := range r.cells {
			if cell = Printable(cell); widths[i] > 0 {
				tails[n] += cell + spaces(widths[i]+cellGap-columns(cell))
			}
		}
		tails[n] = strings.TrimRight(tails[n], " ")
	}
	return tails
}
