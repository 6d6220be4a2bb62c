package report

import (
	"regexp"
	"strings"
)

// Wrap returns hostile text as Printable lines of at most width columns. A
// longer word stays whole.
func Wrap(text string, width int) []string {
	lines := wrap(Printable(text), width)
	for i, line := range lines {
		lines[i] = defuse(line)
	}
	return lines
}

// wrap breaks printable text at spaces. A long word and a `quoted command` stay
// whole, so that they can be copied.
func wrap(text string, width int) []string { return fill(splitWords(text), width) }

// fill joins words into as few lines as fit.
func fill(words []string, width int) []string {
	var lines []string
	line := ""
	for _, word := range words {
		switch {
		case line == "":
			line = word
		case columns(line)+1+columns(word) <= width:
			line += " " + word
		default:
			lines, line = append(lines, line), word
		}
	}
	return append(lines, line)
}

var (
	listArgument = regexp.MustCompile(`^( *)(\S+ = \[)(.+)\]$`)
	listElement  = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|[^",])+,?`)
)

// wrapHCL breaks a long list between its elements. Any other line stays whole,
// so that it can be copied.
func wrapHCL(line string, width int) []string {
	match := listArgument.FindStringSubmatch(line)
	if match == nil || columns(line) <= width {
		return []string{line}
	}
	indent, elements := match[1], listElement.FindAllString(match[3]+",", -1)
	if strings.Join(elements, "") != match[3]+"," {
		return []string{line}
	}
	for i, element := range elements {
		elements[i] = strings.TrimSpace(element)
	}
	lines := []string{indent + match[2]}
	for _, part := range fill(elements, width-len(indent)-2) {
		lines = append(lines, indent+"  "+part)
	}
	return append(lines, indent+"]")
}

var quotedOrWord = regexp.MustCompile("(?:`[^`]+`|[^ ])+")

func splitWords(text string) []string {
	if !strings.Contains(text, "`") {
		return strings.Fields(text)
	}
	return quotedOrWord.FindAllString(text, -1)
}
