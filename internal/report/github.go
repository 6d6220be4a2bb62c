package report

import (
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// GitHubAnnotationLimit is how many annotations of one level GitHub shows for a step.
const GitHubAnnotationLimit = 10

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
		case o.Enforcing && slices.ContainsFunc(all(e), func(it item) bool { return it.Blocked }):
			a.lines = e.account()
			errs = append(errs, a)
		case e.isFinding(), len(e.unasked()) > 0:
			a.lines = e.account()
			warnings = append(warnings, a)
		}
	}
	verdict := []string{s.failure(), s.blockage(), s.clearance(), s.tally()}
	for _, w := range s.ways() {
		verdict = append(verdict, w.purpose+": "+w.command)
	}
	notice := annotation{title: "planblame", lines: append(verdict, r.notes()...)}
	_, err := io.WriteString(w, commands("error", errs)+commands("warning", warnings)+notice.command("notice"))
	return err
}

func commands(level string, annotations []annotation) string {
	shown, rest := head(annotations, GitHubAnnotationLimit-1)
	text := ""
	for _, a := range shown {
		text += a.command(level)
	}
	if len(rest) > 0 {
		text += annotation{title: "planblame", lines: []string{count(len(rest), "more finding") + " did not fit: see the step summary."}}.command(level)
	}
	return text
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (a annotation) command(level string) string {
	const longestTitle = 255
	properties := ""
	if a.at != nil {
		properties = "file=" + escapeProperty.Replace(Printable(a.at.File)) + ",line=" + strconv.Itoa(a.at.Line) + ","
	}
	properties += "title=" + escapeProperty.Replace(clip(Printable(a.title), longestTitle))
	return "::" + level + " " + properties + "::" + escapeMessage.Replace(printableLines(a.lines)) + "\n"
}

func printableLines(lines []string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = Printable(clip(line, longestSentence))
	}
	return joinNonEmpty("\n", safe...)
}

// locate returns l as seen from the repository's top, or nil.
func (p *Plan) locate(l *Location) *Location {
	if l == nil || l.File == "" {
		return nil
	}
	return &Location{path.Join(filepath.ToSlash(p.Dir), filepath.ToSlash(l.File)), max(l.Line, 1)}
}

// problem is a reason to stop that is not a change.
type problem struct {
	rule, title, message string
	plan                 *Plan
	at                   *Location
}

func (r Report) problems() []problem {
	var problems []problem
	for i := range r.Plans {
		p := &r.Plans[i]
		if p.Error != "" {
			problems = append(problems, problem{"plan-error", inStack(p.Name, "cannot pass the check"), p.Error, p, nil})
		}
		if p.Upgrade == nil {
			continue
		}
		for _, rejection := range p.Upgrade.Rejections {
			title := "Rejected by " + p.Upgrade.Provider + " " + p.Upgrade.To
			problems = append(problems, problem{"upgrade-rejected", title, rejection.Message, p, p.locate(rejection.Location)})
		}
	}
	return problems
}
