package plantext

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The engines print these sentences at the margin, so whatever stands before
// one is the prefix of a log. Compiling it takes milliseconds, which most runs need not spend.
var marginSentence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.{0,300}?[^\pL\d"'` + "`" + `])(?:` + strings.Join(marginSentences, "|") + `)\s*$`)
})

var marginSentences = []string{
	engineName + ` (?:will perform|planned) the following actions[^"']*`,
	engineName + ` used the selected providers to generate[^"']*`,
	`Note: Objects have changed outside of ` + engineName,
	`An execution plan has been generated and is shown below\.`,
	`No changes\. (?:Your infrastructure|Infrastructure is|No objects need)[\w -]+\.`,
	`Planning failed\. [^"']*`,
	`Changes to Outputs:`,
}

var marginWords = []string{"the following", "selected providers", "Note: Objects", "An execution plan", "No changes.", "Planning failed.", "Changes to Outputs"}

const errorTitle = "Error: "

// learntPrefixes holds the prefixes of unknown shape. Each has a stream of its own.
type learntPrefixes struct {
	known []*learntPrefix
	// errors are the lines that may be an error behind a prefix that was not known then.
	errors []line
}

type learntPrefix struct {
	model  string
	from   origin
	stream *stream
	lines  int
}

// cut returns the line's prefix, which it may learn from that line, and what follows it.
func (all *learntPrefixes) cut(l line, from origin) (p *learntPrefix, rest string) {
	from = from.withoutEngine()
	for _, p := range all.known {
		if rest, ok := cutLike(l.text, p.model); ok && p.from == from {
			p.lines++
			return p, rest
		}
	}
	if containsAny(l.text, marginWords) {
		if match := marginSentence().FindStringSubmatch(l.text); match != nil && !isLayout(match[1]) {
			p := &learntPrefix{model: match[1], from: from, lines: 1}
			all.known = append(all.known, p)
			return p, l.text[len(p.model):]
		}
	}
	if before, _, ok := strings.Cut(l.text, errorTitle); ok && !isLayout(before) && !strings.Contains(before, `"`) {
		all.errors = append(all.errors, l)
	}
	return nil, l.text
}

// isLayout reports whether text is only what a stream takes off by itself.
func isLayout(text string) bool { return strings.Trim(tidy(text), " `*") == "" }

// isProse reports whether s has only a sentence that was quoted behind other words.
func (all *learntPrefixes) isProse(s *stream) bool {
	return slices.ContainsFunc(all.known, func(p *learntPrefix) bool { return p.stream == s && p.lines == 1 })
}

// strayErrors returns the errors that a log with unknown prefixes may hide: one
// from before its prefix was learnt, or from a unit that printed no plan.
func (all *learntPrefixes) strayErrors() []line {
	if !slices.ContainsFunc(all.known, func(p *learntPrefix) bool { return p.lines > 1 }) {
		return nil
	}
	return slices.DeleteFunc(all.errors, func(l line) bool {
		return slices.ContainsFunc(all.known, func(p *learntPrefix) bool {
			rest, ok := cutLike(l.text, p.model)
			return ok && !strings.HasPrefix(strings.TrimSpace(withoutBox(rest)), errorTitle)
		})
	})
}

// cutLike removes a prefix that equals model but for the words that hold a
// digit, and their padding: times, counters and ids.
func cutLike(text, model string) (rest string, ok bool) {
	for model != "" {
		if n, m := countingWord(model), countingWord(text); n > 0 && m > 0 {
			model, text = model[n:], text[m:]
			continue
		}
		if text == "" || text[0] != model[0] {
			// An empty line loses the space that ends its prefix.
			return "", text == "" && strings.TrimSpace(model) == ""
		}
		model, text = model[1:], text[1:]
	}
	return text, true
}

func withoutLike(text, model string) string {
	if rest, ok := cutLike(text, model); ok {
		return rest
	}
	return text
}

// countingWord returns the length of the padded word that text starts with, if it holds a digit.
func countingWord(text string) int {
	end, counts := indentOf(text), false
	for ; end < len(text); end++ {
		c := text[end]
		if !isDigit(c) && !isLetter(c) && c != '.' {
			break
		}
		counts = counts || isDigit(c)
	}
	if !counts {
		return 0
	}
	return end
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

var (
	boxedTitle   = regexp.MustCompile(`^([^"']*\s)?([^\s"']\S{0,40}?)\s*(?:Error|Warning): `)
	readableWord = regexp.MustCompile(`[A-Za-z]{3}|["']$`)
)

// withoutBox takes off what a wrong decoding made of the box around a
// diagnostic: a word before its title that is no word of any sentence.
func withoutBox(text string) string {
	if !strings.Contains(text, errorTitle) && !strings.Contains(text, "Warning: ") {
		return text
	}
	at := boxedTitle.FindStringSubmatchIndex(text)
	if at == nil {
		return text
	}
	before, box := strings.TrimSpace(text[:at[4]]), text[at[4]:at[5]]
	isShortWord := !strings.ContainsFunc(box, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	switch {
	case readableWord.MatchString(box), box == "#", strings.HasPrefix(text[at[4]:], errorTitle), strings.HasPrefix(before, errorTitle):
		return text
	case isShortWord && before != "", isShortWord && text[at[5]] != ' ':
		return text
	}
	return strings.TrimLeftFunc(text[at[5]:], unicode.IsSpace)
}
