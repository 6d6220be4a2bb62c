package plantext

import (
	"html"
	"regexp"
	"strings"
	"unicode/utf8"
)

// line is one line of input, without colour and prefixes.
type line struct {
	number int
	text   string
	// cr means that the line ended in a carriage return.
	cr bool
	// afterTag means that text is what follows a heredoc's closing tag.
	afterTag bool
}

// origin is what a line's prefixes say about who printed it.
type origin struct{ unit, container, learnt, engine string }

func (o origin) withoutEngine() origin {
	return origin{unit: o.unit, container: o.container, learnt: o.learnt}
}

var (
	escapeCode = regexp.MustCompile(`\x1b(?:\[[0-9;?]*[A-Za-z]|[_\]][^\a\x1b]*\a)`)
	// pastedColour is a colour code whose escape character was lost or spelled out.
	pastedColour = regexp.MustCompile(`(?:[←␛\x{fffd}?]|\^\[|ESC|\\(?:u001[bB]|033|x1[bB]|e))?\[\d{1,2}(?:;\d{1,3})*m`)
)

const (
	clock     = `\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC| [AP]M)?`
	timestamp = `(?:(?:\d{4}[-/]\d\d[-/]\d\d|\d\d-\w{3}-\d{4})[T \t])?` + clock
)

// prefix matches one thing that a log or a quotation puts before a line. It
// allows three spaces before it at most: a heredoc's content is indented
// further, so that content cannot pass for a prefix and move to the margin.
var prefix = regexp.MustCompile(`^ {0,3}(?:` + strings.Join([]string{
	`(?:[^\t ][^\t]*\t[^\t]+\t\x{feff}?)?` + timestamp + `(?: \d\d[OE][ +]|[ \t]|$)`, // GitHub, Azure, GitLab, Jenkins
	`\[` + timestamp + `\]:?(?: |$)`,
	`STD(?:OUT|ERR) +(?:\[(?P<unit>[^\]]+)\] )?(?:(?P<engine>[\w.-]+):(?: |$))?`, // Terragrunt
	`time=\S+ level=std(?:out|err) (?:prefix=(?P<unit>\S+) )?(?:(?:tf-path|binary)=(?P<engine>\S+) )?msg=`,
	`\[(?:INFO|info|\d{1,9}(?:/\d{1,9})?|[\d.]+m?s|\d+\.\d+)\](?: |$)`, // a level, a line's number or a duration
	`\[(?P<unit>(?:[A-Za-z]:)?[\w./\\][\w./\\@-]*)\](?: (?:(?P<engine>terraform|tofu): )?|$)`,
	`(?P<container>[A-Za-z][\w.-]*) +\|(?: |$)`,       // Docker Compose
	`(?P<container>Step #\d+(?: - "[^"]*")?):(?: |$)`, // Cloud Build
	`##\[(?:group|section|command|debug)\]`,
	`[>│|┃](?: |$)|>|&gt; ?`,
}, "|") + `)`)

const maxPrefixes = 8

func cleanLine(number int, text string) (line, origin) {
	text, cr := strings.CutSuffix(text, "\r")
	text = withoutColour(text)
	var from origin
	for range maxPrefixes {
		if strings.HasPrefix(text, "    ") || text == "" {
			break
		}
		match := prefix.FindStringSubmatch(text[:min(len(text), 512)])
		if match == nil {
			break
		}
		from.take(match)
		text = text[len(match[0]):]
	}
	return line{number: number, text: text, cr: cr}, from
}

// isDebugLine spots, without a regular expression, the lines of TF_LOG that
// are never part of a plan and can be most of a log.
func isDebugLine(text string) bool {
	// The setup-terraform wrapper repeats the whole plan on such a line.
	if strings.HasPrefix(text, "::debug::") || strings.HasPrefix(text, "::set-output ") {
		return true
	}
	stamp, rest, _ := strings.Cut(text, " ")
	if stamp == "" || !isDigit(stamp[0]) {
		return false
	}
	return strings.HasPrefix(rest, "[DEBUG] ") || strings.HasPrefix(rest, "[TRACE] ")
}

func (o *origin) take(match []string) {
	for i, name := range prefix.SubexpNames() {
		switch {
		case match[i] == "":
		case name == "unit":
			o.unit = match[i]
		case name == "container":
			o.container = match[i]
		case name == "engine":
			o.engine = engineNamed(match[i])
		}
	}
}

func engineNamed(text string) string {
	switch text = strings.ToLower(text); {
	case strings.Contains(text, "tofu"):
		return "tofu"
	case strings.Contains(text, "terraform"):
		return "terraform"
	}
	return ""
}

func withoutColour(text string) string {
	if strings.Contains(text, "\x1b") {
		return escapeCode.ReplaceAllString(text, "")
	}
	// A code that comes only after a quote belongs to a value.
	if head, _, _ := strings.Cut(text, `"`); strings.Contains(head, "[") && pastedColour.MatchString(head) {
		return pastedColour.ReplaceAllString(text, "")
	}
	return text
}

var (
	escapedArrow = regexp.MustCompile(`[^\\]" [-=]&gt; `)
	markup       = regexp.MustCompile(`^(?:</?(?:pre|code|details|summary|p|b|br) ?/?>)+|(?:</?(?:pre|code|details|summary|p|b|br) ?/?>)+$`)
)

// tidy undoes what editors and web pages do to a line, and leaves the inside
// of intact strings alone.
func tidy(text string) string {
	if isEscapedHTML(text) {
		text = html.UnescapeString(text)
	}
	text = strings.TrimRight(plainPunctuation(text), " \r")
	if strings.HasPrefix(text, "<") || strings.HasSuffix(text, ">") {
		text = markup.ReplaceAllString(text, "")
	}
	body := strings.TrimLeft(text, " ")
	indent := text[:len(text)-len(body)]
	if inner, bold := strings.CutPrefix(body, "**"); bold && !strings.HasPrefix(inner, "*") {
		body = strings.Replace(inner, "**", "", 1)
	}
	if len(body) > 1 && body[0] == '\\' && strings.ContainsAny(body[1:2], "#~+-") {
		body = body[1:]
	}
	return indent + body
}

// isEscapedHTML tells the entities of a web page from those inside a string.
func isEscapedHTML(text string) bool {
	if !strings.Contains(text, "&") {
		return false
	}
	return !strings.Contains(text, `"`) || escapedArrow.MatchString(text)
}

var lookalikes = map[rune]string{
	'\t': "    ", '\u00a0': " ", '\u2002': " ", '\u2003': " ", '\u202f': " ", '\u200b': "", '\ufeff': "",
	'→': "->", '⇒': "=>", '–': "-", '—': "-", '−': "-", '∼': "~", '˜': "~", '…': "...", '•': "*", '◦': "*", '±': "+/-",
}

func plainPunctuation(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '\t' || r >= utf8.RuneSelf }) {
		return text
	}
	var b strings.Builder
	var quoted, curly, escaped bool
	for _, r := range text {
		plain, isLookalike := lookalikes[r]
		inIntactString := quoted && !curly
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = quoted
		case r == '"':
			quoted, curly = !quoted, false
		case strings.ContainsRune("“”„", r) && !inIntactString:
			quoted, curly, r = !quoted, !quoted, '"'
		case isLookalike && !quoted:
			b.WriteString(plain)
			continue
		}
		b.WriteRune(r)
	}
	return b.String()
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
