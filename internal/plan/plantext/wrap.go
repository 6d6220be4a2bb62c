package plantext

import (
	"regexp"
	"strings"
)

var (
	continuation = regexp.MustCompile(`^(?:[-=]> |# forces replacement$|\(forces new resource\)$)`)
	bareFlatName = regexp.MustCompile(`^ *[a-z_][\w-]*(?:\.[^\s"]+)?:$`)
	brokenNote   = regexp.MustCompile(`(?:# forces|\(forces(?: new)?| #|\S (?:will|must)(?: be)?)$`)
)

// The bounds on putting one wrapped line together.
const (
	maxJoins       = 100
	maxJoinedBytes = 64 << 10
)

// join appends text to the held line if a terminal or an editor wrapped it there.
func (s *stream) join(text string) bool {
	held, next := s.held.text, strings.TrimLeft(text, " ")
	atLimit := s.joins == maxJoins || len(held) > maxJoinedBytes
	opensHeredoc := strings.Contains(held, "<<")
	if next == "" || atLimit || opensHeredoc {
		return false
	}
	separator := " "
	switch {
	case continuation.MatchString(next):
	case next[0] == '#', next[0] == '`', markedLine.MatchString(next), isClosingBracket(next):
		return false
	case strings.HasSuffix(held, ":") && strings.ContainsAny(next[:1], `"<`) && bareFlatName.MatchString(held):
	case brokenNote.MatchString(held[max(0, len(held)-16):]) && strings.ContainsAny(held, "#("):
	default:
		last := cutTerm(*s.held)
		if last == nil || startsStatement(next) {
			return false
		}
		if last.value.IsScalar() {
			separator = ""
		}
	}
	s.held.text += separator + next
	s.joins++
	return true
}

func isClosingBracket(text string) bool { return len(text) < 3 && strings.Trim(text, "}]),") == "" }

// cutTerm returns the value that the line ends in the middle of, or nil.
func cutTerm(l line) *term {
	quotes := strings.Count(l.text, `"`) - strings.Count(l.text, `\"`)
	balanced := quotes%2 == 0 && strings.Count(l.text, "(") == strings.Count(l.text, ")")
	awaitsValue := strings.HasSuffix(l.text, ">") || strings.HasSuffix(l.text, "=")
	if balanced && !awaitsValue {
		return nil
	}
	tokens, _ := lex(l)
	if len(tokens) == 0 {
		return nil
	}
	if mayBeProse := tokens[0].kind == element && tokens[0].mark == unmarked; mayBeProse {
		return nil
	}
	last := tokens[len(tokens)-1]
	for _, t := range []*term{last.next, last.value} {
		if t != nil && t.cut {
			return t
		}
	}
	return nil
}

var statement = regexp.MustCompile(`^(?:[\w"./-]+ += |[\w.#%]+: +["<]|\w+ \{$|Plan: |Error: |No changes|-/\+ |\+/- |\.\.\.$)`)

func startsStatement(text string) bool { return statement.MatchString(text[:min(len(text), 256)]) }
