package plantext

import (
	"regexp"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// mark is the symbol before a line of a diff.
type mark uint8

const (
	unmarked mark = iota
	added
	removed
	changed
	// bullet is a + or a - that Markdown turned into a list item.
	bullet
)

var marks = map[byte]mark{'+': added, '-': removed, '~': changed, '!': changed, '*': bullet}

type tokenKind uint8

const (
	attribute tokenKind = iota // name = value
	block                      // name {
	element                    // value,
	flat                       // name.0.key: "a" => "b"
	closer                     // }, ] or )
)

// token is one statement of an object's body. An intact line holds one.
type token struct {
	kind tokenKind
	mark mark
	name string
	// label is the key of a block in a map of blocks.
	label string
	// value is what stands before the arrow, and next what stands after it.
	value, next *term
	closes      shape

	forces, whitespace bool
	// elided stands for the unchanged elements that the engine hid.
	elided      bool
	sensitivity sensitivity

	source line
	// column is where the token starts behind its mark, or -1 if it follows another.
	column int
}

// sensitivity is what a warning above an attribute says about its marks.
type sensitivity struct{ lost, valueUnchanged bool }

// opened returns the term whose content the following tokens give, or nil.
func (t *token) opened() *term {
	for _, candidate := range []*term{t.next, t.value} {
		if candidate != nil && candidate.shape != scalar {
			return candidate
		}
	}
	return nil
}

func (t *token) showsChange() bool {
	// Terraform 0.11 marks only objects, so a mark before one of its keys is a list's.
	marked := t.mark != unmarked && t.kind != flat
	return marked || t.forces || t.next != nil
}

// takesArrow reports whether a new value can still follow.
func (t *token) takesArrow() bool { return t.opened() == nil && t.next == nil }

var (
	attributeName = regexp.MustCompile(`^(?:(` + quoted + `) *|([^\s="{}\[\](),#][^\s="]*) *|([\w*][^\s="]*(?: [^\s="#~+-][^\s="]*){1,6}) +)=(?: +|$|["\[{(\w])`)
	blockName     = regexp.MustCompile(`^([\w*<][\w*<>-]*)(?: +(` + quoted + `))? *(\{|\(known after apply\))`)
	flatName      = regexp.MustCompile(`^([A-Za-z_][\w-]*(?:\.[^"]*?)?): *(["<]|\S+ +=> )`)
	forcesNote    = regexp.MustCompile(`(?i)forces? (?:replacement|new resource)`)
	knownComment  = regexp.MustCompile(`(?i)^(?:#+ *(?:forces replacement|whitespace changes(?: force replacement)?)|#* *\((?:forces new resource|attribute changed|\d+ unchanged \w+ hidden)\))`)
	ellipsis      = regexp.MustCompile(`^(?:\.\.+|[\[(<] ?(?:\.\.+|snip\w*|truncated|omitted) ?[\])>] *$)`)
	closers       = map[byte]shape{'}': object, ']': list, ')': encoded}
)

// lex splits a line into tokens, and returns the part that it did not understand.
func lex(l line) (tokens []*token, rest string) {
	rest = l.text
	if l.afterTag {
		tokens = append(tokens, &token{kind: closer, closes: heredoc, source: l, column: indentOf(rest)})
	}
	for {
		if rest = strings.TrimLeft(rest, " ,"); rest == "" {
			return tokens, ""
		}
		if skip := skippable(rest); skip != "" {
			if len(tokens) > 0 {
				tokens[len(tokens)-1].takeComment(skip)
			} else if strings.Contains(skip, "unchanged element") && skip == rest {
				tokens = append(tokens, &token{kind: element, elided: true, value: &term{value: plan.Elided}, source: l, column: -1})
			}
			rest = rest[len(skip):]
			continue
		}
		// Some versions put "# forces replacement" before the arrow too.
		if _, arrow := cutArrow(rest); arrow && len(tokens) > 0 && tokens[len(tokens)-1].takesArrow() {
			rest = tokens[len(tokens)-1].parseNext(rest)
			continue
		}
		t := &token{source: l, column: -1}
		text := t.cutMark(rest)
		if len(tokens) == 0 {
			t.column = len(l.text) - len(text)
		}
		after, ok := t.parse(text)
		if !ok {
			return tokens, rest
		}
		tokens, rest = append(tokens, t), after
	}
}

func skippable(text string) string {
	switch text[0] {
	case '#', '(':
		if comment := knownComment.FindString(text); comment != "" {
			return comment
		}
		return ellipsis.FindString(text)
	case '.', '[', '<':
		return ellipsis.FindString(text)
	}
	return ""
}

func (t *token) takeComment(comment string) {
	t.forces = t.forces || forcesNote.MatchString(comment)
	t.whitespace = t.whitespace || strings.Contains(comment, "whitespace changes")
}

// cutMark takes the mark off text. A diff fence may have put one of its own
// before the engine's, which is the one that counts.
func (t *token) cutMark(text string) string {
	for range 2 {
		if rest, ok := strings.CutPrefix(text, "-/+ "); ok {
			t.mark = changed
			return strings.TrimLeft(rest, " ")
		}
		m, isMark := marks[text[0]]
		if !isMark || len(text) == 1 {
			break
		}
		// The symbol starts a number, an arrow, a masked value or a rule.
		if isDigit(text[1]) || strings.ContainsAny(text[1:2], ">*-") {
			break
		}
		t.mark, text = m, strings.TrimLeft(text[1:], " ")
		if text == "" {
			break
		}
	}
	return text
}

func (t *token) parse(text string) (rest string, ok bool) {
	if text == "" {
		return "", false
	}
	if shape, isCloser := closers[text[0]]; isCloser {
		t.kind, t.closes = closer, shape
		return t.parseNext(text[1:]), true
	}
	head := text[:min(len(text), 1024)]
	if at := flatName.FindStringSubmatchIndex(head); at != nil && !strings.Contains(text[:at[3]], " = ") {
		t.kind, t.name = flat, text[:at[3]]
		return t.parseValues(text[at[4]:]), true
	}
	if match := attributeName.FindStringSubmatch(head); match != nil {
		t.kind, t.name = attribute, unquote(match[1])+match[2]+match[3]
		return t.parseValues(text[strings.LastIndexByte(match[0], '=')+1:]), true
	}
	if match := blockName.FindStringSubmatch(head); match != nil {
		t.kind, t.name, t.label = block, match[1], unquote(match[2])
		return t.parseValues(text[len(match[0])-len(match[3]):]), true
	}
	t.kind = element
	rest = t.parseValues(text)
	if !t.value.bare {
		return rest, true
	}
	// Text without quotes is prose, unless it is one word behind the line's mark.
	behindMark := t.column >= 0 && t.mark != unmarked
	return rest, behindMark && !strings.Contains(t.value.value.Text(), " ")
}

func (t *token) parseValues(text string) (rest string) {
	if t.value, rest = parseTerm(text); t.value.shape != scalar {
		return rest
	}
	return t.parseNext(rest)
}

func (t *token) parseNext(text string) (rest string) {
	if after, ok := cutArrow(text); ok {
		t.next, text = parseTerm(after)
	}
	return text
}

func cutArrow(text string) (rest string, ok bool) {
	text = strings.TrimLeft(text, " ")
	for _, arrow := range []string{"->", "=>", "-->"} {
		if rest, ok = strings.CutPrefix(text, arrow); ok {
			return rest, true
		}
	}
	return "", false
}
