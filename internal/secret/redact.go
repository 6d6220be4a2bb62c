package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// dump matches a whole object or collection as an engine or a provider prints it
// in an error, up to the end of the paragraph. Nothing in there is marked.
var dump = regexp.MustCompile(`(?:cty\.(?:Object|Map|List|Set|Tuple)Val\(|tftypes\.(?:Object|Map|List|Set|Tuple)\[)(?:.|\n.)*`)

// AddForRedaction notes a secret that other machines may not know for one. It leaves
// texts, and never marks a value, since marks enter fingerprints and receipts.
func (s *Set) AddForRedaction(text string) {
	if s.unmarked == nil {
		s.unmarked = &Set{}
	}
	s.unmarked.Add(text)
}

// ForRedaction returns a Set that redacts as s does, and does not keep the plan's state in memory.
func (s *Set) ForRedaction() *Set {
	return &Set{whole: s.whole, lengths: s.lengths, starts: s.starts, unmarked: s.unmarked}
}

// Redact is for text that others wrote. It replaces each word that holds a
// secret, each password in a URL, and each dump of an object.
func (s *Set) Redact(text string) string {
	return s.redact(withoutDumps(text), func(string, int, int) bool { return false })
}

func withoutDumps(text string) string {
	if strings.Contains(text, "cty.") || strings.Contains(text, "tftypes.") {
		return dump.ReplaceAllString(text, Placeholder)
	}
	return text
}

// RedactMessage is Redact for an engine's prose. That may quote any value, so it spares
// only a longer word of the sentence: a gap in place of "another" would give "other" away.
func (s *Set) RedactMessage(text string) string {
	return s.redact(quoted.ReplaceAllStringFunc(withoutDumps(text), s.Redact), isInProseWord)
}

// proseWord matches what stands between two spaces of a sentence, and captures its word.
var proseWord = regexp.MustCompile(`^\(?([A-Za-z][a-z]{0,12})[.,;:!?)]*$`)

func isInProseWord(text string, start, end int) bool {
	const spaces = " \t\r\n"
	token := text[strings.LastIndexAny(text[:start], spaces)+1:]
	if at := strings.IndexAny(token, spaces); at >= 0 {
		token = token[:at]
	}
	word := proseWord.FindStringSubmatch(token)
	return word != nil && len(word[1]) > end-start && isPlainWord(text, start, end)
}

func isPlainWord(text string, start, end int) bool { return plainWord.MatchString(text[start:end]) }

// A sparer reports whether the secret between two offsets may stay.
type sparer func(text string, start, end int) bool

// RedactSentence is for planblame's own sentences, whose values were hidden before
// they went in. A secret that is a plain word stays unless it is quoted, since a
// gap in a known sentence would give it away. paths holds those that it may name.
func (s *Set) RedactSentence(text string, paths ...plan.Path) string {
	for _, path := range paths {
		if hidden := s.RedactPath(path); !slices.Equal(hidden, path) {
			text = strings.ReplaceAll(text, path.String(), hidden.String())
		}
	}
	if s.unmarked != nil || s.inside(text) {
		text = quoted.ReplaceAllStringFunc(text, s.Redact)
	}
	return s.redact(text, isPlainWord)
}

var (
	quoted    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	plainWord = regexp.MustCompile(`^[A-Za-z]{1,13}$`)
)

func (s *Set) redact(text string, spared sparer) string {
	if strings.Contains(text, "://") {
		text = urlPassword.ReplaceAllString(text, "${1}"+Placeholder+"@")
	}
	if s.unmarked != nil {
		text = s.unmarked.redact(text, spared)
	}
	if len(s.lengths) == 0 || !s.inside(text) {
		return text
	}
	parts := strings.Split(text, Placeholder)
	for i, part := range parts {
		parts[i] = s.redactWords(part, spared)
	}
	return strings.Join(parts, Placeholder)
}

// redactWords takes the letters around a secret along, which would hint at it.
func (s *Set) redactWords(text string, spared sparer) string {
	var b strings.Builder
	done := 0
	for i := range len(text) {
		start, end := i, i+s.match(text[i:])
		if end == start || spared(text, start, end) {
			continue
		}
		for start > done && isLetter(text[start-1]) {
			start--
		}
		for end < len(text) && isLetter(text[end]) {
			end++
		}
		if start >= done {
			b.WriteString(text[done:start] + Placeholder)
		}
		done = max(done, end)
	}
	return b.String() + text[done:]
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// RedactPath hides a map key that is a secret. An argument's name never is one.
func (s *Set) RedactPath(path plan.Path) plan.Path {
	path = slices.Clone(path)
	for i := 1; i < len(path); i++ {
		path[i].Name = s.Redact(path[i].Name)
	}
	return path
}

// keyExpression matches a name that only says which instance or item is meant, from the name on.
var keyExpression = regexp.MustCompile(`^(each\.key\b|[\w.]+ => [a-z_]+\b)`)

// RedactLine is Redact for a line of HCL or plan text, with HideAssigned.
func (s *Set) RedactLine(line string) string { return s.Redact(HideAssigned(line)) }

// HideAssigned ends a line at a value that is secret by the name it is assigned to.
func HideAssigned(line string) string {
	for _, at := range assignment.FindAllStringSubmatchIndex(line, -1) {
		if rest := line[at[1]:]; Name(line[at[2]:at[3]]) && !reference.MatchString(rest) && !keyExpression.MatchString(line[at[2]:]) {
			return line[:at[1]] + Placeholder
		}
	}
	return line
}
