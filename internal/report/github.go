package report

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

// What GitHub keeps of a step's annotations: so many of each level, and so much of each.
const (
	annotationLimit = 10
	longestTitle    = 255
	longestMessage  = 4096
)

// annotation is one workflow command, in hostile text.
type annotation struct {
	title string
	at    *Location
	lines []string
}

// writeAnnotations gives errors for what stops the command, warnings for
// other findings, and a notice with the verdict.
func writeAnnotations(w io.Writer, r Report, o Options) error {
	s := newSummary(r, o)
	var errs, warnings []annotation
	for _, p := range r.problems() {
		errs = append(errs, annotation{p.title, p.at, strings.Split(p.message, "\n")})
	}
	outline := newOutline(s.items)
	for _, e := range slices.Concat(outline.findings, outline.asked) {
		a := annotation{e.title() + ": " + e.judgement(), e.plan.locate(e.Location), nil}
		switch {
		case o.Enforcing && e.isBlocked():
			a.lines = e.account()
			errs = append(errs, a)
		case e.isFinding(), len(e.unasked()) > 0:
			a.lines = e.account()
			warnings = append(warnings, a)
		}
	}
	verdict := []string{s.failure(), s.blockage(), s.clearance(), s.tally(), s.trend()}
	for _, w := range s.ways(s.flagWays()) {
		verdict = append(verdict, w.purpose+": "+w.command)
	}
	notice := annotation{title: "planblame", lines: append(verdict, r.notes()...)}
	first := ""
	if lines := r.loosening(); lines != nil {
		first = annotation{title: "The policy is loosened", lines: lines}.command("warning")
	}
	_, err := io.WriteString(w, first+commands("error", errs)+commands("warning", warnings)+notice.command("notice"))
	return err
}

func commands(level string, annotations []annotation) string {
	shown, rest := head(annotations, annotationLimit-1)
	text := ""
	for _, a := range shown {
		text += a.command(level)
	}
	if len(rest) > 0 {
		text += annotation{title: "planblame", lines: []string{words.Count(len(rest), "more finding") + " did not fit: see the step summary."}}.command(level)
	}
	return text
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (a annotation) command(level string) string {
	properties := ""
	if a.at != nil {
		properties = "file=" + escapeProperty.Replace(Printable(a.at.File)) + ",line=" + strconv.Itoa(a.at.Line) + ","
	}
	properties += "title=" + escapeProperty.Replace(clip(Printable(a.title), longestTitle))
	return "::" + level + " " + properties + "::" + escapeMessage.Replace(a.message()) + "\n"
}

// message shortens a long text before its last line, which says what to do.
func (a annotation) message() string {
	text := printableLines(a.lines)
	if len(text) <= longestMessage {
		return text
	}
	end := "…" + text[max(strings.LastIndexByte(text, '\n'), len(text)-longestMessage/2):]
	return strings.ToValidUTF8(text[:longestMessage-len(end)]+end, "")
}
