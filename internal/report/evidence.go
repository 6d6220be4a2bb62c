package report

import (
	"regexp"
	"slices"
	"strings"
)

// This file shortens a change's evidence for people. What it returns is hostile.

// longPath is the length from which a sentence names a path by its end. The line above has it whole.
const longPath = 32

var (
	pathEnd     = regexp.MustCompile(`[\w-]+(\["(?:[^"\\]|\\.)*"\]|\[\d+\])*$`)
	lineNumber  = regexp.MustCompile(`:\d+\b`)
	punctuation = strings.NewReplacer(", ", " ", ". ", " ")
)

// briefEvidence says once what differs only in the attribute that it is about.
func (c *Change) briefEvidence() (sentences []string) {
	var patterns []string
	var others [][]string
	for _, sentence := range c.Evidence {
		pattern, path := sentence, c.pathIn(sentence)
		if path != "" {
			pattern = lineNumber.ReplaceAllString(strings.Replace(sentence, path, "", 1), "")
			sentence = strings.Replace(sentence, path, c.briefPath(path), 1)
		}
		if at := slices.Index(patterns, pattern); at >= 0 && path != "" {
			others[at] = append(others[at], c.briefPath(path))
			continue
		}
		sentences, patterns, others = append(sentences, sentence), append(patterns, pattern), append(others, nil)
	}
	for i, paths := range others {
		if len(paths) > 0 {
			sentences[i] += " Likewise " + someOf(paths) + "."
		}
	}
	return sentences
}

// pathIn returns the longest of the attributes' paths that a sentence has as a word, or "".
func (c *Change) pathIn(sentence string) (longest string) {
	spaced := " " + punctuation.Replace(sentence+" ")
	for _, a := range c.Attributes {
		if len(a.Path) > len(longest) && strings.Contains(spaced, " "+a.Path+" ") {
			longest = a.Path
		}
	}
	return longest
}

// briefPath keeps a path whole if its end would fit another attribute too.
func (c *Change) briefPath(path string) string {
	end := pathEnd.FindString(path)
	endsAlike := func(a Attribute) bool { return a.Path != path && strings.HasSuffix(a.Path, end) }
	if len(path) < longPath || end == "" || slices.ContainsFunc(c.Attributes, endsAlike) {
		return path
	}
	return end
}
