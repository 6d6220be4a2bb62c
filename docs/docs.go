// Package docs embeds the pages that planblame prints, so that the command and
// the manual cannot disagree.
package docs

import (
	"embed"
	"regexp"
	"strings"
)

//go:embed causes/*.md
var pages embed.FS

// Page is one cause's Markdown: a title, a one-line summary, then sections.
type Page string

// marker is a comment for the tests, which a reader does not see.
var marker = regexp.MustCompile(`(?m)^<!--.*-->\n`)

// Cause returns the page of the cause with that name, or "" if there is none.
func Cause(name string) Page {
	content, _ := pages.ReadFile("causes/" + name + ".md")
	return Page(marker.ReplaceAllString(strings.ReplaceAll(string(content), "\r\n", "\n"), ""))
}

// Summary returns the line below the title.
func (p Page) Summary() string {
	_, rest, _ := strings.Cut(string(p), "\n\n")
	summary, _, _ := strings.Cut(rest, "\n")
	return summary
}

// Remedy returns what maintainers usually do about the cause. It is empty
// unless the cause can be a provider's or a module's fault.
func (p Page) Remedy() string {
	_, rest, _ := strings.Cut(string(p), "\n## For maintainers\n")
	section, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(section)
}
