package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// number groups digits in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// enumerate joins as prose does: a, b and c.
func enumerate(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// someOf enumerates the first few names and counts the rest.
func someOf(names []string) string {
	shown, rest := head(names, shownNames)
	if len(rest) > 0 {
		shown = append(slices.Clone(shown), number(len(rest))+" more")
	}
	return enumerate(shown)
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
			parts = append(parts, count(counts[noun], noun))
		}
	}
	return enumerate(parts)
}
