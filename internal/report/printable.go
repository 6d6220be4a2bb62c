package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns s as one line that neither a terminal nor a CI log acts
// on. Control, bidirectional and invisible characters, and the markers of log
// commands, are spelled as HCL escapes. Applying it twice changes nothing.
func Printable(s string) string { return defuse(escapeRunes(s, hclEscape)) }

func hclEscape(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r > 0xFFFF:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// escapeRunes replaces what does not print, and bytes that are not UTF-8.
func escapeRunes(s string, escape func(rune) string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		if s[i] >= ' ' && s[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || !unicode.IsPrint(r) {
			b.Grow(len(s) - done)
			b.WriteString(s[done:i])
			b.WriteString(escape(r))
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	b.WriteString(s[done:])
	return b.String()
}

// defuse breaks the log commands in one line. GitHub's runner obeys "::" after
// any indentation.
func defuse(line string) string {
	if rest := strings.TrimLeft(line, " "); strings.HasPrefix(rest, "::") {
		line = line[:len(line)-len(rest)] + `\u003a` + rest[1:]
	}
	return defuseHashes(line)
}

// hashCommand matches ##[error], ##vso[task] and their like, which runners
// obey anywhere in a line.
var hashCommand = regexp.MustCompile(`##([A-Za-z]*\[)`)

func defuseHashes(s string) string {
	if !strings.Contains(s, "##") {
		return s
	}
	return hashCommand.ReplaceAllString(s, `#\u0023$1`)
}

func printableLines(lines []string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = Printable(clip(line, longestSentence))
	}
	return joinNonEmpty("\n", safe...)
}
