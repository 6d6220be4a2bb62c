package report

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// CodeSpan returns s as inline Markdown code, on one line and Printable.
func CodeSpan(s string) string {
	if s = Printable(s); s == "" {
		return ""
	}
	ticks := backticks(s, 1)
	if strings.Trim(s, "` ") != s {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// CodeCell is CodeSpan for a table, where a pipe ends the cell even in code.
func CodeCell(s string) string {
	// Parsers disagree about a backslash before an escaped pipe.
	return strings.ReplaceAll(CodeSpan(strings.ReplaceAll(s, `\|`, `\\u007c`)), "|", `\|`)
}

// CodeBlock returns a fenced block that none of the lines can end.
func CodeBlock(language string, lines ...string) string {
	var body strings.Builder
	for _, line := range lines {
		// GitLab finds quick actions by pattern, and not by parsing fences.
		if line = Printable(line); strings.HasPrefix(line, "/") || strings.HasPrefix(line, "`") {
			line = " " + line
		}
		body.WriteString(line + "\n")
	}
	fence := backticks(body.String(), 3)
	return fence + language + "\n" + body.String() + fence + "\n"
}

// backticks returns a run that is longer than any in s.
func backticks(s string, least int) string {
	run := 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

var (
	proseWord = regexp.MustCompile("`[^`]+`[.,;:]?(?: |$)|[^ ]+")
	// plainWord is a word, or a number too short to be taken for a commit.
	plainWord = regexp.MustCompile(`^\(?(?:\pL+(?:['-]\pL+)*|\d{1,4}(?:,\d{3})*)\)?$`)
)

// Prose returns a sentence as one line of Markdown. Every word that is not a
// plain one becomes code: backslashes do not keep a forge from acting on
// @name, #1, :emoji: or a URL.
func Prose(sentence string) string {
	var out, code []string
	flush := func(suffix string) {
		if len(code) > 0 {
			out, code = append(out, CodeSpan(strings.Join(code, " "))+suffix), nil
		}
	}
	for _, word := range proseWord.FindAllString(Printable(sentence), -1) {
		word = strings.TrimSuffix(word, " ")
		core, stop := word, ""
		if last := len(word) - 1; last > 0 && strings.ContainsRune(".,;:", rune(word[last])) {
			core, stop = word[:last], word[last:]
		}
		endsLikeMarker := stop == "." || strings.HasSuffix(core, ")")
		startsList := len(out) == 0 && unicode.IsDigit(rune(core[0])) && endsLikeMarker
		if plainWord.MatchString(core) && !startsList {
			flush("")
			out = append(out, word)
			continue
		}
		if len(core) > 2 && strings.Count(core, "`") == 2 && core[0] == '`' && core[len(core)-1] == '`' {
			core = core[1 : len(core)-1]
		}
		if code = append(code, core); stop != "" {
			flush(stop)
		}
	}
	flush("")
	return strings.Join(out, " ")
}

// mermaidLabel quotes s, with an entity code for all that Mermaid might read
// as syntax. That includes spaces: "direction TB" counts even between quotes.
func mermaidLabel(s string) string {
	var b strings.Builder
	for _, r := range Printable(clip(s, shownValue)) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' {
			b.WriteRune(r)
		} else {
			b.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return `"` + b.String() + `"`
}
