package plantext

import (
	"regexp"
	"strings"
)

var (
	looksChanged = regexp.MustCompile(`^ *(?:~|-/\+|\+/-) +\S|["\])}] [-=]> |# forces replacement|\(forces new resource\)|\w\.\S+ (?:must be replaced|will be (?:destroyed|created|updated))`)
	markedLine   = regexp.MustCompile(`^ *[-+~!] +\S`)
	// shellTrace is what `set -x` prints for an assignment.
	shellTrace  = regexp.MustCompile(`^\++ (?:export )?\w+=`)
	warningLine = regexp.MustCompile(`^(?:# *)?(?:Warning: this (?:attribute|block)|(?:display in UI output )?after applying this change|display in UI|The value is unchanged)`)
	strayTag    = regexp.MustCompile(`^ *EOT\b`)
)

// readBody reads a line that is no header, and returns what it has left for another round.
func (s *stream) readBody(l line) (rest string) {
	text := strings.TrimLeft(l.text, " ")
	if !l.afterTag && warningLine.MatchString(text) {
		s.currentEntry().warning += text + " "
		return ""
	}
	tokens, rest := lex(l)
	if len(tokens) == 0 && rest == "" {
		return ""
	}
	if len(tokens) == 0 && len(rest) < len(text) {
		return rest
	}
	isDiff := s.admits(tokens, rest) && !shellTrace.MatchString(text)
	if !isDiff && !l.afterTag {
		return s.readNoise(l)
	}
	last := tokens[len(tokens)-1]
	startsObject := findAnchor(rest) == 0
	if !startsObject {
		last.takeComment(rest)
	}
	e := s.currentEntry()
	for _, t := range tokens {
		e.add(t)
	}
	s.openDocument(last)
	if e.closed {
		s.endEntry()
	}
	if startsObject || strings.HasPrefix(rest, "Plan: ") {
		s.run().doubtful = true
		return rest
	}
	if strings.Contains(rest, " -> ") {
		s.run().unread(l)
	}
	return ""
}

// findAnchor returns where the first object starts in text, or -1.
func findAnchor(text string) int {
	if strings.Contains(text, "# ") || strings.Contains(text, ` resource "`) {
		if at := anchor.FindStringIndex(text); at != nil {
			return at[0]
		}
	}
	return -1
}

func (s *stream) currentEntry() *entry {
	if s.entry == nil {
		s.entry = &entry{role: s.section}
	}
	return s.entry
}

// admits tells the tokens of a diff from prose and log lines that happen to parse.
func (s *stream) admits(tokens []*token, rest string) bool {
	if len(tokens) == 0 {
		return false
	}
	first, inBody := tokens[0], s.entry.hasOpenBracket()
	switch first.kind {
	case closer:
		return inBody || rest == ""
	case element:
		if rest == "" {
			return true
		}
		isAnnotated := first.mark != unmarked || rest[0] == '#'
		return inBody && isAnnotated
	case attribute:
		return inBody || standsAlone(first)
	case flat:
		// Terraform 0.11 prints no brackets.
		if inBody {
			return false
		}
		underLegacyHeader := s.entry != nil && s.entry.legacy
		return underLegacyHeader || first.next != nil || first.forces
	default:
		return inBody || rest == "" || rest[0] == '#'
	}
}

// standsAlone tells an attribute with no object around it from a sentence or a log's key=value.
func standsAlone(t *token) bool {
	nameIsProse := strings.Contains(t.name, " ") && !strings.Contains(t.source.text, `"`+t.name)
	switch {
	case nameIsProse:
		return false
	case t.mark == changed, t.forces:
		return true
	case !strings.Contains(t.source.text, " ="):
		return false
	}
	return !t.value.bare || t.next != nil
}

// readNoise deals with a line that is no part of a plan, unless something stands before it.
func (s *stream) readNoise(l line) (rest string) {
	if strayTag.MatchString(l.text) && s.run().looksLikePlan() {
		s.run().doubtful = true
	}
	mayBeProse := s.entry != nil && s.entry.isTentative() && !s.entry.hasOpenBracket()
	if mayBeProse && !strings.HasPrefix(strings.TrimSpace(l.text), "#") {
		s.endEntry()
	}
	if !strings.ContainsAny(l.text, "#~+-!>") {
		return ""
	}
	if at := findAnchor(l.text); at > indentOf(l.text) {
		s.learnt, s.run().doubtful = l.text[:at], true
		return l.text[at:]
	}
	if s.entry == nil && strings.Contains(l.text, " = ") {
		if at := quotedChange.FindStringSubmatchIndex(l.text); at != nil && at[2] > indentOf(l.text) {
			s.learnt = l.text[:at[2]]
			change, _, _ := strings.Cut(l.text[at[2]:], "`")
			return change
		}
	}
	inBody := s.entry != nil && !s.entry.isTentative() && s.entry.role == planned
	markedInBody := inBody && markedLine.MatchString(l.text)
	if markedInBody || looksChanged.MatchString(l.text) {
		s.run().unread(l)
	}
	return ""
}

// quotedChange finds a changed attribute behind a prefix or in a sentence.
var quotedChange = regexp.MustCompile("^[^\"]*?[ `](~ [\\w\"./-]+ += .|[-+] [\\w\"./-]+ += .*(?: -> null|# forces replacement))")

func (s *stream) openDocument(t *token) {
	inner := t.opened()
	if inner == nil || inner.shape != heredoc {
		return
	}
	d, e := inner.document, s.entry
	d.column, d.crlf = indentOf(t.source.text), t.source.cr
	if t.column >= 0 {
		d.column = t.column
	}
	if !d.flush {
		underResource := e.enclosed && d.column >= e.column+indentStep
		underOutputs := e.role == ignored && d.column >= indentStep
		d.indented = underResource || underOutputs
		e.damaged = e.damaged || !d.indented
	}
	s.document = d
}

// continueDocument reports whether the line belongs to the open heredoc.
func (s *stream) continueDocument(l line) bool {
	d, text := s.document, tidy(l.text)
	rest, isEnd := d.end(text)
	switch {
	case isEnd:
		d.column = indentOf(text)
		l.text, l.afterTag = text[:d.column]+strings.TrimLeft(rest, " "), true
		s.document, s.held, s.joins = nil, &l, 0
	case d.isAbandoned(text):
		s.document, s.run().doubtful = nil, true
		s.entry.add(&token{kind: closer, closes: heredoc, source: l, column: d.column})
		return false
	default:
		d.add(l)
	}
	return true
}

// isAbandoned reports whether text shows that the heredoc's end was cut out.
func (d *document) isAbandoned(text string) bool {
	content := strings.TrimLeft(text, " ")
	if content == "" || indentOf(text) > d.column+1 {
		return false
	}
	if strings.HasPrefix(content, "```") || d.flush {
		return !d.flush
	}
	if header, _ := parseHeader(content); header != nil || summaryLine.MatchString(content) {
		return true
	}
	tokens, _ := lex(line{text: text})
	resumesBody := len(tokens) > 0 && tokens[0].kind != element && tokens[0].column <= d.column
	return d.indented && resumesBody
}
