package plantext

import (
	"regexp"
	"strings"
)

// A CI system that was given JSON as a secret masks each brace in the log.
var (
	maskedOpener = regexp.MustCompile(`^( *(?:(?:` + markerText + `) +)?)(.*?)\*\*\*( +#[\w ]*)?$`)
	maskedCloser = regexp.MustCompile(`^ *\*\*\*(?:,|$| +#| -> )`)
	blockTitle   = regexp.MustCompile(`^(?:[a-z_]\w*|(?:resource|data) "[^"]+" "[^"]+") $`)
)

// unmaskBrace restores a brace in the held line. Whether the next line is
// indented further tells an opening one from a closing one and from a value.
func (s *stream) unmaskBrace(next string) {
	held := s.held.text
	if !strings.Contains(held, "***") {
		return
	}
	if match := maskedOpener.FindStringSubmatch(held); match != nil {
		margin, title := match[1], match[2]
		isMarked := strings.TrimSpace(margin) != ""
		opens := indentOf(next) >= len(margin)+2 || blockTitle.MatchString(title)
		inDiff := s.entry != nil || isMarked
		if opens && inDiff {
			s.held.text = margin + title + "{" + match[3]
			return
		}
	}
	inBody := s.entry.hasTokens() || s.isInsideObject()
	if inBody && maskedCloser.MatchString(held) {
		s.held.text = strings.Replace(held, "***", "}", 1)
	}
}
