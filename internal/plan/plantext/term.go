package plantext

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

type shape uint8

const (
	scalar  shape = iota
	object        // { ... }
	list          // [ ... ]
	encoded       // jsonencode( ... )
	heredoc       // <<-EOT ... EOT
)

// term is a value as the text writes it. All but a scalar can hold both sides.
type term struct {
	shape    shape
	value    plan.Value
	children []*token
	document *document
	// bare is text without quotes, such as <redacted>; cut is a value that the line ends in.
	bare, cut bool
	writeOnly bool
}

var (
	placeholder = regexp.MustCompile(`^(?:(\(known after[\w ]*\)?|<computed>)|\((?:sensitive|write-only|ephemeral)[\w ,-]*\)?|<sensitive>)`)
	literal     = regexp.MustCompile(`^(null|true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,3})?)(?:$|[ ,\]})#]|->)`)
	heredocTag  = regexp.MustCompile(`^<<([-~]?)([A-Z_]+)`)
	valueEnd    = regexp.MustCompile(` *[-=]> | +#| +\(forces |,$|$`)
	stringEnd   = regexp.MustCompile(`"(?: *[-=]>| +#| +\(forces |,?$)`)
	openers     = map[string]shape{"{": object, "[": list, "jsonencode(": encoded}
)

func parseTerm(text string) (t *term, rest string) {
	if text = strings.TrimLeft(text, " "); text == "" {
		return &term{value: plan.Withheld(), cut: true}, ""
	}
	if strings.HasPrefix(text, "(forces new resource)") { // a browser took <computed> for a tag
		return &term{value: plan.Unknown()}, text
	}
	if text[0] == '"' {
		return parseString(text)
	}
	for opener, shape := range openers {
		if rest, ok := strings.CutPrefix(text, opener); ok && !isRedaction(text) {
			return &term{shape: shape}, rest
		}
	}
	head := text[:min(len(text), 1024)]
	if match := heredocTag.FindStringSubmatch(head); match != nil {
		return &term{shape: heredoc, document: &document{tag: match[2], flush: match[1] == ""}}, text[len(match[0]):]
	}
	if match := placeholder.FindStringSubmatch(head); match != nil {
		t = &term{value: plan.Withheld(), writeOnly: strings.HasPrefix(text, "(write-only")}
		if match[1] != "" {
			t.value = plan.Unknown()
		}
		rest = text[len(match[0]):]
		t.cut = rest == "" && text[0] == '(' && !strings.HasSuffix(text, ")")
		return t, rest
	}
	if match := literal.FindStringSubmatch(head); match != nil {
		return &term{value: literalValue(match[1])}, text[len(match[1]):]
	}
	end := valueEnd.FindStringIndex(text)[0]
	return &term{value: plan.String(text[:end]), bare: true}, text[end:]
}

var redaction = regexp.MustCompile(`^(?:\[[A-Za-z*][\w *-]*\]|\{\{?[\w *.-]*\w[\w *.-]*\}\}?)`)

// isRedaction tells [REDACTED] and {name} from a list and an object.
func isRedaction(text string) bool { return redaction.MatchString(text[:min(len(text), 64)]) }

func literalValue(text string) plan.Value {
	switch text {
	case "null":
		return plan.Value{}
	case "true", "false":
		return plan.Bool(text == "true")
	}
	return plan.Number(text)
}

// parseString reads a string that may have lost its backslashes or its end.
func parseString(text string) (t *term, rest string) {
	end := closingQuote(text)
	if opensNextString(text, end) {
		arrow := end - len(" -> ")
		return &term{value: plan.String(text[1:arrow])}, text[arrow:]
	}
	if end > 0 && end+1 < len(text) && !strings.ContainsAny(text[end+1:end+2], " ,]})-=#") {
		if at := stringEnd.FindStringIndex(text[end:]); at != nil {
			end += at[0]
		}
	}
	if end < 0 {
		end = valueEnd.FindStringIndex(text)[0]
		return &term{value: plan.String(text[1:end]), cut: end == len(text) && !strings.HasSuffix(text, "...")}, text[end:]
	}
	return &term{value: plan.String(unquote(text[:end+1]))}, text[end+1:]
}

// opensNextString reports whether the quote that seems to close a string opens
// the next, as in `"abc... -> "def"`.
func opensNextString(text string, quote int) bool {
	if quote < 0 {
		return false
	}
	before, after := text[:quote], text[quote+1:]
	followsArrow := strings.HasSuffix(before, " -> ") || strings.HasSuffix(before, " => ")
	startsText := after != "" && after[0] != ' '
	return followsArrow && startsText && strings.Count(text, `"`) == 3
}

func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

func unquote(text string) string {
	if len(text) < 2 {
		return ""
	}
	if content, err := strconv.Unquote(text); err == nil {
		return content
	}
	return text[1 : len(text)-1]
}
