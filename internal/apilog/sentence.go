package apilog

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// Sentence quotes the evidence, such as "sent ZONAL at 11:43; the next two
// reads did not return it". Every value goes through show. It is empty if the
// logs hold nothing on the argument.
func (f Finding) Sentence(show func(plan.Value) string) string {
	var clauses []string
	if f.Sent != nil {
		clauses = append(clauses, "sent "+show(f.Sent.Value)+f.Sent.at())
	} else if f.WrittenWithout != nil && len(f.Reads) > 0 {
		clauses = append(clauses, "the write"+f.WrittenWithout.at()+" did not send it")
	}
	if reads := f.readsClause(show); reads != "" {
		clauses = append(clauses, reads)
	}
	if f.Outcome == StoredButNeverReturned {
		clauses = append(clauses, "the provider stored a value all the same")
	}
	// Beside an exchange, the other warnings only repeat what the plan shows.
	alone := len(clauses) == 0
	for _, warning := range f.Warnings {
		if alone || warning.Kind == UnexpectedAfterApply {
			clauses = append(clauses, "the engine warned of an "+string(warning.Kind))
		}
	}
	return strings.Join(clauses, "; ")
}

func (f Finding) readsClause(show func(plan.Value) string) string {
	if len(f.Reads) == 0 {
		if f.Sent != nil {
			return "no read follows in the logs"
		}
		return ""
	}
	// The reads since the answer last changed.
	last, start, count := f.Reads[len(f.Reads)-1], len(f.Reads), 0
	for start > 0 && f.Reads[start-1].Value.Equal(last.Value) {
		start--
		count += f.Reads[start].Count
	}
	switch {
	case start > 0:
		earlier := f.Reads[start-1]
		return "the read" + earlier.at() + earlier.answer(show) + ", and the read" + f.Reads[start].at() + last.answer(show)
	case f.Sent == nil && f.WrittenWithout == nil && count == 1:
		return "the read" + last.at() + last.answer(show)
	case f.Sent == nil && f.WrittenWithout == nil:
		return spell(count) + " reads" + last.answer(show)
	case count == 1:
		return "the next read" + last.answer(show)
	}
	return "the next " + spell(count) + " reads" + last.answer(show)
}

func (e Event) at() string {
	if e.Time.IsZero() {
		return ""
	}
	return " at " + e.Time.Format("15:04")
}

func (e Event) answer(show func(plan.Value) string) string {
	if e.Has() {
		return " returned " + show(e.Value)
	}
	return " did not return it"
}

func spell(n int) string {
	if words := []string{"two", "three", "four", "five", "six", "seven", "eight", "nine"}; n >= 2 && n-2 < len(words) {
		return words[n-2]
	}
	return strconv.Itoa(n)
}

// Excerpt gives the exchanges that the outcome rests on, with nothing of their
// bodies but the argument. Every value goes through show; the paths still name
// the project and the object.
func (f Finding) Excerpt(show func(plan.Value) string) string {
	var b strings.Builder
	write := f.Sent
	if write == nil {
		write = f.WrittenWithout
	}
	if write != nil {
		b.WriteString(write.excerpt(f.Path, show))
	}
	for i, read := range f.Reads {
		if i == 0 || !read.Value.Equal(f.Reads[i-1].Value) {
			b.WriteString(read.excerpt(f.Path, show))
		}
	}
	return b.String()
}

func (e Event) excerpt(path plan.Path, show func(plan.Value) string) string {
	call := printable(strings.TrimSpace(e.Method + " " + e.Path + " " + e.Operation))
	if e.Status != 0 {
		call += fmt.Sprintf(" -> %d", e.Status)
	}
	part := "response"
	if e.Write {
		part = "request"
	}
	if !e.Has() {
		return fmt.Sprintf("%s\n  %s: no %s\n", call, part, path)
	}
	return fmt.Sprintf("%s\n  %s: %s = %s\n", call, part, printable(e.Field), show(e.Value))
}

func printable(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}
