package report

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/words"
)

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// someOf enumerates the first few names and counts the rest.
func someOf(names []string) string {
	shown, _ := head(names, shownNames)
	return words.Some(names, len(shown))
}

// byAction counts changes: 2 replacements and 1 update.
func byAction(items []item) string {
	counts := map[string]int{}
	for _, it := range items {
		counts[it.noun()]++
	}
	var parts []string
	for _, noun := range []string{"deletion", "replacement", "update", "creation", "change"} {
		if counts[noun] > 0 {
			parts = append(parts, words.Count(counts[noun], noun))
		}
	}
	return words.List(parts)
}
