package apilog

import (
	"bytes"
	"regexp"
	"strings"
	"time"

	"github.com/planblame/planblame/internal/plan"
)

// WarningKind tells what the engine tolerated from the provider.
type WarningKind string

// The engine's warnings.
const (
	// UnexpectedAfterApply means that the apply stored something else than was planned.
	UnexpectedAfterApply WarningKind = "unexpected new value after apply"
	// UnexpectedOnRefresh means that a read changed the stored value.
	UnexpectedOnRefresh WarningKind = "unexpected new value during refresh"
	// InvalidPlan means that the provider planned something else than was configured.
	InvalidPlan WarningKind = "invalid plan"
)

// Warning is the engine's latest complaint of one kind about an argument. Its
// text is left out, because it quotes values.
type Warning struct {
	Kind WarningKind
	Time time.Time
}

var warningTitle = regexp.MustCompile(`^(?:an unexpected new value|an (invalid) plan) for (.+?)(?:, but we are tolerating|( during refresh))`)

func (l *log) readWarning(record []byte) {
	title, problems, _ := bytes.Cut(record, []byte("\n"))
	_, title, _ = bytes.Cut(title, []byte(" produced "))
	if !l.scanner.subjects.mayBeAddressed(title) {
		return
	}
	match := warningTitle.FindSubmatch(title)
	if match == nil {
		return
	}
	warning := Warning{Kind: UnexpectedAfterApply, Time: parseStamp(string(l.stamp))}
	if match[1] != nil {
		warning.Kind = InvalidPlan
	} else if match[3] != nil {
		warning.Kind = UnexpectedOnRefresh
	}
	subject := l.scanner.subjects.byAddress[plan.Address(match[2]).Canonical()]
	if subject == nil {
		return
	}
	for problem := range strings.Lines(string(problems)) {
		problem, isItem := strings.CutPrefix(strings.TrimSpace(problem), "- .")
		path, _, _ := strings.Cut(problem, ": ")
		for _, inq := range subject.inquiries {
			if isItem && overlaps(path, inq.Path) {
				inq.warn(warning)
			}
		}
	}
}

var pathName = regexp.MustCompile(`(?:^|\.)([\w-]+)|\["((?:[^"\\]|\\.)*)"\]|\[cty\..*|\[\d+\]`)

// overlaps compares names only: the indexes of plan text are not reliable.
func overlaps(spelled string, path plan.Path) bool {
	var theirs, ours plan.Path
	for _, match := range pathName.FindAllStringSubmatch(spelled, -1) {
		if name := match[1] + match[2]; name != "" {
			theirs = append(theirs, plan.Attr(name))
		}
	}
	for _, step := range path {
		if !step.IsIndex {
			ours = append(ours, step)
		}
	}
	return len(theirs) > 0 && theirs.Overlaps(ours)
}
