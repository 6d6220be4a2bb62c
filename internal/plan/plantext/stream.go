package plantext

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// stream reads the lines of one unit.
type stream struct {
	unit, engine, version string

	runs []*run
	// section is the role of an object whose own lines do not tell it.
	section role
	entry   *entry
	// document is the heredoc that is open, or nil.
	document *document
	// held is the latest line, kept until the next shows whether it was wrapped.
	held  *line
	joins int
	// learnt is a prefix of unknown shape that stood before an object.
	learnt string
	// unfinished has the start of a line that a later record continues, by its level.
	unfinished map[string]line
	// progress holds what an apply did, for a log that shows no plan.
	progress progress
	err      error
}

func newStream(unit string) *stream {
	s := &stream{unit: unit}
	s.startRun()
	return s
}

func (s *stream) run() *run { return s.runs[len(s.runs)-1] }

func (s *stream) startRun() {
	s.endEntry()
	s.section = planned
	s.runs = append(s.runs, &run{plan: plan.Plan{Text: &plan.Text{Unit: s.unit}}})
}

// openRun returns a run that can still take changes.
func (s *stream) openRun() *run {
	if r := s.run(); r.summary != nil || r.applying {
		s.startRun()
	}
	return s.run()
}

func (s *stream) feed(l line) {
	if s.held != nil {
		next := tidy(withoutLike(l.text, s.learnt))
		if s.unmaskBrace(next); s.join(next) {
			return
		}
		s.release()
	}
	l.text = withoutLike(l.text, s.learnt)
	if s.document != nil && s.continueDocument(l) {
		return
	}
	betweenObjects := s.entry == nil || s.entry.isTentative()
	if betweenObjects && strings.Contains(l.text, `{\n`) && escapedPlan.MatchString(l.text) {
		s.feedEscaped(l)
		return
	}
	l.text = tidy(withoutBox(l.text))
	s.held, s.joins = &l, 0
}

var (
	escapedPlan = regexp.MustCompile(`\\n *(?:` + markerText + `) resource \\"`)
	unescaper   = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\u003e`, ">", `\u003c`, "<")
)

// feedEscaped reads a plan that a logger wrote as one quoted string.
func (s *stream) feedEscaped(l line) {
	for text := range strings.SplitSeq(unescaper.Replace(l.text), "\n") {
		s.feed(line{number: l.number, text: withoutColour(text)})
		s.run().doubtful = true
	}
}

func (s *stream) release() {
	l := s.held
	if s.held = nil; l == nil {
		return
	}
	if l.afterTag {
		l.text, l.afterTag = s.readBody(*l), false
	}
	s.read(*l)
}

// read takes a line apart. More than one round means that line breaks were lost.
func (s *stream) read(l line) {
	for round := 0; s.err == nil; round++ {
		text, fenced := cutFence(l.text)
		if fenced && s.entry.hasTokens() && strings.HasPrefix(strings.TrimSpace(l.text), "```") {
			s.endEntry()
		}
		if l.text = text; strings.TrimSpace(text) == "" {
			return
		}
		before := s.entry
		rest := s.readStart(l)
		entryChangedMidLine := round > 0 && s.entry != before
		if entryChangedMidLine || round == maxRounds {
			s.run().doubtful = true
		}
		if rest == "" || round == maxRounds {
			return
		}
		l.text = rest
	}
}

const maxRounds = 1000

var openingFence = regexp.MustCompile("^ *(?:(?:```+|~~~+)(?: ?[\\w-]+$)?|`)")

func cutFence(text string) (inner string, fenced bool) {
	hasFence := strings.Contains(text, "`") || strings.Contains(text, "~~~")
	if !hasFence || projectHeading.MatchString(text) {
		return text, false
	}
	return strings.TrimRight(text[len(openingFence.FindString(text)):], "`"), true
}

// readStart reads what the line starts with, and returns the rest.
func (s *stream) readStart(l line) (rest string) {
	text := strings.TrimLeft(l.text, " ")
	if e, rest := parseHeader(text); e != nil {
		s.begin(e)
		s.run().modern = true
		return rest
	}
	if s.entry.awaitsBody() {
		if rest, ok := s.entry.takeNote(text); ok {
			return rest
		}
	}
	if rest, ok := s.readResourceLine(l); ok {
		return rest
	}
	if rest, ok := s.readLandmark(text); ok {
		return rest
	}
	if e, rest := parseLegacyHeader(text); e != nil && s.admitsLegacy(e) {
		s.begin(e)
		return rest
	}
	return s.readBody(l)
}

// admitsLegacy keeps list items in the warnings of later engines from passing for 0.11.
func (s *stream) admitsLegacy(e *entry) bool {
	switch {
	case s.entry.hasOpenBracket():
		return e.change.Action == plan.Replace
	case e.change.Action == plan.Delete || e.change.Action == plan.Create:
		return !s.run().modern
	}
	return true
}

func (s *stream) readResourceLine(l line) (rest string, ok bool) {
	text := strings.TrimLeft(l.text, " ")
	head := text[:min(len(text), 1024)]
	at := resourceLine.FindStringSubmatchIndex(head)
	if at == nil {
		return "", false
	}
	match := resourceLine.FindStringSubmatch(head)
	marker, mode, resourceType, name := match[1], match[2], match[3], match[4]+match[5]
	if match[5] != "" && !strings.HasSuffix(match[0], "{") {
		return "", false
	}
	if !s.entry.awaitsBody() {
		e := &entry{change: plan.Change{Address: plan.Address(resourceType + "." + name)}}
		if s.section == drifted {
			e.role = drifted
		}
		if mode == "data" {
			e.change.Address = "data." + e.change.Address
		} else if mode != "resource" {
			e.role = ignored
		}
		e.takeMarker(marker)
		s.begin(e)
	}
	e := s.entry
	e.takeMarker(marker)
	e.change.Type, e.enclosed, e.column = resourceType, true, indentOf(l.text)+at[4]
	return text[at[1]:], true
}

func (s *stream) begin(e *entry) {
	// A title may repeat the header that follows it.
	if s.entry.awaitsBody() && e.repeats(s.entry) {
		s.entry = nil
	}
	s.endEntry()
	announcesAction := e.change.Action != "" && e.role != applied
	if announcesAction || e.role == unchanged {
		s.openRun()
		if e.role != drifted {
			s.section = planned
		}
	}
	s.entry = e
}

func (s *stream) endEntry() {
	e := s.entry
	if s.entry = nil; e == nil {
		return
	}
	if e.damaged && !e.isTentative() {
		s.run().doubtful = true
	}
	if e.deferred {
		s.run().plan.Partial = true
	}
	if e.role == ignored {
		return
	}
	if e.isTentative() {
		for _, l := range changedLines(e.tokens) {
			if looksChanged.MatchString(l.text) || strings.Contains(l.text, `"`) {
				s.run().unread(l)
			}
		}
		return
	}
	changes, strays, err := e.changes()
	if err != nil {
		s.err = err
	}
	for _, c := range changes {
		if e.role == applied {
			s.progress.add(c)
		} else {
			s.run().add(e, c)
		}
	}
	for _, t := range strays {
		s.run().unread(t.source)
	}
}

// isInsideObject reports whether the next line may be a value, which can say anything.
func (s *stream) isInsideObject() bool {
	if s.held != nil && strings.Contains(s.held.text, "<<") {
		return true
	}
	enclosed := s.entry != nil && s.entry.enclosed
	return enclosed || s.document != nil
}

func (s *stream) finish() []*run {
	for _, level := range slices.Sorted(maps.Keys(s.unfinished)) {
		l, _ := cleanLine(s.unfinished[level].number, s.unfinished[level].text)
		s.feed(l)
	}
	if s.held != nil {
		s.unmaskBrace("")
	}
	s.release()
	if s.document != nil {
		s.run().doubtful = true
	}
	s.endEntry()
	showsPlan := slices.ContainsFunc(s.runs, func(r *run) bool { return r.summary != nil || len(r.plan.Changes) > 0 })
	if !showsPlan && len(s.progress.changes) > 0 {
		s.run().plan.Changes = s.progress.changes
	}
	for _, r := range s.runs {
		if r.plan.Engine == "" {
			r.plan.Engine = s.engine
		}
		r.plan.EngineVersion = s.version
	}
	var runs []*run
	for i, r := range s.runs {
		if i+1 == len(s.runs) || !r.isTitleOf(s.runs[i+1]) {
			runs = append(runs, r)
		}
	}
	return runs
}
